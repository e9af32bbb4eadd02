"""Turns what a program and the engine saw into plain data that can be compared between the SDKs."""

import enum
import inspect
import re
from collections.abc import Mapping
from typing import NamedTuple

import pulumi

from tests.parity import official
from tests.support import monitor

_SETS = ("dependencies", "urns")


def request(seen):
    """Without what names the SDK's own files."""
    kept = {key: value for key, value in seen.items() if key != "stackTrace"}
    if "id" in seen or seen["type"].startswith("pulumi:providers:"):  # Pulumi places these inside either SDK
        del kept["sourcePosition"]
    return _with_sets_sorted(kept)


def _with_sets_sorted(value):
    if not isinstance(value, dict):
        return value
    return {
        key: sorted(item) if key in _SETS and isinstance(item, list) else _with_sets_sorted(item)
        for key, item in value.items()
    }


async def output(value):
    return {
        "known": await value.is_known(),
        "secret": await value.is_secret(),
        "from": sorted(resource.pulumi_resource_name for resource in await value.resources()),
        "value": await value.apply(lambda known: [plain(known)], run_with_unknowns=True).future(),
    }


def plain(value):
    """Keeps the types, so that 1 differs from 1.0, and the order of keys, which shows in JSON text."""
    cls = type(value)
    if isinstance(value, enum.Enum):
        return f"{cls.__name__}.{value.name}"
    if value is None or cls in (str, int, float, bool):
        return repr(value)
    if official.is_object(cls):
        held = dict(dict.items(value)) if isinstance(value, dict) else vars(value)
        names = [name for name, member in vars(cls).items() if isinstance(member, property)]
        assert all(getattr(value, name) is held.get(name) for name in names)
        return {"class": (class_path(cls), *held), "fields": {key: plain(item) for key, item in held.items()}}
    if isinstance(value, Mapping):
        return {"class": cls.__name__, "fields": {key: plain(value[key]) for key in value}}
    if isinstance(value, list | tuple):
        return [cls.__name__, *map(plain, value)]
    if isinstance(value, pulumi.Resource):
        return value.pulumi_resource_name
    if isinstance(value, pulumi.Alias):
        return plain({key: item for key, item in vars(value).items() if item is not ...})
    return "awaitable" if inspect.isawaitable(value) else cls.__name__


def class_path(cls):
    return re.sub(r"^\w+\.|_inputs\.", "", f"{cls.__module__}.{cls.__name__}")


class Disagreement(NamedTuple):
    place: str
    theirs: object
    ours: object

    def __str__(self):
        return f"{self.place}: theirs {self.theirs!r:.300}, ours {self.ours!r:.300}"


def disagreements(theirs, ours, place=""):
    """Each place where the two differ. Secrets and lists of aliases are compared whole."""
    is_whole = place.endswith("/aliases") or is_secret(theirs) or is_secret(ours)
    if isinstance(theirs, dict) and isinstance(ours, dict) and not is_whole:
        for key in sorted(theirs.keys() | ours.keys()):
            yield from disagreements(theirs.get(key, "<absent>"), ours.get(key, "<absent>"), f"{place}/{key}")
    elif isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours) and not is_whole:
        for index, pair in enumerate(zip(theirs, ours, strict=True)):
            yield from disagreements(*pair, f"{place}/{index}")
    elif theirs != ours or type(theirs) is not type(ours):
        yield Disagreement(place, theirs, ours)


def is_secret(wire):
    """A remote component is sent its inputs as Output values, which have a flag."""
    if not (isinstance(wire, dict) and monitor.SIGNATURE in wire):
        return False
    return wire.get("secret", False) or wire == monitor.secret(wire.get("value"))
