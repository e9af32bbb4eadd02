"""Chooses the Python module of each API group."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping

from ...errors import GeneratorError
from ...python.names import module_name


def choose_modules(groups: Collection[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """For `Package.modules`. A group goes by its first label; all that would share a module take one more."""
    if unknown := sorted(chosen.keys() - set(groups)):
        raise GeneratorError(f"no kind is in the group {unknown[0]!r}; the groups are {', '.join(sorted(groups))}")
    labels = {group: 1 for group in groups if group not in chosen}
    while True:
        names = {group: _module(group, count) for group, count in labels.items()} | dict(chosen)
        uses = Counter(names.values())
        clashing = sorted(group for group, name in names.items() if uses[name] > 1)
        if not clashing:
            return {group: name for group, name in sorted(names.items()) if name != _module(group, 1)}
        can_grow = [group for group in clashing if group in labels and labels[group] <= group.count(".")]
        if not can_grow:
            name = names[clashing[0]]
            both = " and ".join(group for group in clashing if names[group] == name)
            raise GeneratorError(f"{both} would share the module {name}; choose another with --module GROUP=NAME")
        for group in can_grow:
            labels[group] += 1


def _module(group: str, labels: int) -> str:
    return module_name("_".join(group.split(".")[:labels]))
