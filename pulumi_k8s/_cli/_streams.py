"""Standard output and standard error, however the caller has set them up."""

from __future__ import annotations

import io
import os
import sys


def prepare() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed; `print` would send warnings into the result
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    original = sys.__stdout__
    if original and original is sys.stdout and isinstance(original.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, Python drops the rest of a write that a full disk cuts short, and says nothing.
        sys.stdout = open(original.fileno(), "w", buffering=1, closefd=False)  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        # YAML, JSON and Python are UTF-8 whatever the locale. A file's name keeps its bytes.
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


def discard(*streams: int) -> None:
    """What could not be written would fail again when Python exits."""
    for stream in streams:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
