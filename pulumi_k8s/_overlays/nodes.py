"""YAML as a tree of nodes, which keep each value's line and the way it is written."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any


def documents_in(text: str) -> Iterator[Any]:
    """Ends quietly at a syntax error: the provider judges the syntax."""
    import yaml

    try:
        yield from yaml.compose_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError:
        return
