"""The tables that some kinds reach, with every cycle cut."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..errors import GeneratorError
from ..model import Package, Ref, Scalar, Shape, map_refs, refs_in, release_key
from .history import BOOL, JSON, TIMELESS, History, Role, Slot

Tables = dict[Ref, list[Slot]]


def tables_at(roots: Iterable[Ref], builtin: Package, crds: Package, release: str) -> Tables:
    """Here every type of `builtin` is a built-in Ref. The result may hold tables that only later releases reach."""
    tables = _tables_of_all_releases(roots, builtin, crds)
    _cut_cycles(tables)
    newest = release_key(release)
    return {ref: list(_with_flags(slot for slot in slots if _age(slot) <= newest)) for ref, slots in tables.items()}


def _with_flags(slots: Iterable[Slot]) -> Iterator[Slot]:
    """Required fields get a flag too: one may become optional, and older writers must already have set it."""
    for slot in slots:
        yield slot
        if slot.role is Role.VALUE and _zero_is_a_value(slot.shape):
            yield Slot(slot.field, BOOL, slot.since, Role.PRESENCE)


def _zero_is_a_value(shape: Shape) -> bool:
    if isinstance(shape, Scalar):
        return shape.type in ("integer", "number", "boolean", "int-or-string")
    return isinstance(shape, Ref)


def _age(slot: Slot) -> tuple[int, ...]:
    return () if slot.since == TIMELESS else release_key(slot.since)


def _tables_of_all_releases(roots: Iterable[Ref], builtin: Package, crds: Package) -> Tables:
    of_builtin, of_crds = History(builtin), History(replace(crds, releases=()))
    tables: Tables = {}
    pending = list(roots)
    while pending:
        owner = pending.pop()
        if owner in tables:
            continue
        if not owner.builtin:
            tables[owner] = of_crds.slots(owner.token)
        elif owner.token in builtin.types:
            tables[owner] = [_pointing_to_builtins(slot) for slot in of_builtin.slots(owner.token)]
        else:
            raise GeneratorError(f"{owner.token} is not one of Kubernetes' own types")
        pending += (ref for slot in tables[owner] for ref in refs_in(slot.shape))
    return tables


def _pointing_to_builtins(slot: Slot) -> Slot:
    return replace(slot, shape=map_refs(slot.shape, lambda ref: Ref(ref.token, builtin=True)))


def _cut_cycles(tables: Tables) -> None:
    """The slot that closes a cycle holds JSON.

    Slots are taken oldest first, so a new release never cuts an old one, and in an order that owes nothing to the
    kinds asked for.
    """
    links = [
        (owner, index, target)
        for owner, slots in tables.items()
        for index, slot in enumerate(slots)
        for target in refs_in(slot.shape)
    ]
    links.sort(key=lambda link: (_age(tables[link[0]][link[1]]), link[0].token, link[1]))
    kept: dict[Ref, set[Ref]] = {owner: set() for owner in tables}
    for owner, index, target in links:
        if _reaches(kept, target, owner):
            tables[owner][index] = replace(tables[owner][index], shape=JSON)
        else:
            kept[owner].add(target)


def _reaches(links: dict[Ref, set[Ref]], start: Ref, goal: Ref) -> bool:
    seen, pending = {start}, [start]
    while pending and goal not in seen:
        new = links[pending.pop()] - seen
        seen |= new
        pending += new
    return goal in seen
