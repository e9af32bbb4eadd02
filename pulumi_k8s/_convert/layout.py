"""Python expressions, printed as `ruff format` leaves them.

Brackets stay on one line only where they surely fit. All others get a trailing comma, which formatters respect, so
there is no need to predict how they would break a line.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from .literals import LINE_LENGTH, least_width, most_width, one_line, split_lines, triple_quoted

_INDENT = "    "


class Text(NamedTuple):
    """A string, whose spelling depends on the room that is left for it."""

    value: str


class Brackets(NamedTuple):
    opening: str
    items: Sequence[Item]
    closing: str
    always_split: bool = False


Expression: TypeAlias = str | Text | Brackets
"""A plain `str` is code, and so never text from a manifest."""

Item: TypeAlias = tuple[str, Expression]
"""What stands before the value (`name=`, `"key": `, `**` or nothing), and the value."""


def call(function: str, items: Sequence[Item], *, always_split: bool = False) -> Brackets:
    return Brackets(f"{function}(", items, ")", always_split)


def list_of(values: Iterable[Expression]) -> Brackets:
    return Brackets("[", [("", value) for value in values], "]")


def dict_of(items: Sequence[Item]) -> Brackets:
    return Brackets("{", items, "}")


def entry(key: str, value: Expression) -> Item:
    return f"{one_line(key)}: ", value


def keyword(name: str, value: Expression) -> Item:
    return f"{name}=", value


def statement(prefix: str, expression: Expression) -> str:
    return "\n".join(_lines("", prefix, expression, ""))


def _lines(indent: str, prefix: str, expression: Expression, suffix: str) -> Iterable[str]:
    start = indent + prefix
    flat = _flat(expression, LINE_LENGTH - most_width(start + suffix))
    if flat is not None:
        yield start + flat + suffix
    elif isinstance(expression, Text):
        yield start + _long_text(expression.value, indent) + suffix
    elif isinstance(expression, str):
        yield start + expression + suffix
    elif not expression.items:
        yield start + expression.opening + expression.closing + suffix
    else:
        yield start + expression.opening
        for item in expression.items:
            yield from _lines(indent + _INDENT, *item, ",")
        yield indent + expression.closing + suffix


def _flat(expression: Expression, room: int) -> str | None:
    """The expression on one line, if it fits and reads well there."""
    if isinstance(expression, Text):
        if len(expression.value) > room or len(split_lines(expression.value.strip("\n"))) > 1:
            return None
        text = one_line(expression.value)
    elif isinstance(expression, str):
        text = expression
    else:
        if expression.always_split:
            return None
        text = expression.opening
        for index, (prefix, value) in enumerate(expression.items):
            text += (", " if index else "") + prefix
            if len(text) > room or (flat := _flat(value, room - len(text))) is None:
                return None
            text += flat
        text += expression.closing
    return text if most_width(text) <= room else None


def _long_text(value: str, indent: str) -> str:
    lines = split_lines(value)
    if len(lines) < 2:
        return one_line(value)
    if block := triple_quoted(value):
        return block
    if len(f"{indent}(),") + least_width(value) <= LINE_LENGTH:  # a formatter might join the parts again
        return one_line(value)
    return "\n".join(["(", *(indent + _INDENT + one_line(line) for line in lines), f"{indent})"])
