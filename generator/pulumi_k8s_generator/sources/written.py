"""Shorthand for the resources that no OpenAPI document describes, and that we therefore write out."""

from __future__ import annotations

from ..model import MapOf, OneOf, Property, Scalar

STRING = Scalar("string")
BOOLEAN = Scalar("boolean")
INTEGER = Scalar("integer")
NUMBER = Scalar("number")
FREE_MAP = MapOf(Scalar("any"))
FILE = OneOf((Scalar("asset"), Scalar("archive")))


def by_name(*properties: Property) -> tuple[Property, ...]:
    return tuple(sorted(properties, key=lambda prop: prop.name))
