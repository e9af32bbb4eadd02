"""Finds the documents that the provider skips without a word: those with no apiVersion or no kind."""

from __future__ import annotations

import re

from .nodes import documents_in


def skipped_lines(text: str, decoded: int) -> list[int]:
    """Where they begin. `decoded` is how many objects the provider gave; parsing is slow, and rarely needed."""
    parts = re.split(r"^---(?=\s|$)", text, flags=re.MULTILINE)
    if sum(bool(re.search(r"^[ \t]*[^#\s]", part, flags=re.MULTILINE)) for part in parts) <= decoded:
        return []
    lines = []
    for document in documents_in(text):
        if document.id == "mapping" and document.value:
            keys = [key.value for key, value in document.value if value.value]
            if "<<" not in keys and not ("apiVersion" in keys and "kind" in keys):
                lines.append(document.start_mark.line + 1)
    return lines
