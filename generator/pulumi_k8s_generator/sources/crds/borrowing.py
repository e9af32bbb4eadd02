"""The SDK's types that a generated package may use, instead of having a copy."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...errors import GeneratorError
from ...model import Package, Property, Token, refs_in


def given_fields(sdk: Package, kinds: Iterable[Token]) -> Iterator[tuple[Property, Token]]:
    """Each field that holds a type, with that type, in all that a program gives for these kinds: so in no status."""
    seen = set()
    waiting = [prop for token in kinds for prop in sdk.types[sdk.kinds[token].type].properties]
    while waiting:
        prop = waiting.pop()
        if prop.name == "status":
            continue
        for ref in refs_in(prop.shape):
            yield prop, ref.token
            if ref.token not in seen:
                seen.add(ref.token)
                waiting += sdk.types[ref.token].properties


def borrowable_types(sdk: Package) -> set[Token]:
    """Those that the SDK has as Args and as outputs, each plain and for a Patch.

    Not JSONPatch: a borrowed type has only its name to tell whether it is a Patch type.
    """
    given = {token for _, token in given_fields(sdk, sdk.kinds)}
    return {token for token in given if token not in sdk.kinds and not token.name.endswith("Patch")}


def refuse_unknown_loans(package: Package, sdk: Package, source: str) -> None:
    """For a schema.json, which may refer to any type of the SDK by name."""
    known = borrowable_types(sdk)
    for token, type_ in package.types.items():
        for prop in type_.properties:
            for ref in refs_in(prop.shape):
                if ref.builtin and ref.token not in known:
                    raise GeneratorError(f"{source}: {token}.{prop.name}: pulumi_k8s has no input type {ref.token}")
