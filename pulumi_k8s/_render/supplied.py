"""The `outputs` that a user supplies in place of a deployment's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._tables import ObjectType, Shape
from .errors import RenderError
from .objects import spec_of
from .unknowns import Source
from .values import leaves, merge, opened, reveal


class Supplied:
    """Keyed by a resource's name, by `Kind/name`, or by a function's token."""

    def __init__(self, outputs: Mapping[str, Mapping[str, Any]] | None) -> None:
        self._outputs: dict[str, Any] = reveal(outputs or {})
        self._used: set[str] = set()
        for key, fields in self._outputs.items():
            if not isinstance(fields, dict):
                raise RenderError(f"outputs[{key!r}] must be a mapping of fields")
            for _, leaf, _ in leaves(fields):
                if not isinstance(leaf, str | int | float | None):
                    raise RenderError(f"outputs[{key!r}] holds a {type(leaf).__name__}; it takes only JSON data")

    def of_function(self, token: str) -> dict[str, Any] | None:
        self._used.add(token)
        return self._outputs.get(token)

    def complete(self, token: str, name: str, state: dict[str, Any]) -> dict[str, Any]:
        spec = spec_of(token) if token.startswith("kubernetes:") else None
        for key in (name, key_of(token, name)):
            if key in self._outputs:
                self._used.add(key)
                given = self._outputs[key]
                if token == "pulumi:pulumi:StackReference":
                    given = {"outputs": given}
                state = _laid_over(state, _in_wire_names(given, spec.outputs) if spec else given)
        return state

    def unused(self) -> list[str]:
        return [key for key in self._outputs if key not in self._used]


def key_of(token: str, name: str) -> str:
    return f"{token.rpartition(':')[2]}/{name}"


def remedy(key: str) -> str:
    return f"Supply it under {key!r} in `outputs` (--outputs FILE on the command line)."


def _laid_over(state: Any, given: Any) -> Any:
    """Lists of equal length are merged item by item, so that a port can be given just its nodePort."""
    old = opened(state)
    if isinstance(old, dict) and isinstance(given, dict):
        return old | {key: _laid_over(old.get(key), item) for key, item in given.items()}
    if isinstance(old, list) and isinstance(given, list) and len(old) == len(given):
        return list(map(_laid_over, old, given))
    if isinstance(unknown := reveal(state), Source) and isinstance(given, dict):
        given = _laid_over(dict(unknown.known), given)
    return merge(state, given)


def _in_wire_names(fields: dict[str, Any], type_: ObjectType) -> dict[str, Any]:
    known = type_.by_any_spelling
    return {
        known[key].sent if key in known else key: _translated(value, known[key].shape) if key in known else value
        for key, value in fields.items()
    }


def _translated(value: Any, shape: Shape) -> Any:
    if shape.kind == "object" and isinstance(value, dict):
        return _in_wire_names(value, shape.type)
    if shape.kind == "list" and isinstance(value, list):
        return [_translated(item, shape.item) for item in value]
    if shape.kind == "map" and isinstance(value, dict):
        return {key: _translated(item, shape.item) for key, item in value.items()}
    return value
