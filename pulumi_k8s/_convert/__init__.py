"""Turns manifests into a Python program. Imports nothing from Pulumi."""

from .imports import PackageError, load_package
from .program import Conversion, convert

__all__ = ["Conversion", "PackageError", "convert", "load_package"]
