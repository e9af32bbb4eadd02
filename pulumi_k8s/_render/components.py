"""The work that the provider does for the YAML, Kustomize and Helm resources."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from pulumi_k8s_generator.yamlio import YamlError

from .._overlays.reading import matching, read
from . import helm, tools
from .errors import RenderError, at
from .objects import fill_namespaces
from .values import Secret, conceal, map_leaves, opened, reveal

RELEASE = "kubernetes:helm.sh/v3:Release"
_CHART = "kubernetes:helm.sh/v4:Chart"
_DIRECTORY = "kubernetes:kustomize/v2:Directory"
_FILE = "kubernetes:yaml/v2:ConfigFile"
_GROUP = "kubernetes:yaml/v2:ConfigGroup"
COMPONENTS = frozenset((_CHART, _DIRECTORY, _FILE, _GROUP))


def answer_invoke(
    token: str, args: dict[str, Any], kube_version: str | None, warn: tools.Warn
) -> list[dict[str, Any]] | None:
    """None for a function that is not one of the provider's three."""
    if token == "kubernetes:yaml:decode":
        try:
            objects = tools.decode(args.get("text") or "", "a YAML component's text", warn, flatten=False)
        except YamlError as error:  # the component that asked adds the file's name
            raise RenderError(at(f"line {error.line}" if error.line else None, error.cause)) from None
        fill_namespaces(objects, args.get("defaultNamespace"))
        return objects
    if token == "kubernetes:kustomize:directory":
        return tools.kustomize(args["directory"], warn)
    if token == "kubernetes:helm:template":
        return _template(helm.from_v3_options(json.loads(args["jsonOpts"])), kube_version, warn)
    return None


def children_of(
    token: str, name: str, inputs: dict[str, Any], namespace: str | None, kube_version: str | None, warn: tools.Warn
) -> list[dict[str, Any]]:
    """`namespace` is the provider's."""
    plain = reveal(inputs)
    if token in (_CHART, RELEASE):
        chart = helm.from_inputs(name, inputs, namespace, is_release=token == RELEASE)
        objects = _template(chart, kube_version, warn)
        wanted = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": chart.namespace}}
        return [wanted, *objects] if plain.get("createNamespace") and chart.namespace else objects
    if token == _DIRECTORY:
        objects = tools.kustomize(plain["directory"], warn)
    else:
        paths = [plain["file"]] if token == _FILE else [p for each in plain.get("files") or () for p in matching(each)]
        sources = map(read, dict.fromkeys(paths))
        objects = [obj for source in sources for obj in tools.decode(source.text or "", source.name, warn)]
        written = tools.decode(plain.get("yaml") or "", "yaml", warn)
        objects += map(_secret_but_for_identity, written) if isinstance(inputs.get("yaml"), Secret) else written
        objects += flattened(inputs.get("objs") or [], "objs")
    fill_namespaces(objects, plain.get("namespace") or namespace)
    return objects


def flattened(items: Any, place: str) -> Iterator[dict[str, Any]]:
    for index, item in enumerate(map(opened, opened(items))):
        fields = item if isinstance(item, dict) else {}
        head = {key: reveal(fields.get(key)) for key in ("apiVersion", "kind")}
        if not all(isinstance(text, str) and text for text in head.values()):
            raise RenderError(f"{place}[{index}] must be an object with apiVersion and kind")
        if head["kind"].endswith("List") and isinstance(opened(fields.get("items")), list):
            yield from flattened(fields["items"], f"{place}[{index}].items")
        else:
            yield fields | head


def _template(chart: helm.Chart, kube_version: str | None, warn: tools.Warn) -> list[dict[str, Any]]:
    chart.flags["kube-version"] = chart.flags.get("kube-version") or kube_version
    return helm.template(chart, warn)


def _secret_but_for_identity(obj: dict[str, Any]) -> dict[str, Any]:
    """A name is in the child's URN, which is never secret."""
    hidden: dict[str, Any] = map_leaves(obj, conceal)
    if isinstance(obj.get("metadata"), dict):
        hidden["metadata"] |= {key: obj["metadata"][key] for key in ("name", "namespace") if key in obj["metadata"]}
    return hidden | {key: obj[key] for key in ("apiVersion", "kind")}
