"""What must exist before an object can be created. Pulumi creates everything else at the same time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .manifest import Manifest


def find_dependencies(manifests: Sequence[Manifest]) -> dict[Manifest, list[Manifest]]:
    """For each object, its Namespace and its CRD, where the input has them."""
    namespaces: dict[str, Manifest] = {}
    definitions: dict[tuple[str, str], Manifest] = {}
    for manifest in manifests:
        if _is_namespace(manifest) and manifest.name:
            namespaces.setdefault(manifest.name, manifest)
        elif _is_definition(manifest):
            defined = manifest.text_at("spec", "group"), manifest.text_at("spec", "names", "kind")
            definitions.setdefault(defined, manifest)

    def needs(manifest: Manifest) -> list[Manifest]:
        if _is_namespace(manifest) or _is_definition(manifest):  # cluster-scoped, whatever their metadata says
            return []
        found = namespaces.get(manifest.namespace), definitions.get((manifest.group, manifest.kind))
        return [each for each in found if each]

    return {manifest: needs(manifest) for manifest in manifests}


def in_program_order(dependencies: Mapping[Manifest, Sequence[Manifest]]) -> list[Manifest]:
    """The input's order, except that an object moves up to stand before the first that needs it."""
    return list(dict.fromkeys(each for manifest, needed in dependencies.items() for each in (*needed, manifest)))


def _is_namespace(manifest: Manifest) -> bool:
    return (manifest.group, manifest.kind) == ("", "Namespace")


def _is_definition(manifest: Manifest) -> bool:
    return (manifest.group, manifest.kind) == ("apiextensions.k8s.io", "CustomResourceDefinition")
