"""Names that Karmem accepts, and that depend neither on the release nor on the kinds asked for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain, count

from ..model import Package, Ref, Token, release_key
from ..model.tokens import CORE_GROUP
from .history import Role, Slot

INT_OR_STRING = "IntOrString"

# The names of wrappers are made of these, so no table may have one.
_OURS = re.compile(rf"(Item|Entry|List|Map)Of.*|String|Bytes|Int32|Int64|Float64|Bool|{INT_OR_STRING}(Viewer)?")
# What Karmem's generators declare in every struct.
_METHODS = ("Reset", "Read", "ReadAsRoot", "Write", "WriteAsRoot", "PacketIdentifier", "KarmemPointer", "KarmemSize")


def pascal_case(text: str) -> str:
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[A-Za-z0-9]+", text))
    return name if name[:1].isalpha() else f"X{name}"


def table_names(builtin: Package, crds: Package) -> dict[Ref, str]:
    """A name goes to the oldest built-in type that wants it, so later releases take none away. CRDs come last."""

    def seniority(token: Token) -> tuple[tuple[int, ...], bool, Token]:
        since = builtin.types[token].lifespan.since
        return release_key(since) if since else (), token.group != CORE_GROUP, token

    kind_of_type = {kind.type: token for token, kind in crds.kinds.items()}
    wishes = {Ref(token, builtin=True): _builtin_name(token) for token in sorted(builtin.types, key=seniority)}
    own = {token: kind_of_type.get(token, token) for token in crds.types}
    best = {(token.group, token.name): token for token in sorted(own.values(), key=lambda token: token.maturity)}
    for token in sorted(own, key=lambda token: (token not in kind_of_type, token)):
        called = own[token]
        version = "" if best[called.group, called.name] == called else pascal_case(called.version)
        wishes[Ref(token)] = pascal_case(called.name) + version

    names, taken = {}, {"PacketIdentifier"}
    for ref, wish in wishes.items():
        free = (name for name in _candidates(ref.token, wish) if taken.isdisjoint(_declared(name)))
        names[ref] = next(name for name in free if not _OURS.fullmatch(name))
        taken.update(_declared(names[ref]))
    return names


def field_names(slots: Sequence[Slot]) -> list[str]:
    """Older slots choose first. Within a release, plain names go before `$ref` and its like, and those before ours."""
    releases = list(dict.fromkeys(slot.since for slot in slots))

    def turn(index: int) -> tuple[int, bool, bool]:
        slot = slots[index]
        return releases.index(slot.since), slot.role is not Role.VALUE, not slot.field.isalnum()

    names: dict[int, str] = {}
    for index in sorted(range(len(slots)), key=turn):
        slot = slots[index]
        if slot.role is Role.VALUE:
            wish = pascal_case(slot.field)
            wish += "Field" if wish in _METHODS else ""
        elif slot.role is Role.PRESENCE:
            wish = f"Has{names[index - 1]}"
        else:
            wish = "UnknownFields" if slot.role is Role.UNKNOWN_FIELDS else "Placeholder"
        names[index] = next(name for name in chain((wish,), _numbered(wish)) if name not in names.values())
    return [names[index] for index in range(len(slots))]


def _builtin_name(token: Token) -> str:
    return pascal_case(token.name) + ("" if token.version in ("", "v1") else pascal_case(token.version))


def _candidates(token: Token, wish: str) -> Iterator[str]:
    with_group = pascal_case(token.group.partition(".")[0]) + wish
    return chain((wish, with_group), _numbered(f"X{with_group}" if _OURS.fullmatch(with_group) else with_group))


def _numbered(name: str) -> Iterator[str]:
    return (f"{name}{number}" for number in count(2))


def _declared(name: str) -> tuple[str, ...]:
    """The names that a struct takes up in generated Go."""
    return name, f"{name}Viewer", f"New{name}", f"New{name}Viewer", f"PacketIdentifier{name}"
