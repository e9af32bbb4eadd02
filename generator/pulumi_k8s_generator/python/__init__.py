"""Emits a Python package from the model. Pure: a model in, a mapping of path to text out."""

from .layout import emit_package

__all__ = ["emit_package"]
