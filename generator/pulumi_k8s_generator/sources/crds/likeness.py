"""Recognises the built-in types that CRDs embed. A CRD does not name them: it repeats their fields."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ...model import ListOf, MapOf, ObjectType, Package, Property, Ref, Scalar, Shape, Token, refs_in
from .borrowing import given_fields

_EMBEDDED_MODULES = frozenset(
    {
        *("core/v1", "apps/v1", "batch/v1", "autoscaling/v2", "policy/v1"),
        *("networking.k8s.io/v1", "rbac.authorization.k8s.io/v1"),
    }
)
# A CRD embeds one release of a type, and may add or leave out a few fields.
_SHARE_IN_COMMON = 0.75


class BuiltinTypes:
    def __init__(self, sdk: Package) -> None:
        self._types: dict[Token, ObjectType] = {}
        self._by_holder: dict[str, set[Token]] = defaultdict(set)
        self._by_field: dict[tuple[str, str], list[Token]] = defaultdict(list)
        for prop, token in given_fields(sdk, (token for token in sdk.kinds if token.module in _EMBEDDED_MODULES)):
            self._by_holder[prop.name].add(token)
            self._types[token] = sdk.types[token]
        for token, type_ in self._types.items():
            for field in type_.properties:
                self._by_field[_outline(field)].append(token)

    def mark(self, types: Iterable[ObjectType], kinds: Iterable[Token]) -> dict[Token, ObjectType]:
        """The same types, with `like` set on those that are not kinds."""
        marked = {type_.token: type_ for type_ in types}
        holders: dict[Token, set[str]] = defaultdict(set)
        for type_ in marked.values():
            for prop in type_.properties:
                for ref in refs_in(prop.shape):
                    holders[ref.token].add(prop.name)
        for token in marked.keys() - set(kinds):
            marked[token] = replace(marked[token], like=self._like(marked[token], holders[token]))
        return marked

    def _like(self, type_: ObjectType, holders: set[str]) -> tuple[Token, ...]:
        """Those that have most of its fields and stand under the same name; elsewhere, the nearly equal ones."""
        size = len(type_.properties)
        shared = Counter(token for prop in type_.properties for token in self._by_field.get(_outline(prop), ()))
        closeness = {
            token: count / (size + len(self._types[token].properties) - count)
            for token, count in shared.items()
            if count >= _SHARE_IN_COMMON * size and _can_stand_for(self._types[token], type_)
        }
        by_holder = [self._by_holder.get(holder, set()) & closeness.keys() for holder in holders]
        like = set().union(*by_holder)
        if size > 1 and not all(by_holder):
            closest = max(_SHARE_IN_COMMON, *closeness.values(), 0)
            like |= {token for token, score in closeness.items() if score == closest}
        return tuple(sorted(like))


def _can_stand_for(builtin: ObjectType, own: ObjectType) -> bool:
    """Whether each has the fields that the other requires."""
    names = {prop.name for prop in builtin.properties} & {prop.name for prop in own.properties}
    return all(prop.name in names for prop in (*builtin.properties, *own.properties) if prop.required)


def _outline(prop: Property) -> tuple[str, str]:
    return prop.name, _sort_of(prop.shape)


def _sort_of(shape: Shape) -> str:
    if isinstance(shape, ListOf):
        return "list"
    if isinstance(shape, Ref | MapOf):
        return "object"
    return "boolean" if isinstance(shape, Scalar) and shape.type == "boolean" else "value"
