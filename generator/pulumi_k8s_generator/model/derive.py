"""What follows from a kind and so is never stored: its resource, its Patch, its List, and the Patch types."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from .package import Kind, ObjectType, Package, Property, Resource, Role
from .shapes import ListOf, MapOf, Ref, Scalar, Shape, map_refs
from .tokens import LIST_META, Token

_Sized = TypeVar("_Sized", ObjectType, Shape)

_STATUS = "status"
_PATCH_DESCRIPTION = (
    "Sets some fields of an existing {kind} by server-side apply, and leaves the rest to their owners. "
    "It needs `metadata.name`. A field that another manager owns is a conflict, unless the annotation "
    '`pulumi.com/patchForce` is "true". Deleting the Patch gives up its fields and keeps the object.'
)
_LIST_DESCRIPTION = (
    "A list of {kind} objects. The provider does not create lists: use `expand` to deploy each item as a resource."
)


@dataclass(frozen=True)
class Derived:
    types: Mapping[Token, ObjectType]
    """The stored types and their Patch types."""
    resources: tuple[Resource, ...]
    """Not keyed by token: the Patch of a kind `Foo` shares its token with a kind `FooPatch`."""


def derive(package: Package) -> Derived:
    patch_tokens = _patch_tokens(package)

    def patch_ref(ref: Ref) -> Ref:
        return Ref(_suffixed(ref.token, "Patch"), builtin=True) if ref.builtin else Ref(patch_tokens[ref.token])

    types = dict(package.types)
    for token, type_ in package.types.items():
        properties = tuple(
            replace(p, required=False, shape=_partial(map_refs(p.shape, patch_ref))) for p in type_.properties
        )
        names = tuple(f"{name}Patch" for name in type_.other_names)
        patch = patch_tokens[token]
        types[patch] = _partial(replace(type_, token=patch, properties=properties, other_names=names, patch_of=token))

    resources = list(package.resources.values())
    for kind in package.kinds.values():
        resources.append(kind_resource(kind, types[kind.type]))
        resources.append(_patch_resource(kind, types[patch_tokens[kind.type]]))
        if kind.has_list:
            resources.append(_list_resource(kind, Ref(LIST_META, builtin=LIST_META not in types)))
    return Derived(types, tuple(resources))


def kind_resource(kind: Kind, type_: ObjectType) -> Resource:
    inputs = tuple(replace(p, required=p.required and not p.const) for p in type_.properties if p.name != _STATUS)
    outputs = tuple(replace(p, required=p.name != _STATUS) for p in type_.properties)
    return Resource(kind.token, Role.KIND, inputs, outputs, type_.description, kind.aliases, kind)


def _partial(value: _Sized) -> _Sized:
    """A Patch gives only some of the entries, so it need not reach a minimum count."""
    if isinstance(value, ObjectType | ListOf | MapOf) and value.limits:
        limits = tuple(limit for limit in value.limits if limit[0] not in ("minItems", "minProperties"))
        return replace(value, limits=limits)
    return value


def _patch_resource(kind: Kind, patch_type: ObjectType) -> Resource:
    description = _PATCH_DESCRIPTION.format(kind=kind.token.name)
    return Resource(
        _suffixed(kind.token, "Patch"),
        Role.PATCH,
        kind_resource(kind, patch_type).inputs,
        patch_type.properties,
        f"{description}\n\n{patch_type.description}".strip(),
        tuple(_suffixed(alias, "Patch") for alias in kind.aliases),
        kind,
    )


def _list_resource(kind: Kind, list_meta: Ref) -> Resource:
    token = _suffixed(kind.token, "List")
    inputs = (
        Property("apiVersion", Scalar("string"), "The API version of the list.", const=token.api_version),
        Property("items", ListOf(Ref(kind.type)), f"The {kind.token.name} objects.", required=True),
        Property("kind", Scalar("string"), "The kind of the list.", const=token.name),
        Property("metadata", list_meta, "The metadata of the list."),
    )
    outputs = tuple(replace(prop, required=True) for prop in inputs)
    description = _LIST_DESCRIPTION.format(kind=kind.token.name)
    return Resource(token, Role.LIST, inputs, outputs, description, kind.list_aliases, kind)


def _patch_tokens(package: Package) -> dict[Token, Token]:
    """A stored type keeps its name; a Patch type that would share it gains an underscore."""
    taken = {*package.types, *package.enums}
    patch_tokens = {}
    for token in sorted(package.types):
        patch = _suffixed(token, "Patch")
        while patch in taken:
            patch = _suffixed(patch, "_")
        taken.add(patch)
        patch_tokens[token] = patch
    return patch_tokens


def _suffixed(token: Token, suffix: str) -> Token:
    return token.named(token.name + suffix)
