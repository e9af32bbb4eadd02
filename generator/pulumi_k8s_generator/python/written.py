"""Where written code shows through the generated package. Only names are held here; nothing is imported."""

from __future__ import annotations

from dataclasses import dataclass

from ..model import Role

SDK = "pulumi_k8s"
_OVERLAYS = f"{SDK}._overlays"


@dataclass(frozen=True)
class Export:
    """Names of a written module that a module of the SDK offers as its own."""

    module: str
    source: str
    names: tuple[str, ...]
    file: str | None = None
    """A submodule that offers them too, as pulumi_kubernetes has one."""


EXPORTS = (
    Export("", f"{SDK}._runtime.errors", ("ValidationError",)),
    Export("", f"{SDK}._runtime.unchecked", ("unchecked",)),
    Export("", f"{_OVERLAYS}.lists", ("ExpandedList",)),
    Export("apiextensions", f"{_OVERLAYS}.custom_resource", ("CustomResource", "CustomResourceArgs"), "CustomResource"),
    Export(
        "apiextensions",
        f"{_OVERLAYS}.custom_resource",
        ("CustomResourcePatch", "CustomResourcePatchArgs"),
        "CustomResourcePatch",
    ),
    Export(
        "helm.v3", f"{_OVERLAYS}.helm", ("BaseChartOpts", "Chart", "ChartOpts", "FetchOpts", "LocalChartOpts"), "helm"
    ),
    Export("kustomize", f"{_OVERLAYS}.kustomize", ("Directory",), "kustomize"),
    Export("yaml", f"{_OVERLAYS}.yaml", ("ConfigFile", "ConfigGroup"), "yaml"),
)

BASE_OF_ROLE = {
    Role.KIND: f"{SDK}._runtime.resources:KindResource",
    Role.PATCH: f"{SDK}._runtime.resources:ManagedResource",
    Role.LIST: f"{_OVERLAYS}.lists:ListResource",
    Role.CUSTOM: f"{SDK}._runtime.resources:ManagedResource",
    Role.COMPONENT: f"{_OVERLAYS}.remote:RemoteGroup",
    Role.PROVIDER: f"{_OVERLAYS}.provider:ProviderBase",
}
"""Generated CRD packages name these classes, so they cannot move."""
