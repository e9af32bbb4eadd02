"""A merged package as one Kubernetes release had it."""

from __future__ import annotations

from dataclasses import replace

from ..errors import GeneratorError
from .package import ObjectType, Package, Property
from .releases import release_key


def at_release(package: Package, release: str) -> Package:
    """Only the kinds, types and properties of `release`, with the shapes and required-ness that they had then.

    Lifespans, replacements and aliases stay, so the result still tells when a field came and what succeeds a kind.
    """
    if release not in package.releases:
        raise GeneratorError(
            f"unknown Kubernetes release {release!r}; the known ones are {', '.join(package.releases) or 'none'}"
        )
    return replace(
        package,
        types={token: _type_at(t, release) for token, t in package.types.items() if t.lifespan.includes(release)},
        kinds={token: kind for token, kind in package.kinds.items() if kind.lifespan.includes(release)},
        releases=(release,),
    )


def without_removed(package: Package) -> Package:
    """As the newest release has it, for a package that does not list its releases."""
    types = {
        token: replace(type_, properties=tuple(prop for prop in type_.properties if not prop.lifespan.removed))
        for token, type_ in package.types.items()
    }
    kinds = {token: kind for token, kind in package.kinds.items() if not kind.lifespan.removed}
    return replace(package, types=types, kinds=kinds)


def _type_at(type_: ObjectType, release: str) -> ObjectType:
    properties = tuple(_property_at(prop, release) for prop in type_.properties if prop.lifespan.includes(release))
    return replace(type_, properties=properties)


def _property_at(prop: Property, release: str) -> Property:
    for form in prop.past:
        if release_key(release) < release_key(form.until):
            return replace(prop, shape=form.shape, required=form.required, past=())
    return replace(prop, past=()) if prop.past else prop
