"""OpenAPI documents as we keep them: only what the model uses, in one form whose checksum is stable."""

import json
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from pulumi_k8s_generator.model.node import Node
from pulumi_k8s_generator.sources.openapi import definitions, marked_operations
from tools.errors import ToolError

# A real cluster also publishes its custom resources and aggregated APIs.
_BUILT_IN = ("io.k8s.api.", "io.k8s.apimachinery.", "io.k8s.apiextensions-apiserver.", "io.k8s.kube-aggregator.")


def essence(documents: Mapping[str, object]) -> bytes:
    """The built-in definitions, and the URLs of kinds, as canonical JSON."""
    kept: dict[str, object] = {}
    paths: dict[str, dict[str, object]] = {}
    for source, document in documents.items():
        root = Node(document, source)
        kept |= {name: node.value for name, node in definitions(root) if name.startswith(_BUILT_IN)}
        for path, method, marker in marked_operations(root):
            paths.setdefault(path, {})[method] = {"x-kubernetes-group-version-kind": marker.value}
    return json.dumps({"definitions": kept, "paths": paths}, sort_keys=True, separators=(",", ":")).encode()


def write_atomically(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
            staged = Path(folder, path.name)
            staged.write_bytes(content)
            os.replace(staged, path)
    except OSError as error:
        raise ToolError(f"{path}: cannot write it: {error.strerror}") from None
