"""Names the nested types of one group and version. Programs use these names, so the rule must not change.

Every place gets a name: the kind, then the last two fields of its path. A shape at several places is one type with
several names, so a name stays when its shape comes to be shared, or stops being so.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from ...model import ObjectType, Ref, Token, map_refs, refs_in

_FIELDS_IN_A_NAME = 2
_DERIVED_FROM_A_KIND = ("", "List", "Init", "PatchInit", "ListInit")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9]+")

_Path = tuple[str, ...]
"""A kind, then field names."""


def name_types(kinds: Sequence[ObjectType], nested: Mapping[Token, ObjectType]) -> list[ObjectType]:
    """The types of the kinds and all that they reach, with their final tokens."""
    owners = {_joined([kind.token.name]) + suffix: kind.token for kind in kinds for suffix in _DERIVED_FROM_A_KIND}
    names: dict[Token, dict[str, None]] = defaultdict(dict)
    for path, token in _places(kinds, nested):
        name = next(name for name in _candidates(path) if owners.setdefault(name, token) == token)
        names[token][name] = None
    tokens = {token: token.named(next(iter(own))) for token, own in names.items()}

    def final_ref(ref: Ref) -> Ref:
        return ref if ref.builtin else Ref(tokens[ref.token])

    renamed = [replace(nested[t], token=tokens[t], other_names=tuple(sorted([*names[t]][1:]))) for t in tokens]
    return [
        replace(type_, properties=tuple(replace(p, shape=map_refs(p.shape, final_ref)) for p in type_.properties))
        for type_ in (*kinds, *renamed)
    ]


def _places(kinds: Sequence[ObjectType], nested: Mapping[Token, ObjectType]) -> Iterator[tuple[_Path, Token]]:
    """The shallowest first, then in alphabetical order."""
    level: list[tuple[_Path, ObjectType]] = [((kind.token.name,), kind) for kind in kinds]
    while level:
        places = sorted(
            ((*path, prop.name), ref.token)
            for path, type_ in level
            for prop in type_.properties
            for ref in refs_in(prop.shape)
            if not ref.builtin
        )
        yield from places
        level = [(path, nested[token]) for path, token in places]


def _candidates(path: _Path) -> Iterator[str]:
    """Where another shape has the name, more of the path is used; where that runs out, a number."""
    kind, *fields = path
    for length in range(min(_FIELDS_IN_A_NAME, len(fields)), len(fields) + 1):
        name = _joined([kind, *fields[-length:]])
        if name.endswith("Patch"):  # that is the name of another type's Patch
            name += "Field"
        yield name
    yield from (f"{name}{number}" for number in count(2))


def _joined(words: Sequence[str]) -> str:
    return "".join(part[:1].upper() + part[1:] for word in words for part in _NOT_IN_A_NAME.split(word))
