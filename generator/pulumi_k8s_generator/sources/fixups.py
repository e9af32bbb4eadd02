"""A fix-up is a named correction to Kubernetes' data. One that no longer changes anything fails the build."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

from ..errors import GeneratorError
from ..model import Kind, Package, Property, Token

Change = Callable[[Package], Package]


@dataclass(frozen=True)
class FixUp:
    name: str
    reason: str
    change: Change


def apply_to_each(fixups: Iterable[FixUp], packages: Mapping[str, Package]) -> dict[str, Package]:
    """Each fix-up must change at least one of the packages."""
    current = dict(packages)
    for fixup in fixups:
        changed = {key: fixup.change(package) for key, package in current.items()}
        if changed == current:
            raise GeneratorError(f"the fix-up {fixup.name!r} matches nothing; remove it. Its reason: {fixup.reason}")
        current = changed
    return current


def apply(fixups: Iterable[FixUp], package: Package) -> Package:
    return apply_to_each(fixups, {"": package})[""]


def on_kinds(matches: Callable[[Token], bool], change: Callable[[Kind], Kind | None]) -> Change:
    """A kind for which `change` gives None is dropped."""

    def changed(package: Package) -> Package:
        kinds = {token: change(kind) if matches(token) else kind for token, kind in package.kinds.items()}
        return replace(package, kinds={token: kind for token, kind in kinds.items() if kind})

    return changed


def on_property(place: str, change: Callable[[Property], Property]) -> Change:
    """`place` is `core/v1:Secret.data`. Without `/<version>`, it means every version of the group."""
    owner, _, name = place.rpartition(".")
    module, type_name = owner.split(":")

    def changed(package: Package) -> Package:
        types = dict(package.types)
        for token, type_ in package.types.items():
            if token.name == type_name and module in (token.module, token.group):
                properties = tuple(change(prop) if prop.name == name else prop for prop in type_.properties)
                types[token] = replace(type_, properties=properties)
        return replace(package, types=types)

    return changed
