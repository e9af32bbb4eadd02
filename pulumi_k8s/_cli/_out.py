"""The `--out` option."""

from __future__ import annotations

from pathlib import Path

from .errors import UsageError


def out_folder(text: str) -> Path:
    if not text:  # as from a shell variable that is not set
        raise UsageError("--out is empty")
    if text == "-":
        raise UsageError("--out takes a folder, and - is not one")
    return Path(text)
