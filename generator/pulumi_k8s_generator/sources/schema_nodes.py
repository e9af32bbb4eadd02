"""From an OpenAPI schema node to a Shape. The OpenAPI reader and the CRD reader differ only in how they name types."""

from __future__ import annotations

from abc import ABC, abstractmethod

from ..model import Limits, ListOf, MapOf, ObjectType, Property, Scalar, ScalarType, Shape, Token
from ..model.node import Node
from ..model.shapes import LIMIT_KEYWORDS

ANY = Scalar("any")
_SCALARS: dict[str, ScalarType] = {"string": "string", "integer": "integer", "number": "number", "boolean": "boolean"}
_TYPES = (*_SCALARS, "array", "object")


class SchemaReader(ABC):
    """Every `name` is the token that an object type found at that node would get."""

    @abstractmethod
    def reference(self, ref: Node) -> Shape:
        """The shape that a `$ref` stands for."""

    @abstractmethod
    def inline_object(self, node: Node, name: Token) -> Shape:
        """The shape of a node that lists properties in place. `object_type` reads them."""

    def object_type(self, node: Node, name: Token) -> ObjectType:
        required = {entry.text() for entry in node["required"].items()}
        properties = tuple(
            Property(
                key,
                self.shape(child, name.named(name.name + key[:1].upper() + key[1:])),
                child["description"].text(),
                key in required,
            )
            for key, child in sorted(node["properties"].entries(), key=lambda entry: entry[0])
        )
        is_open = node["x-kubernetes-preserve-unknown-fields"].flag() or _takes_other_keys(node)
        return ObjectType(name, properties, node["description"].text(), is_open, _limits(node))

    def shape(self, node: Node, name: Token) -> Shape:
        if ref := ref_of(node):
            return self.reference(ref)
        if _is_int_or_string(node):
            return Scalar("int-or-string", limits=_limits(node))
        type_ = _type_of(node)
        if type_ in _SCALARS:
            enum = tuple(dict.fromkeys(value.scalar() for value in node["enum"].items() if value))
            return Scalar(_SCALARS[type_], node["format"].text() or None, enum, limits=_limits(node))
        if type_ == "array":
            keys = tuple(key.text() for key in node["x-kubernetes-list-map-keys"].items())
            return ListOf(self.shape(node["items"], name), keys, _limits(node))
        if node["properties"].entries():
            return self.inline_object(node, name)
        if type_ == "object":
            values = node["additionalProperties"]
            return MapOf(ANY if isinstance(values.value, bool) else self.shape(values, name), _limits(node))
        return ANY


def ref_of(node: Node) -> Node:
    """The node's `$ref`, if any. OpenAPI 3.0 ignores a `$ref`'s siblings, so servers wrap it in `allOf`."""
    if not node["$ref"] and len(node["allOf"].items()) == 1:
        return node["allOf"].at(0)["$ref"]
    return node["$ref"]


def _type_of(node: Node) -> str:
    """Empty when the node names no type, or several. JSON Schema writes an optional field as `[T, "null"]`."""
    entries = node["type"].items() if isinstance(node["type"].value, list) else [node["type"]]
    entries = [entry for entry in entries if entry.text() not in ("", "null")]
    for entry in entries:
        if entry.text() not in _TYPES:
            raise entry.error(f"unknown type {entry.text()!r}; the known ones are {', '.join(_TYPES)}")
    return entries[0].text() if len(entries) == 1 else ""


def _is_int_or_string(node: Node) -> bool:
    if node["x-kubernetes-int-or-string"].flag() or node["format"].text() == "int-or-string":
        return True
    members = node["oneOf"].items() or node["anyOf"].items()
    return not node["type"] and {_type_of(member) for member in members} == {"integer", "string"}


def _takes_other_keys(node: Node) -> bool:
    return node["additionalProperties"].value not in (None, False)


def _limits(node: Node) -> Limits:
    return tuple(
        (keyword, node[keyword].text() if keyword == "pattern" else node[keyword].number())
        for keyword in LIMIT_KEYWORDS
        if node[keyword]
    )
