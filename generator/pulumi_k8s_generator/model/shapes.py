"""What a value can look like."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from .tokens import Token

ScalarType: TypeAlias = Literal[
    "string", "integer", "number", "boolean", "int-or-string", "quantity", "any", "asset", "archive"
]

Limits: TypeAlias = tuple[tuple[str, float | str | bool], ...]
"""OpenAPI validation keywords with their values, sorted by keyword. LIMIT_KEYWORDS lists them."""

LIMIT_KEYWORDS = (
    "exclusiveMaximum",  # a boolean that qualifies `maximum`, as in OpenAPI 3.0
    "exclusiveMinimum",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "pattern",
)


@dataclass(frozen=True)
class Scalar:
    type: ScalarType
    format: str | None = None
    """The OpenAPI format: int32, int64, byte, date-time, ..."""
    enum: tuple[str | int | float | bool, ...] = ()
    enum_may_grow: bool = False
    """Newer clusters may accept values that `enum` lacks. True of built-in kinds, not of CRDs."""
    limits: Limits = ()


@dataclass(frozen=True)
class ListOf:
    item: Shape
    keys: tuple[str, ...] = ()
    """The fields that identify an item (`x-kubernetes-list-map-keys`)."""
    limits: Limits = ()
    null_items: bool = False
    """An item may be null."""


@dataclass(frozen=True)
class MapOf:
    item: Shape
    limits: Limits = ()


@dataclass(frozen=True)
class Ref:
    token: Token
    builtin: bool = False
    """In a CRD package: the type is pulumi_k8s's own, not the package's."""


@dataclass(frozen=True)
class OneOf:
    members: tuple[Shape, ...]


Shape: TypeAlias = Scalar | ListOf | MapOf | Ref | OneOf


def refs_in(shape: Shape) -> Iterator[Ref]:
    if isinstance(shape, Ref):
        yield shape
    elif isinstance(shape, ListOf | MapOf):
        yield from refs_in(shape.item)
    elif isinstance(shape, OneOf):
        for member in shape.members:
            yield from refs_in(member)


def map_refs(shape: Shape, change: Callable[[Ref], Shape]) -> Shape:
    if isinstance(shape, Ref):
        return change(shape)
    if isinstance(shape, ListOf | MapOf):
        return replace(shape, item=map_refs(shape.item, change))
    if isinstance(shape, OneOf):
        return OneOf(tuple(map_refs(member, change) for member in shape.members))
    return shape
