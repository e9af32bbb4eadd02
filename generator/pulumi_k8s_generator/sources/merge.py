"""Merges releases into one package that remembers what each had. `model.snapshot` is the inverse."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from ..model import Lifespan, ObjectType, Package, PastForm, Property, release_key

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


def merge(packages: Mapping[str, Package]) -> Package:
    """The union of the releases' kinds, types and properties, each as its newest release has it."""
    releases = sorted(packages, key=release_key)
    types = _histories((release, packages[release].types) for release in releases)
    kinds = _histories((release, packages[release].kinds) for release in releases)
    return Package(
        types={token: _merge_type(history, releases) for token, history in types.items()},
        kinds={
            token: replace(_newest(history), lifespan=_lifespan(list(history), releases))
            for token, history in kinds.items()
        },
        releases=tuple(releases),
    )


def _histories(releases: Iterable[tuple[str, Mapping[_Key, _Value]]]) -> dict[_Key, dict[str, _Value]]:
    histories: dict[_Key, dict[str, _Value]] = {}
    for release, values in releases:
        for key, value in values.items():
            histories.setdefault(key, {})[release] = value
    return histories


def _newest(history: Mapping[str, _Value]) -> _Value:
    return list(history.values())[-1]


def _newest_description(history: Mapping[str, ObjectType | Property]) -> str:
    return next((value.description for value in reversed(list(history.values())) if value.description), "")


def _lifespan(present: Sequence[str], of_owner: Sequence[str]) -> Lifespan:
    first, last = of_owner.index(present[0]), of_owner.index(present[-1])
    return Lifespan(
        since=present[0] if first else None,
        removed=of_owner[last + 1] if last + 1 < len(of_owner) else None,
        absent=tuple(release for release in of_owner[first:last] if release not in present),
    )


def _merge_type(history: Mapping[str, ObjectType], releases: Sequence[str]) -> ObjectType:
    properties = _histories((release, {p.name: p for p in type_.properties}) for release, type_ in history.items())
    return replace(
        _newest(history),
        properties=tuple(_merge_property(properties[name], list(history)) for name in sorted(properties)),
        description=_newest_description(history),
        lifespan=_lifespan(list(history), releases),
    )


def _merge_property(history: Mapping[str, Property], of_owner: Sequence[str]) -> Property:
    newest = _newest(history)
    lifespan = _lifespan(list(history), of_owner)
    forms = list(history.items())
    if lifespan.removed:  # no program can be made to give a field that new clusters lack
        newest = replace(newest, required=False)
        forms.append((lifespan.removed, newest))
    past = tuple(
        PastForm(release, old.shape, old.required)
        for (_, old), (release, new) in pairwise(forms)
        if (old.shape, old.required) != (new.shape, new.required)
    )
    return replace(newest, description=_newest_description(history), lifespan=lifespan, past=past)
