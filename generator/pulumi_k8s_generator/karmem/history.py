"""The slots of each type's table, found by replaying its releases. A slot, once given, is never moved or taken back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from ..model import ListOf, MapOf, ObjectType, OneOf, Package, Ref, Scalar, Shape, Token, map_refs, refs_in
from ..model.snapshot import at_release

JSON = Scalar("any")
BOOL = Scalar("boolean")
TIMELESS = ""
"""The one release of a package that has no history, such as CRDs."""


class Role(Enum):
    VALUE = auto()
    PRESENCE = auto()
    """Whether the slot before it is set."""
    UNKNOWN_FIELDS = auto()
    PLACEHOLDER = auto()


@dataclass(frozen=True)
class Slot:
    field: str
    shape: Shape
    """Reduced to what decides how a value is held."""
    since: str
    role: Role = Role.VALUE


class History:
    def __init__(self, package: Package) -> None:
        self._releases = {release: at_release(package, release) for release in package.releases} or {TIMELESS: package}
        self._former: dict[Token, tuple[Token, str]] = {}
        """For a type that took another's place: that type, and the release in which it did."""
        for (_, before), (release, after) in pairwise(self._releases.items()):
            self._find_renames(package, before, after, release)

    def slots(self, token: Token) -> list[Slot]:
        """Of every release. Those of one release are the slots that are no newer than it."""
        slots: list[Slot] = []
        for release, type_ in self._forms(token):
            wanted = list(_wanted(type_, release))
            if not wanted and not slots:
                wanted = [Slot("", BOOL, release, Role.PLACEHOLDER)]
            slots = [self._renamed(slot, wanted, release) for slot in slots]
            given = {(slot.field, slot.role, slot.shape) for slot in slots}
            slots += [slot for slot in wanted if (slot.field, slot.role, slot.shape) not in given]
        return slots

    def _forms(self, token: Token) -> Iterator[tuple[str, ObjectType]]:
        """A type in each release, starting with the types whose place it took."""
        if token in self._former:
            former, until = self._former[token]
            earlier = list(self._releases)[: list(self._releases).index(until)]
            yield from (form for form in self._forms(former) if form[0] in earlier)
        for release, package in self._releases.items():
            if token in package.types:
                yield release, package.types[token]

    def _renamed(self, slot: Slot, wanted: list[Slot], release: str) -> Slot:
        """A field keeps its slot when its type gives way to one whose table starts with the same slots."""
        for ref in refs_in(slot.shape):
            for other in wanted:
                successor = other.field == slot.field and _counterpart(slot.shape, other.shape)
                if successor and self._former.get(successor.token) == (ref.token, release):
                    return replace(slot, shape=other.shape)
        return slot

    def _find_renames(self, merged: Package, before: Package, after: Package, release: str) -> None:
        pending = [(token, token) for token in sorted(before.types.keys() & after.types.keys())]
        for old, new in pending:  # grows, since a renamed type's fields may have renamed types too
            shapes = {prop.name: prop.shape for prop in before.types[old].properties}
            for prop in after.types[new].properties:
                was = shapes.get(prop.name, prop.shape)
                successor = was != prop.shape and _counterpart(_held(was), _held(prop.shape))
                if not successor or successor.builtin or successor.token in self._former:
                    continue
                if merged.types[successor.token].lifespan.since == release:
                    former = next(refs_in(was)).token
                    self._former[successor.token] = former, release
                    pending.append((former, successor.token))


def _counterpart(old: Shape, new: Shape) -> Ref | None:
    """The type in `new`, if the two shapes differ in nothing but their type."""
    ref = next(refs_in(new), None)
    return ref if ref and old != new and map_refs(old, lambda _: ref) == new else None


def _wanted(type_: ObjectType, release: str) -> Iterator[Slot]:
    for prop in sorted(type_.properties, key=lambda prop: prop.name):
        yield Slot(prop.name, _held(prop.shape), release)
    if type_.open:
        yield Slot("", JSON, release, Role.UNKNOWN_FIELDS)


def _held(shape: Shape) -> Shape:
    """Without the enums, limits and formats that do not change the bytes."""
    if isinstance(shape, ListOf | MapOf):
        item = _held(shape.item)
        return JSON if item == JSON else type(shape)(item)
    if isinstance(shape, Ref):
        return shape
    if isinstance(shape, OneOf) or shape.type in ("any", "asset", "archive"):
        return JSON
    if shape.type == "integer":
        return Scalar("integer", "int32" if shape.format == "int32" else "int64")
    if shape.type in ("string", "quantity"):
        return Scalar("string", "byte" if shape.format == "byte" else None)
    return Scalar(shape.type)
