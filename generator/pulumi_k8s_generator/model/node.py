"""A value in a JSON document that knows where it is, so that a wrong type is reported with its place."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, TypeVar

from ..errors import GeneratorError

_T = TypeVar("_T")

Locator = Callable[[tuple[str | int, ...]], str]
"""Can stand for the name of a document: it gives `file:line:column` for a path in it."""


class Node:
    """A missing value is a false Node; reading it gives an empty result."""

    __slots__ = ("_key", "_parent", "_value")

    def __init__(self, value: object, key: str | int | Locator, parent: Node | None = None) -> None:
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

    def replaced(self, value: object) -> Node:
        """Another value at the same place."""
        return Node(value, self._key, self._parent)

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

    def place(self) -> str:
        node = self
        keys: list[Any] = []
        while node._parent is not None:
            keys.insert(0, node._key)
            node = node._parent
        path = "".join(f".{key}" if str(key).isidentifier() else f"[{json.dumps(key)}]" for key in keys)
        source = node._key(tuple(keys)) if callable(node._key) else str(node._key)
        return ": ".join(filter(None, (source, path.lstrip("."))))

    def error(self, cause: str) -> GeneratorError:
        return GeneratorError(": ".join(filter(None, (self.place(), cause))))

    def _mapping(self) -> dict[str, Any]:
        return self._typed(dict, "an object") or {}

    def _list(self) -> list[Any]:
        return self._typed(list, "a list") or []

    def _typed(self, expected: type[_T], what: str) -> _T | None:
        if self._value is None or isinstance(self._value, expected):
            return self._value
        raise self.error(f"{what} is needed")
