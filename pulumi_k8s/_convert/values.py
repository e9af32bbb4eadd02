"""One object's values as Python expressions, typed wherever the schema allows."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from itertools import groupby
from typing import Any

from .._tables import ObjectType, Shape
from .._validation.findings import Path
from .._validation.scalars import fits
from .checks import refuse_unsendable
from .imports import Imports
from .layout import Expression, Item, Text, call, dict_of, entry, keyword, list_of
from .literals import constant
from .manifest import Manifest

MAX_DEPTH = 90
"""Python's parser stops at 200 open brackets, and a level takes up to two."""

_LARGEST_EXACT_INTEGER = 2**53


class Values:
    def __init__(self, manifest: Manifest, misfits: Collection[Path], imports: Imports, *, use_args: bool) -> None:
        self._manifest = manifest
        self._misfits = misfits
        self._imports = imports
        self._use_args = use_args

    def fields(
        self,
        value: Mapping[str, Any],
        type_: ObjectType,
        path: Path,
        item: Callable[[str, Expression], Item],
        is_plain_key: Callable[[str], bool],
    ) -> list[Item]:
        """In the manifest's order. A key that is neither a field nor plain goes in a `**unchecked({...})`."""
        items: list[Item] = []
        # To Kubernetes, a field that is null is a field that is not set.
        keys = [key for key in value if value[key] is not None or key not in type_.by_wire]
        for is_plain, run in groupby(keys, lambda key: key in type_.by_wire or is_plain_key(key)):
            if not is_plain:
                items.append(("**", self._unchecked({key: value[key] for key in run}, path)))
                continue
            for key in run:
                field = type_.by_wire.get(key)
                refuse_unsendable(self._manifest, key, (*path, key))
                expression = self._expression(value[key], field.shape if field else None, (*path, key))
                items.append(item(field.name if field else key, expression))
        return items

    def _expression(self, value: Any, shape: Shape | None, path: Path) -> Expression:
        """Without a shape, the value is written as the manifest has it."""
        if len(path) > MAX_DEPTH:
            raise self._manifest.error(path[:1], f"nested more than {MAX_DEPTH} levels deep, too deep for a program")
        if shape is not None:
            shape = next((member for member in shape.members if fits(value, member)), shape)
            if shape.kind == "any":
                shape = None
            elif path in self._misfits or not _has_type_for(value, shape):
                return self._unchecked(value, path)
        if isinstance(value, dict):
            return (
                self._object(value, shape.type, path)
                if shape and shape.kind == "object"
                else self._mapping(value, shape and shape.item, path)
            )
        if isinstance(value, list):
            return list_of(self._expression(item, shape and shape.item, (*path, i)) for i, item in enumerate(value))
        return self._scalar(value, shape, path)

    def _object(self, value: dict[str, Any], type_: ObjectType, path: Path) -> Expression:
        if any(would_be_changed(key, value[key], type_) for key in value):
            return self._unchecked(value, path)
        if not self._use_args:
            return dict_of(self.fields(value, type_, path, entry, lambda _: type_.open))
        items = self.fields(value, type_, path, keyword, lambda _: False)
        return call(self._imports.name(type_.table, f"{type_.name}Args"), items)

    def _mapping(self, value: dict[str, Any], item_shape: Shape | None, path: Path) -> Expression:
        items = []
        for key, item in value.items():
            if item is None and (*path[-1:], key) == ("metadata", "creationTimestamp"):
                continue  # what Go programs write for an embedded object that has none
            refuse_unsendable(self._manifest, key, (*path, key))
            items.append(entry(key, self._expression(item, item_shape, (*path, key))))
        return dict_of(items)

    def _scalar(self, value: str | float | None, shape: Shape | None, path: Path) -> Expression:
        if value is None:
            if isinstance(path[-1], str):
                self._manifest.warn(path, "is null. Kept as None, but Pulumi's provider leaves such entries out.")
            return constant(None)
        if isinstance(value, int) and abs(value) > _LARGEST_EXACT_INTEGER and shape:
            if shape.kind == "quantity":
                self._manifest.warn(path, "is beyond 2^53, which Pulumi would round. Written as a string.")
                value = str(value)
            elif shape.kind == "number":
                self._manifest.warn(path, "is beyond 2^53. Written as the nearest float, which is the field's type.")
                value = float(value)
        refuse_unsendable(self._manifest, value, path)
        return Text(value) if isinstance(value, str) else constant(value)

    def _unchecked(self, value: object, path: Path) -> Expression:
        return call(self._imports.sdk("unchecked"), [("", self._expression(value, None, path))])


def would_be_changed(key: str, value: object, type_: ObjectType) -> bool:
    """Whether a dict or an Args of this type would send something else for this entry, even an unchecked one."""
    if field := type_.by_wire.get(key):
        return field.const is not None and value not in (None, field.const)
    return key in type_.by_any_spelling or key == "_TYPE"  # where an Args keeps its type


def _has_type_for(value: object, shape: Shape) -> bool:
    """What the checks let through and a type checker does not: a null item, and a float where integers go."""
    return value is not None and not (isinstance(value, float) and shape.kind in ("integer", "int-or-string"))
