"""Builds a package of custom kinds, from CRDs and from documents that describe the same kinds in another form."""

from .collector import Collector

__all__ = ["Collector"]
