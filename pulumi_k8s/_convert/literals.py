"""Strings and numbers as Python source. All of a manifest's text enters the program through here."""

from __future__ import annotations

import re

LINE_LENGTH = 88
"""The default of ruff and black."""

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_NOT_PLAIN_ASCII = re.compile(r"[^ -\[\]-~]")
_SHORT_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def constant(value: float | None) -> str:
    """A number, a boolean or None."""
    return repr(value).replace("e+", "e")


def one_line(text: str) -> str:
    quote = "'" if text.count('"') > text.count("'") else '"'
    return quote + _escaped(text).replace(quote, "\\" + quote) + quote


def triple_quoted(text: str) -> str | None:
    """None where the quotes would clash, or where an editor that trims lines would change the value."""
    lines = text.split("\n")
    if '"""' in text or text.endswith('"') or any(line.endswith((" ", "\r")) for line in lines):
        return None
    return '"""\\\n' + "\n".join(map(_escaped, lines)) + '"""'


def split_lines(text: str) -> list[str]:
    """Each with its line feed. `str.splitlines` also splits at characters that are not line ends in a manifest."""
    return _LINE.findall(text)


def most_width(code: str) -> int:
    """Formatters count columns, by Unicode tables of their own. No character has more columns than bytes."""
    return len(code.encode())


def least_width(text: str) -> int:
    """The fewest columns that the text can take as one literal. Any character outside ASCII may have none."""
    return len(_escaped(text).encode("ascii", "ignore")) + 2


def _escaped(text: str) -> str:
    return _NOT_PLAIN_ASCII.sub(lambda match: _escape(match[0]), text)


def _escape(character: str) -> str:
    """What cannot be seen is spelt out, so that the program means what it appears to."""
    if character in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[character]
    return character if character.isprintable() else ascii(character)[1:-1]
