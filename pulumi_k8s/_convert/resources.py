"""The constructor call for one object."""

from __future__ import annotations

from collections.abc import Sequence
from keyword import iskeyword

from .._tables import SDK, ObjectType, ResourceSpec, Table, find_kind, table_of
from .checks import find_misfits
from .imports import Imports
from .layout import Expression, Item, Text, call, keyword, list_of
from .manifest import SECRET_FIELDS, Manifest
from .values import Values, would_be_changed

_CUSTOM_FIELDS = [["apiVersion", "string", {"name": "api_version"}], ["kind", "string"]]
_CONSTRUCTOR_ARGUMENTS = ("resource_name", "opts")


class ResourceWriter:
    def __init__(self, packages: Sequence[Table], imports: Imports, *, use_args: bool) -> None:
        self._packages = packages
        self._imports = imports
        self._use_args = use_args
        self._custom_type = ObjectType(
            "CustomResource",
            {"fields": [*_CUSTOM_FIELDS, ["metadata", ".meta.v1:ObjectMeta"]], "open": True},
            table_of(SDK),
        )
        self.without_class: list[Manifest] = []

    def resource(self, manifest: Manifest, name: str, depends_on: Sequence[str]) -> Expression:
        spec = self._find_class(manifest)
        misfits = find_misfits(manifest, spec.inputs if spec else self._custom_type, spec)
        values = Values(manifest, misfits, self._imports, use_args=self._use_args)
        if spec is None:
            self.without_class.append(manifest)
        elif () in misfits or not _takes_all_fields(spec, manifest):
            manifest.warn((), f"{spec.name}() cannot take these fields as they are. Written as a CustomResource.")
            spec = None
        if spec:
            function = self._imports.name(spec.table, spec.name)
            own = {key: value for key, value in manifest.value.items() if key not in ("apiVersion", "kind")}
            fields = values.fields(own, spec.inputs, (), keyword, lambda key: spec.inputs.open and _is_keyword(key))
        else:
            function = self._imports.sdk("apiextensions.CustomResource")
            fields = self._custom_fields(manifest, values)
        return call(function, [("", Text(name)), *fields, *self._options(depends_on)], always_split=True)

    def _find_class(self, manifest: Manifest) -> ResourceSpec | None:
        specs = (find_kind(package, manifest.api_version, manifest.kind) for package in self._packages)
        return next(filter(None, specs), None)

    def _custom_fields(self, manifest: Manifest, values: Values) -> list[Item]:
        for key, value in manifest.value.items():
            if key in _CONSTRUCTOR_ARGUMENTS or would_be_changed(key, value, self._custom_type):
                raise manifest.error((key,), "a resource cannot have a top-level field of this name")
        ordered = {"apiVersion": manifest.api_version, "kind": manifest.kind} | manifest.value
        fields = values.fields(ordered, self._custom_type, (), keyword, _is_keyword)
        secret_prefixes = [f"{key}=" for key in SECRET_FIELDS if manifest.is_secret]  # as the class Secret marks them
        return [
            (prefix, call(self._imports.pulumi("Output.secret"), [("", value)]) if prefix in secret_prefixes else value)
            for prefix, value in fields
        ]

    def _options(self, depends_on: Sequence[str]) -> list[Item]:
        if not depends_on:
            return []
        options = call(self._imports.pulumi("ResourceOptions"), [keyword("depends_on", list_of(depends_on))])
        return [keyword("opts", options)]


def _takes_all_fields(spec: ResourceSpec, manifest: Manifest) -> bool:
    others = manifest.value.keys() - spec.inputs.by_wire.keys()
    return others.isdisjoint({*spec.inputs.by_any_spelling, *_CONSTRUCTOR_ARGUMENTS, "args"})


def _is_keyword(key: str) -> bool:
    """Whether it can be a keyword argument. Python normalises names outside ASCII, and so might change them."""
    return key.isascii() and key.isidentifier() and not iskeyword(key) and key != "__debug__"
