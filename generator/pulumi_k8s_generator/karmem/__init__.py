"""Karmem schemas for kinds. docs/karmem.md has the conventions."""

from .idl import export
from .selection import find_kind

__all__ = ["export", "find_kind"]
