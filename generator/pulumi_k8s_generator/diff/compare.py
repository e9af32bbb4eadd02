"""From two packages to their changes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..model import Kind, Package, Ref, Token, release_key
from ..model.tokens import CORE_GROUP, LIST_META
from .changes import Change, Difference, Reach
from .pairs import Pair, Pairs, Visit

# The model names a kind only if the newest release serves it, so it tells of these in words.
_RENAMED = {"PodScheduling": "PodSchedulingContext"}


def compare(old: Package, new: Package, builtin: Package) -> list[Change]:
    """Breaking changes first. `old` and `new` are single releases or CRDs, whose built-in types `builtin` has."""
    changes = [*_kind_changes(old, new), *_field_changes(old, new, builtin)]
    return sorted(changes, key=lambda change: not change.difference.breaking)


def _kind_changes(old: Package, new: Package) -> Iterator[Change]:
    for token in sorted(old.kinds.keys() | new.kinds.keys()):
        was, now = old.kinds.get(token), new.kinds.get(token)
        if now is None:
            difference = Difference("kind-removed", True, replacement=_replacement(old.kinds[token], new))
        elif was is None:
            difference = Difference("kind-added", False)
        elif was.namespaced != now.namespaced:
            difference = Difference("scope-changed", True, old=_scope(was), new=_scope(now))
        else:
            continue
        yield Change(difference, (Reach(token),))


def _scope(kind: Kind) -> str:
    return "Namespaced" if kind.namespaced else "Cluster"


def _replacement(kind: Kind, new: Package) -> Token | str | None:
    """Another version of the kind, or else the kind that succeeds it, or else the model's advice."""
    token = kind.token
    # On a downgrade a kind is missing because it is yet to come, and what succeeds it later is of no use.
    removed = kind.lifespan.removed
    retired = removed and new.releases and release_key(removed) <= release_key(new.releases[-1])
    advice = kind.replacement if retired else None
    api_version, _, successor = (advice or "").partition(" ")
    names_a_kind = "/" in api_version
    for group, name in (
        (token.group, token.name),
        *((alias.group, alias.name) for alias in kind.aliases),
        (token.group, _RENAMED.get(token.name) if retired else None),
        (api_version.partition("/")[0], successor),
    ):
        if versions := [other for other in new.kinds if (other.group, other.name) == (group, name)]:
            return max(versions, key=lambda other: (other.maturity, other))
    return None if names_a_kind else advice


def _roots(old: Package, new: Package) -> Iterator[tuple[Token, Visit]]:
    have_list_meta = LIST_META in old.types and LIST_META in new.types
    for token in sorted(old.kinds.keys() & new.kinds.keys()):
        was, now = old.kinds[token], new.kinds[token]
        yield token, Visit(Pair(Ref(was.type), Ref(now.type)), "", read_only=False)
        if have_list_meta and was.has_list and now.has_list:
            list_meta = Pair(Ref(LIST_META), Ref(LIST_META))
            yield token.named(f"{token.name}List"), Visit(list_meta, ".metadata", read_only=True)


def _field_changes(old: Package, new: Package, builtin: Package) -> list[Change]:
    roots = list(_roots(old, new))
    pairs = Pairs(old, new, builtin, (visit.pair for _, visit in roots))
    paths: dict[tuple[Ref, Difference], dict[Token, list[str]]] = {}
    settable = set()
    for kind, start in roots:
        for visit in pairs.visits(start):
            comparison = pairs.comparisons[visit.pair]
            for difference in comparison.differences:
                key = visit.pair.new, difference
                path = (visit.path + difference.field).removeprefix(".")
                paths.setdefault(key, {}).setdefault(kind, []).append(path)
                if not visit.read_only and not comparison.is_status(difference.field):
                    settable.add(key)

    changes = []
    for (owner, difference), by_kind in paths.items():
        breaking = difference.breaking and (owner, difference) in settable
        reaches = (Reach(kind, tuple(dict.fromkeys(found))) for kind, found in by_kind.items())
        named = owner.token if new.releases or owner.token in builtin.types else None
        changes.append(Change(replace(difference, breaking=breaking), tuple(sorted(reaches, key=_nearest)), named))
    return sorted(changes, key=_place)


def _nearest(reach: Reach) -> tuple[int, bool, Token]:
    """Pod before Deployment: a short report shows only the first few."""
    return reach.paths[0].count("."), reach.kind.group != CORE_GROUP, reach.kind


def _place(change: Change) -> tuple[Token, str]:
    first = change.kinds[0]
    return (change.type, change.difference.field) if change.type else (first.kind, first.paths[0])
