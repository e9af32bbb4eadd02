"""The language-neutral model of an API. Sources build it; emitters read it."""

from .package import Kind, NamedEnum, ObjectType, Package, PastForm, Property, Resource, Role, Source
from .releases import Lifespan, release_key
from .shapes import Limits, ListOf, MapOf, OneOf, Ref, Scalar, ScalarType, Shape, map_refs, refs_in
from .tokens import Token

__all__ = [
    "Kind",
    "Lifespan",
    "Limits",
    "ListOf",
    "MapOf",
    "NamedEnum",
    "ObjectType",
    "OneOf",
    "Package",
    "PastForm",
    "Property",
    "Ref",
    "Resource",
    "Role",
    "Scalar",
    "ScalarType",
    "Shape",
    "Source",
    "Token",
    "map_refs",
    "refs_in",
    "release_key",
]
