"""Where written code shows through the generated package. Only names are held here; nothing is imported."""

from __future__ import annotations

from dataclasses import dataclass

from ..model import Role, Token

SDK = "pulumi_k8s"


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
)

BASE_OF_ROLE = {
    Role.KIND: f"{SDK}._runtime.resources:KindResource",
    Role.PATCH: f"{SDK}._runtime.resources:ManagedResource",
    Role.LIST: f"{SDK}._runtime.resources:ManagedResource",
    Role.CUSTOM: f"{SDK}._runtime.resources:ManagedResource",
    Role.COMPONENT: f"{SDK}._runtime.resources:RemoteComponent",
    Role.PROVIDER: f"{SDK}._overlays.provider:ProviderBase",
}
"""Generated CRD packages name these classes, so they cannot move."""

BASE_OF_TOKEN: dict[Token, str] = {}
