"""What `validate` prints."""

from __future__ import annotations

import json
import sys
from collections import Counter
from typing import NamedTuple

from ._wording import counted


class Entry(NamedTuple):
    """Its fields are the keys of a finding in the JSON report."""

    file: str
    line: int | None
    column: int | None
    severity: str
    message: str
    kind: str | None = None
    name: str | None = None
    path: str | None = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}:{self.column}"
        subject = " ".join(filter(None, (self.kind, self.name and json.dumps(self.name[:80], ensure_ascii=False))))
        return ": ".join(filter(None, (place, self.severity, subject, self.path, self.message)))


class Report:
    """Text is printed as it is found. JSON is printed at the end, as one object."""

    def __init__(self, *, as_json: bool) -> None:
        self.files = 0
        self.checked = 0
        self.without_schema = Counter[tuple[str, str]]()
        self._counts = Counter[str]()
        self._entries: list[Entry] | None = [] if as_json else None

    @property
    def errors(self) -> int:
        return self._counts["error"]

    def note(self, warning: str) -> None:
        """About the run, not about a file."""
        print(f"warning: {warning}", file=sys.stderr)

    def add(self, entry: Entry) -> None:
        self._counts[entry.severity] += 1
        if self._entries is None:
            _print_line(str(entry))
        else:
            self._entries.append(entry)

    def finish(self) -> None:
        skipped, warnings = sorted(self.without_schema.items()), self._counts["warning"]
        if self._entries is not None:
            report = {
                "findings": [entry._asdict() for entry in self._entries],
                "errors": self.errors,
                "warnings": warnings,
                "files": self.files,
                "checked": self.checked,
                "withoutSchema": [{"apiVersion": version, "kind": kind, "count": n} for (version, kind), n in skipped],
            }
            print(json.dumps(report, indent=2))
            return
        if skipped:
            print(f"No schema for {counted(self.without_schema.total(), 'object')} (--crds adds schemas):")
            for (api_version, kind), count in skipped:
                _print_line(f"  {api_version} {kind}: {count}")
        found = f"{counted(self.errors, 'error')}, {counted(warnings, 'warning')}"
        print(f"Checked {counted(self.checked, 'object')} in {counted(self.files, 'file')}: {found}.")


def _print_line(text: str) -> None:
    """A name from a file cannot break the line, or steer the terminal."""
    print(text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text))
