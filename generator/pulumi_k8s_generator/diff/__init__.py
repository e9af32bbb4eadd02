"""What changes in an API between two packages. docs/diff.md has the rules."""

from .changes import Change, Reach
from .compare import compare
from .overlap import comparable_part
from .report import FORMATS, Report

__all__ = ["FORMATS", "Change", "Reach", "Report", "comparable_part", "compare"]
