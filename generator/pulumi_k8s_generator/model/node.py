"""A value in a JSON document that knows where it is, so that a wrong type is reported with its place."""

from __future__ import annotations

import json
from typing import Any, TypeVar

from ..errors import GeneratorError

_T = TypeVar("_T")


class Node:
    """A missing value is a false Node; reading it gives an empty result."""

    __slots__ = ("_key", "_parent", "_value")

    def __init__(self, value: object, key: str | int, parent: Node | None = None) -> None:
        self._value = value
        self._key = key
        self._parent = parent

    def __bool__(self) -> bool:
        return self._value is not None

    def __getitem__(self, key: str) -> Node:
        return Node(self._mapping().get(key), key, self)

    @property
    def value(self) -> object:
        """The value as it is, for a keyword that may have several types."""
        return self._value

    def at(self, index: int) -> Node:
        values = self._list()
        return Node(values[index] if index < len(values) else None, index, self)

    def entries(self) -> list[tuple[str, Node]]:
        return [(key, Node(value, key, self)) for key, value in self._mapping().items()]

    def items(self) -> list[Node]:
        return [Node(value, index, self) for index, value in enumerate(self._list())]

    def text(self) -> str:
        return self._typed(str, "a string") or ""

    def flag(self) -> bool:
        return self._typed(bool, "true or false") or False

    def number(self) -> float:
        if not isinstance(self._value, int | float):
            raise self.error("a number is needed")
        return self._value

    def scalar(self) -> str | float:
        return self._value if isinstance(self._value, str) else self.number()

    def error(self, cause: str) -> GeneratorError:
        node, path = self, ""
        while node._parent is not None:
            key = node._key
            path = (f".{key}" if isinstance(key, str) and key.isidentifier() else f"[{json.dumps(key)}]") + path
            node = node._parent
        return GeneratorError(": ".join(filter(None, (str(node._key), path.lstrip("."), cause))))

    def _mapping(self) -> dict[str, Any]:
        return self._typed(dict, "an object") or {}

    def _list(self) -> list[Any]:
        return self._typed(list, "a list") or []

    def _typed(self, expected: type[_T], what: str) -> _T | None:
        if self._value is None or isinstance(self._value, expected):
            return self._value
        raise self.error(f"{what} is needed")
