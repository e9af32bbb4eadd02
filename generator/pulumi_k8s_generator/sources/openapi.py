"""Reads what one Kubernetes release or server publishes: OpenAPI v2, OpenAPI v3, or bare JSON Schema definitions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import unquote

from ..errors import GeneratorError
from ..model import Kind, ListOf, ObjectType, OneOf, Package, Property, Ref, Scalar, Shape, Token
from ..model.node import Node
from ..model.tokens import LIST_META, OBJECT_META
from .schema_nodes import ANY, SchemaReader, ref_of

GVK = "x-kubernetes-group-version-kind"
_REF_PREFIXES = ("#/definitions/", "#/$defs/", "#/components/schemas/")
_METHODS = ("get", "put", "post", "patch", "delete")
_API = "io.k8s.api."  # here, an object without properties is an empty struct; elsewhere it is free JSON
_META = "io.k8s.apimachinery.pkg.apis.meta.v1"
_METADATA_REFS = (f"/{_META}.ObjectMeta", f"/{_META}.ListMeta")

# These Go types write their own JSON, and each dialect describes them in another way, or not at all.
_QUANTITY = "io.k8s.apimachinery.pkg.api.resource.Quantity"
_SCHEMA_UNION = re.compile(r"(io\.k8s\.apiextensions-apiserver\..*\.JSONSchemaProps)Or(Bool|Array|StringArray)")


def read_openapi(documents: Mapping[str, object]) -> Package:
    """The kinds and object types of parsed documents, each under the name that errors should call it.

    Several documents, such as a server's v3 documents for each group, are read as one.
    """
    roots = [Node(document, source) for source, document in documents.items()]
    try:
        return _Reader(roots).package(served_scopes(documents))
    except RecursionError:
        raise GeneratorError(f"{', '.join(documents)}: the schemas are nested too deeply") from None


def served_scopes(documents: Mapping[str, object]) -> dict[Token, bool]:
    """Whether each kind that has a URL in the documents is namespaced."""
    scopes: dict[Token, bool] = {}
    for source, document in documents.items():
        for path, _, marker in marked_operations(Node(document, source)):
            token = _marked_token(marker)
            scopes[token] = scopes.get(token, False) or "/namespaces/{namespace}/" in path
    return scopes


def marked_operations(root: Node) -> Iterator[tuple[str, str, Node]]:
    """The path, the method and the group-version-kind marker of each operation on a kind."""
    for path, item in root["paths"].entries():
        yield from ((path, method, item[method][GVK]) for method in _METHODS if item[method][GVK])


def definitions(root: Node) -> list[tuple[str, Node]]:
    for holder in (root["definitions"], root["$defs"], root["components"]["schemas"]):
        if holder:
            return holder.entries()
    if root["openapi"]:  # a server's v3 documents for `/version` and the like
        return []
    raise root.error("not an OpenAPI document: it has no `definitions`, `$defs` or `components.schemas`")


def _marked_token(marker: Node) -> Token:
    if not marker["version"].text() or not marker["kind"].text():
        raise marker.error("a version and a kind are needed")
    return Token.of(marker["group"].text(), marker["version"].text(), marker["kind"].text())


def _own_gvk(name: str, definition: Node) -> Token | None:
    """None also for DeleteOptions and the like, which every group shares."""
    markers = definition[GVK].items()
    if name == f"{_META}.Status":  # 1.26 to 1.30 mark it as a kind of resource.k8s.io too
        markers = [marker for marker in markers if not marker["group"].text()]
    return _marked_token(markers[0]) if len(markers) == 1 else None


class _Reader(SchemaReader):
    def __init__(self, roots: list[Node]) -> None:
        self._definitions = {name: node for root in roots for name, node in definitions(root)}
        self._gvks = {name: gvk for name, node in self._definitions.items() if (gvk := _own_gvk(name, node))}
        self._modules = {name.rpartition(".")[0]: gvk.module for name, gvk in sorted(self._gvks.items())}
        self._modules[_META] = OBJECT_META.module  # its Status is marked as a kind of the core group
        self._lists = {name for name in self._gvks if self._is_list(name)}
        self._kinds = {name for name in self._gvks if self._is_kind(name)}
        self._tokens = self._name_object_types()
        self._taken = set(self._tokens.values())
        self._types: dict[Token, ObjectType] = {}
        self._resolving: set[str] = set()

    def package(self, scopes: Mapping[Token, bool]) -> Package:
        kinds = {}
        for name, token in self._tokens.items():
            type_ = self.object_type(self._definitions[name], token)
            if name in self._kinds:
                gvk = self._gvks[name]
                type_ = self._with_identity(type_, gvk)
                has_list = f"{name}List" in self._lists
                kinds[token] = Kind(token, token, has_list=has_list, namespaced=scopes.get(gvk, True))
            self._types[token] = type_
        return Package(self._types, kinds)

    def reference(self, ref: Node) -> Shape:
        for prefix in _REF_PREFIXES:
            name = unquote(ref.text()).removeprefix(prefix)
            if ref.text().startswith(prefix) and name in self._definitions:
                return self._named(name, ref)
        raise ref.error(f"{ref.text()} does not exist")

    def inline_object(self, node: Node, name: Token) -> Shape:
        while name in self._taken:
            name = name.named(f"{name.name}_")
        self._taken.add(name)
        self._types[name] = self.object_type(node, name)
        return Ref(name)

    def _named(self, name: str, ref: Node) -> Shape:
        if name in self._tokens:
            return Ref(self._tokens[name])
        if name == _QUANTITY:
            return Scalar("quantity")
        if (union := _SCHEMA_UNION.fullmatch(name)) and union[1] in self._tokens:
            schema = Ref(self._tokens[union[1]])
            others: dict[str, Shape] = {
                "Bool": Scalar("boolean"),
                "Array": ListOf(schema),
                "StringArray": ListOf(Scalar("string")),
            }
            return OneOf((schema, others[union[2]]))
        node = self._definitions[name]
        if name in self._lists or not (node["additionalProperties"] or ref_of(node) or _is_not_an_object(node)):
            return ANY  # RawExtension, FieldsV1, JSON and the like
        if name in self._resolving:
            raise ref.error(f"{name} is defined by itself alone")
        self._resolving.add(name)
        shape = self.shape(node, self._token(name))
        self._resolving.remove(name)
        return shape

    def _is_list(self, name: str) -> bool:
        is_named_so = name.endswith("List") and name.removesuffix("List") in self._gvks
        return is_named_so and bool(self._definitions[name]["properties"]["items"])

    def _is_kind(self, name: str) -> bool:
        # A server publishes no properties, not even metadata, for a custom resource that keeps unknown fields.
        metadata = ref_of(self._definitions[name]["properties"]["metadata"]).text()
        return name not in self._lists and (metadata.endswith(_METADATA_REFS) or f"{name}List" in self._lists)

    def _name_object_types(self) -> dict[str, Token]:
        names: dict[Token, str] = {}
        for name, node in sorted(self._definitions.items(), key=lambda entry: entry[0]):
            is_struct = node["properties"].entries() or (name.startswith(_API) and not _is_not_an_object(node))
            if name in self._kinds or (is_struct and name not in self._lists):
                token = self._token(name)
                if names.setdefault(token, name) != name:
                    raise node.error(f"it and {names[token]} would both be {token}")
        return {name: token for token, name in names.items()}

    def _token(self, name: str) -> Token:
        """A definition is named `<package>.<Name>`; a kind in the same package tells its group and version."""
        package, _, short_name = name.rpartition(".")
        if name in self._kinds and package != _META:
            return self._gvks[name]
        labels = ["index", "v1", *filter(None, package.split("."))]
        return Token(self._modules.get(package) or "/".join(labels[-2:]), short_name)

    def _with_identity(self, type_: ObjectType, gvk: Token) -> ObjectType:
        properties = {prop.name: prop for prop in type_.properties}
        for name, value in (("apiVersion", gvk.api_version), ("kind", gvk.name)):
            description = properties[name].description if name in properties else ""
            properties[name] = Property(name, Scalar("string"), description, const=value)
        metadata = properties.get("metadata", Property("metadata", ANY))
        if OBJECT_META in self._taken and metadata.shape != Ref(LIST_META):
            metadata = replace(metadata, shape=Ref(OBJECT_META))
        properties["metadata"] = metadata
        in_order = tuple(properties[name] for name in sorted(properties))
        return replace(type_, properties=in_order, open=type_.open or not type_.properties)


def _is_not_an_object(node: Node) -> bool:
    return bool(node["oneOf"] or node["anyOf"]) or node["type"].value not in (None, "object", ["object", "null"])
