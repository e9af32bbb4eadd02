"""Changes as text, Markdown or JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..model import Token
from .changes import Change, Detail, What

JSON_FORMAT = 1
_MOST_NAMED = 3

_WORDS: dict[What, str] = {
    "kind-added": "added",
    "kind-removed": "removed",
    "scope-changed": "scope changed from {old} to {new}",
    "field-added": "added, {new}",
    "required-field-added": "added and required, {new}",
    "field-removed": "removed",
    "now-required": "now required",
    "now-optional": "no longer required",
    "type-changed": "type changed from {old} to {new}",
    "enum-added": "now accepts only {new}",
    "enum-removed": "no longer limited to {old}",
    "enum-values-added": "also accepts {new}",
    "enum-values-removed": "no longer accepts {old}",
    "limit-changed": "{limit} changed from {old} to {new}",
    "unknown-fields-kept": "now keeps unknown fields",
    "unknown-fields-refused": "no longer keeps unknown fields",
}

Quote = Callable[[str], str]
"""Makes a name or value from the input safe to show."""


@dataclass(frozen=True)
class Report:
    old: str
    new: str
    """What was compared, such as `Kubernetes 1.36` or a path."""
    changes: Sequence[Change]

    @property
    def breaking(self) -> list[Change]:
        return [change for change in self.changes if change.difference.breaking]

    @property
    def others(self) -> list[Change]:
        return [change for change in self.changes if not change.difference.breaking]


def as_text(report: Report) -> str:
    return _as_lines(report, _printable, title="", heading="{}:", bullet="  ")


def as_markdown(report: Report) -> str:
    return _as_lines(report, _code_span, title="# ", heading="## {}\n", bullet="- ")


def as_json(report: Report) -> str:
    document = {
        "format": JSON_FORMAT,
        "old": report.old,
        "new": report.new,
        "breaking": len(report.breaking),
        "changes": [_json_change(change) for change in report.changes],
    }
    return json.dumps(document, indent=2) + "\n"


FORMATS = {"text": as_text, "markdown": as_markdown, "json": as_json}


def _as_lines(report: Report, quote: Quote, *, title: str, heading: str, bullet: str) -> str:
    counts = f"{len(report.breaking)} breaking, {len(report.others)} other" if report.changes else "no changes"
    lines = [f"{title}From {quote(report.old)} to {quote(report.new)}: {counts}"]
    for name, changes in (("Breaking changes", report.breaking), ("Other changes", report.others)):
        if changes:
            lines += ["", heading.format(name), *(bullet + _line(change, quote) for change in changes)]
    return "\n".join(lines) + "\n"


def _line(change: Change, quote: Quote) -> str:
    if change.type:
        subject = _kind(change.type) + change.difference.field
        kinds = list(dict.fromkeys(reach.kind.name for reach in change.kinds))
        only_itself = [reach.kind for reach in change.kinds] == [change.type]
        where = "" if only_itself else f" (in {_few(kinds, quote)})"
    else:
        places = [(reach.kind, path) for reach in change.kinds for path in reach.paths or ("",)]
        first_kind = places[0][0]
        subject = _place(*places[0])
        others = [path if kind == first_kind else _place(kind, path) for kind, path in places[1:]]
        where = f" (also {_few(others, quote)})" if others else ""
    return f"{quote(subject)}: {_message(change, quote)}{where}"


def _message(change: Change, quote: Quote) -> str:
    difference = change.difference

    def shown(detail: Detail) -> str:
        if detail is None:
            return "none"
        if isinstance(detail, tuple):
            return ", ".join(quote(json.dumps(value, ensure_ascii=False)) for value in detail)
        return quote(json.dumps(detail, ensure_ascii=False) if difference.limit else str(detail))

    message = _WORDS[difference.what].format(
        old=shown(difference.old), new=shown(difference.new), limit=difference.limit
    )
    if isinstance(difference.replacement, Token):
        return f"{message}; use {quote(_kind(difference.replacement))}"
    return f"{message}; use {quote(difference.replacement)}" if difference.replacement else message


def _kind(token: Token) -> str:
    return f"{token.api_version} {token.name}"


def _place(kind: Token, path: str) -> str:
    return f"{_kind(kind)} {path}" if path else _kind(kind)


def _few(names: Sequence[str], quote: Quote) -> str:
    shown = names if len(names) <= _MOST_NAMED + 1 else names[:_MOST_NAMED]
    return ", ".join(map(quote, shown)) + (f" and {len(names) - len(shown)} more" if len(shown) < len(names) else "")


def _printable(text: str) -> str:
    """With no line break, terminal escape or change of writing direction."""
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1].replace("\x7f", r"\u007f") for char in text)


def _code_span(text: str) -> str:
    text = _printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    pad = " " if text.startswith("`") or text.endswith("`") else ""
    return f"{fence}{pad}{text}{pad}{fence}"


def _json_change(change: Change) -> dict[str, object]:
    difference, replacement = change.difference, change.difference.replacement
    return {
        "change": difference.what,
        "breaking": difference.breaking,
        "type": _kind(change.type) if change.type else None,
        "field": difference.field.removeprefix(".") or None,
        "limit": difference.limit,
        "old": difference.old,
        "new": difference.new,
        "replacement": _json_kind(replacement) if isinstance(replacement, Token) else None,
        "advice": replacement if isinstance(replacement, str) else None,
        "kinds": [_json_kind(reach.kind) | {"paths": reach.paths} for reach in change.kinds],
        "message": _line(change, _printable),
    }


def _json_kind(token: Token) -> dict[str, object]:
    return {"apiVersion": token.api_version, "kind": token.name}
