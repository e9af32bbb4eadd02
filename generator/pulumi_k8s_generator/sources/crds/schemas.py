"""Reads a CRD's schemas as the API server applies them, and keeps one type for each distinct shape.

A rule that we cannot apply exactly is left to the server, so that nothing it accepts is refused here.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...model import ListOf, ObjectType, OneOf, Property, Ref, Scalar, Shape, Token
from ...model.node import Node
from ...model.tokens import OBJECT_META
from ..schema_nodes import ANY, SchemaReader
from .definitions import ServedVersion

_PRESERVE = "x-kubernetes-preserve-unknown-fields"
_EMBEDDED = "x-kubernetes-embedded-resource"
_METADATA = Property(
    "metadata", Ref(OBJECT_META, builtin=True), "The object's name, namespace, labels and annotations."
)
_IDENTITY = {"apiVersion": "The group and version of the object's schema.", "kind": "The kind of the object."}


class CrdSchemas(SchemaReader):
    """Reads the kinds of one group and version. Nested types get numbers for names; `names` replaces them."""

    def __init__(self) -> None:
        self.nested: dict[Token, ObjectType] = {}
        self._tokens: dict[object, Token] = {}
        self._keeps_unknown_fields = self._hides_defaults = False

    def kind_type(self, version: ServedVersion) -> ObjectType:
        token, schema = version.token, _with_all_of(version.schema)
        if schema["type"].text() not in ("", "object"):
            raise schema["type"].error("the top of a schema must be an object")
        if nameless := schema["properties"][""]:  # Pulumi would send it under its Python name
            raise nameless.error("a field beside spec needs a name")
        self._keeps_unknown_fields = version.keeps_unknown_fields or not schema
        self._hides_defaults = version.hides_defaults
        type_ = self.object_type(_without_identity(schema), token)
        constants = {"apiVersion": token.api_version, "kind": token.name}
        identity = [Property(name, Scalar("string"), text, const=constants[name]) for name, text in _IDENTITY.items()]
        # A program never sends the status.
        properties = [replace(prop, required=False) if prop.name == "status" else prop for prop in type_.properties]
        if type_.open:
            missing = {"spec", "status"} - {prop.name for prop in properties}
            properties += [Property(name, ANY, f"The {name}, which the CRD does not describe.") for name in missing]
        description = "\n\n".join(filter(None, (version.deprecation, type_.description)))
        return replace(type_, properties=_sorted(*properties, *identity, _METADATA), description=description, limits=())

    def reference(self, ref: Node) -> Shape:
        raise ref.error("a CRD's schema cannot use $ref; write the schema in place")

    def shape(self, node: Node, name: Token) -> Shape:
        if not node.entries():
            return ANY
        node = _with_all_of(node)
        schema: Any = node.value
        if schema.get("type") == "object" and (schema.get(_EMBEDDED) or self._keeps_nothing(schema)):
            return self.inline_object(node, name)
        if isinstance(schema.get("items"), list):  # a tuple, which only v1beta1 took
            node = node.replaced(schema | {"items": None})
        elif schema.get(_PRESERVE) and isinstance(schema.get("items"), dict):  # the server passes it down
            node = node.replaced(schema | {"items": schema["items"] | {_PRESERVE: True}})
        shape = super().shape(node, name)
        if isinstance(shape, Scalar) and shape.type == "int-or-string":
            enum = tuple(value.scalar() for value in node["enum"].items() if value)
            return replace(shape, format="int64", enum=enum)  # in built-in kinds it has 32 bits
        if isinstance(shape, ListOf) and (node["items"]["nullable"].flag() or node["items"]["default"]):
            return replace(shape, null_items=True)
        if isinstance(shape, Ref) and not schema.get("type") and not self._keeps_unknown_fields:
            return OneOf((shape, ANY))
        return shape

    def inline_object(self, node: Node, name: Token) -> Shape:
        if node[_EMBEDDED].flag():
            type_ = self.object_type(_without_identity(node), name)
            identity = (
                Property(key, Scalar("string"), text, required=not node["properties"][key]["default"])
                for key, text in _IDENTITY.items()
            )
            type_ = replace(type_, properties=_sorted(*type_.properties, *identity, _METADATA))
        else:
            type_ = self.object_type(node, name)
        # An object's own description belongs to the field that holds it, and so does not tell shapes apart.
        token = self._tokens.setdefault(
            (type_.properties, type_.open, type_.limits), name.named(str(len(self._tokens)))
        )
        known = self.nested.setdefault(token, type_)
        if known.description != type_.description:
            self.nested[token] = replace(known, description="")
        return Ref(token)

    def object_type(self, node: Node, name: Token) -> ObjectType:
        type_ = super().object_type(node, name.named(""))
        fields = node["properties"]
        properties = tuple(
            replace(prop, required=False) if prop.required and self._may_be_left_out(fields[prop.name]) else prop
            for prop in type_.properties
        )
        limits = type_.limits
        if limits and any(self._has_default(field) for _, field in fields.entries()):  # the server counts defaults too
            limits = tuple(limit for limit in limits if limit[0] != "minProperties")
        is_open = type_.open or self._keeps_unknown_fields
        return replace(type_, token=name, properties=properties, open=is_open, limits=limits)

    def _keeps_nothing(self, schema: dict[str, Any]) -> bool:
        """The server drops all that is inside a bare `type: object`."""
        says_more = schema.get("properties") or schema.get(_PRESERVE) or "additionalProperties" in schema
        return not (says_more or self._keeps_unknown_fields)

    def _has_default(self, field: Node) -> bool:
        return self._hides_defaults or bool(field["default"])

    def _may_be_left_out(self, field: Node) -> bool:
        return self._has_default(field) or field["nullable"].flag()


def _with_all_of(node: Node) -> Node:
    """Every member of `allOf` holds, so its keywords can stand where the node itself is silent."""
    for member in node["allOf"].items():
        member = _with_all_of(member)
        merged = {key: value.value for key, value in (*member.entries(), *node.entries())}
        for bound in ("Minimum", "Maximum"):  # a bound and its flag must come from the same schema
            merged[f"exclusive{bound}"] = (node if node[bound.lower()] else member)[f"exclusive{bound}"].value
        merged["required"] = [entry.value for holder in (node, member) for entry in holder["required"].items()]
        fields = (*member["properties"].entries(), *node["properties"].entries())
        node = node.replaced(merged | {"properties": {key: field.value for key, field in fields}})
    return node


def _without_identity(node: Node) -> Node:
    """Whatever a schema says of apiVersion, kind and metadata, the server reads them in its own way."""
    fields = {key: field.value for key, field in node["properties"].entries() if key not in (*_IDENTITY, "metadata")}
    return node.replaced({key: value.value for key, value in node.entries()} | {"properties": fields})


def _sorted(*properties: Property) -> tuple[Property, ...]:
    return tuple(sorted(properties, key=lambda prop: prop.name))
