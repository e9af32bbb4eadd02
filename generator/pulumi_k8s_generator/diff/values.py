"""Compares what two fields accept, as far as that needs no other type."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from ..model import Limits, ListOf, MapOf, OneOf, Ref, Scalar, Shape
from .changes import Difference, Value

_WIDER_TYPES = {("integer", "number"), ("integer", "int-or-string"), ("string", "int-or-string")}
# The formats that leave out some values of a type, without dashes, as the server compares them. It ignores any other.
_NARROW_FORMATS = {
    "integer": {"int32"},
    "number": {"float"},
    "string": {
        *("bsonobjectid", "byte", "cidr", "creditcard", "date", "datetime", "duration", "email", "hexcolor"),
        *("hostname", "ipv4", "ipv6", "isbn", "isbn10", "isbn13", "k8slongname", "k8sshortname", "mac", "rgbcolor"),
        *("ssn", "uri", "uuid", "uuid3", "uuid4", "uuid5"),
    },
}
_ANY_OBJECT = MapOf(Scalar("any"))


def describe(shape: Shape) -> str:
    if isinstance(shape, ListOf):
        return f"list of {describe(shape.item)}"
    if isinstance(shape, MapOf):
        return f"map of {describe(shape.item)}"
    if isinstance(shape, OneOf):
        return " or ".join(map(describe, shape.members))
    if isinstance(shape, Ref):
        return "object"
    return f"{shape.type} ({shape.format})" if shape.format and shape.type != "int-or-string" else shape.type


def type_change(old: Shape, new: Shape, field: str) -> Difference:
    return Difference("type-changed", not _widens(old, new), field, describe(old), describe(new))


def compare_scalars(old: Scalar, new: Scalar, field: str) -> Iterator[Difference]:
    if describe(old) != describe(new):
        change = type_change(old, new, field)
        yield change
        if old.type != new.type and change.breaking:
            return
    yield from _compare_enums(old, new, field)
    yield from compare_limits(old.limits, new.limits, field)


def compare_limits(old: Limits, new: Limits, field: str) -> Iterator[Difference]:
    before, after = dict(old), dict(new)
    for keyword in sorted(before.keys() | after.keys()):
        was, now, unset = before.get(keyword), after.get(keyword), _unset(keyword)
        was_in_effect, now_in_effect = unset if was is None else was, unset if now is None else now
        if was_in_effect != now_in_effect:
            tighter = _tightens(keyword, was_in_effect, now_in_effect)
            yield Difference("limit-changed", tighter, field, was, now, limit=keyword)


def _widens(old: Shape, new: Shape) -> bool:
    """Whether `new` accepts every value of `old`, leaving aside what is inside parts that both have."""
    if isinstance(old, OneOf):
        return all(_widens(member, new) for member in old.members)
    if isinstance(new, OneOf):
        return any(describe(old) == describe(member) or _widens(old, member) for member in new.members)
    if not isinstance(new, Scalar):
        return isinstance(old, Ref) and new == _ANY_OBJECT
    if new.type == "any":
        return True
    return (
        isinstance(old, Scalar)
        and (old.type == new.type or (old.type, new.type) in _WIDER_TYPES)
        and _narrow_format(new) in (None, _narrow_format(old))
    )


def _narrow_format(scalar: Scalar) -> str | None:
    name = (scalar.format or "").replace("-", "")
    return name if name in _NARROW_FORMATS.get(scalar.type, ()) else None


def _compare_enums(old: Scalar, new: Scalar, field: str) -> Iterator[Difference]:
    if old.enum and new.enum:
        # Kubernetes' own OpenAPI does not tell where "" is accepted; the model does.
        unsure = ("",) if old.enum_may_grow != new.enum_may_grow else ()
        if removed := tuple(value for value in old.enum if value not in (*new.enum, *unsure)):
            yield Difference("enum-values-removed", True, field, old=removed)
        if added := tuple(value for value in new.enum if value not in (*old.enum, *unsure)):
            yield Difference("enum-values-added", False, field, new=added)
    elif old.enum_may_grow or new.enum_may_grow:
        return  # Kubernetes publishes only some of its enums, so a missing one says nothing
    elif new.enum:
        yield Difference("enum-added", True, field, new=new.enum)
    elif old.enum:
        yield Difference("enum-removed", False, field, old=old.enum)


def _unset(keyword: str) -> Value:
    """The value that says the same as leaving the keyword out."""
    if keyword == "pattern":
        return ""
    if keyword == "minimum":
        return -math.inf
    return math.inf if keyword.startswith("max") else 0


def _tightens(keyword: str, old: Value, new: Value) -> bool:
    if isinstance(old, str) or isinstance(new, str):
        return bool(new)  # whether one pattern takes all that another does is not worked out
    if keyword == "multipleOf":
        return bool(new) and (not old or Fraction(str(old)) % Fraction(str(new)) != 0)
    return new < old if keyword.startswith("max") else new > old
