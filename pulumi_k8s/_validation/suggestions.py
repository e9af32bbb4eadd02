"""How to mend a mistake. Imported only once there is one."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import get_close_matches

from .._tables import Field, ObjectType, Shape
from .findings import Finding, Path, Severity

_SEARCH_DEPTH = 4


def nearest(word: str, candidates: Iterable[str], cutoff: float = 0.75) -> str | None:
    """Case and separators do not count as differences."""
    by_letters = {_letters(candidate): candidate for candidate in candidates}
    matches = get_close_matches(_letters(word), by_letters, n=1, cutoff=cutoff)
    return by_letters[matches[0]] if matches else None


def mend_unknown_keyword(type_: ObjectType, key: str) -> str:
    return _redirect(type_, key, python=True) or ""


def mend_unknown_field(type_: ObjectType, key: str, *, python: bool) -> str:
    fallback = "If it is newer than this SDK, wrap its value in pulumi_k8s.unchecked()." if python else ""
    return _redirect(type_, key, python=python) or fallback


def mend_wrong_type(value: object, shape: Shape | None) -> str:
    kind = shape.kind if shape else "any"
    if isinstance(value, bytes | bytearray):
        return "Call .decode() on it."
    if kind == "list":
        return "Put it in a list." if isinstance(value, str | int | float | dict) else "Call list() on it."
    if kind == "string" and isinstance(value, int | float):
        return "Put it in quotes."
    if kind in ("integer", "number", "boolean") and isinstance(value, str):
        return "Write it without quotes."
    return ""


def not_in_enum(value: str | float, shape: Shape, path: Path) -> Finding:
    """A newer cluster may know more values, so for a built-in kind only a near miss is an error."""
    allowed = ", ".join(str(each) for each in shape.enum if each != "")
    near = nearest(value, map(str, shape.enum), cutoff=0.8) if isinstance(value, str) and value else None
    return Finding(
        path,
        "is not one of the known values",
        value,
        f"They are: {allowed}.",
        f"Did you mean {near}?" if near else "",
        Severity.WARNING if shape.enum_may_grow and not near else Severity.ERROR,
    )


def not_a_quantity(value: str, path: Path) -> Finding:
    match = re.fullmatch(r"\s*([0-9.]+)\s*([kmgtpe])(i?)b?\s*", value, re.IGNORECASE)
    detail = ""
    if match:
        number, unit = match[1], match[2].upper()
        decimal = f"{number}{'k' if unit == 'K' else unit} or " * (not match[3])
        detail = f"Did you mean {decimal}{number}{unit}i?"
    return Finding(path, "is not a quantity", value, "Write a number with a suffix such as m, k, M, Mi or Gi.", detail)


def not_base64(value: str, path: Path) -> Finding:
    plain_field = {"data": "string_data (stringData)", "binaryData": "data"}.get(str(path[-2]) if path[1:] else "")
    mend = f"Encode it, or put plain text under {plain_field}." if plain_field else "Encode it."
    return Finding(path, "is not base64", value, mend)


def _redirect(type_: ObjectType, key: str, *, python: bool) -> str | None:
    def spelt(field: Field) -> str:
        return field.name if python else field.wire

    names = [spelt(field) for field in type_.fields]
    if same := nearest(key, names, cutoff=1.0):
        return f"Did you mean {same}?"
    level, seen = [("", type_)], {type_}
    for _ in range(_SEARCH_DEPTH):
        level = [
            (f"{prefix}.{spelt(field)}{'[]' * (field.shape.kind == 'list')}".lstrip("."), inner)
            for prefix, outer in level
            for field in outer.fields
            if field.wire != "status" and (inner := _object_within(field.shape)) and inner not in seen
        ]
        seen.update(inner for _, inner in level)
        homes = [prefix for prefix, inner in level if key in inner.by_any_spelling]
        if homes and not nearest(key, names, cutoff=0.85):
            return f"It belongs under {' or '.join(homes[:3])}."
    near = nearest(key, names)
    return near and f"Did you mean {near}?"


def _object_within(shape: Shape) -> ObjectType | None:
    shape = shape.item if shape.kind == "list" else shape
    return shape.type if shape.kind == "object" else None


def _letters(word: str) -> str:
    return re.sub(r"[-_ ]", "", word).lower()
