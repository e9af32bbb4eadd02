"""Reads a Pulumi package schema into the model. Every fault is reported with its place."""

from __future__ import annotations

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any, cast, get_args

from ..errors import GeneratorError
from .derive import kind_resource
from .dump import BUILTIN_TYPE_REF, PULUMI_REFS, SCHEMA_FORMAT, TYPE_REF
from .node import Node
from .package import Kind, NamedEnum, ObjectType, Package, PastForm, Property, Resource, Role, Source
from .releases import Lifespan
from .shapes import LIMIT_KEYWORDS, Limits, ListOf, MapOf, OneOf, Ref, Scalar, ScalarType, Shape
from .tokens import PACKAGE, PROVIDER, Token

_SCALAR_OF_REF = {ref: scalar for scalar, ref in PULUMI_REFS.items()} | {"pulumi.json#/Json": "any"}


def load_file(path: Path) -> Package:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise GeneratorError(f"{path}: cannot read it: {error.strerror}") from None
    return load(parse_json(content, str(path)), str(path))


def parse_json(content: bytes, source: str) -> object:
    def without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries = dict(pairs)
        if len(entries) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise GeneratorError(f"{source}: the key {key!r} is given twice in one object")
        return entries

    try:
        # Given bytes, json detects a byte order mark and UTF-16.
        return json.loads(content, object_pairs_hook=without_duplicates)
    except json.JSONDecodeError as error:
        raise GeneratorError(f"{source}:{error.lineno}:{error.colno}: not JSON: {error.msg}") from None
    except (UnicodeDecodeError, RecursionError) as error:
        raise GeneratorError(f"{source}: not JSON: {error}") from None


def load(document: object, source: str) -> Package:
    """`source` names the document in errors."""
    return _Loader(Node(document, source)).package()


def _ours(node: Node) -> Node:
    return node["language"]["k8s"]


def _token(node: Node, text: str | None = None) -> Token:
    try:
        return Token.parse(node.text() if text is None else text)
    except ValueError as error:
        raise node.error(str(error)) from None


def _release(node: Node) -> str:
    if not re.fullmatch(r"[0-9]+\.[0-9]+", node.text()):
        raise node.error("a release such as 1.34 is needed")
    return node.text()


def _lifespan(ours: Node) -> Lifespan:
    since, removed = (_release(ours[key]) if ours[key] else None for key in ("since", "removed"))
    return Lifespan(since, removed, tuple(map(_release, ours["absent"].items())))


def _limits(ours: Node) -> Limits:
    limits = []
    for keyword, node in sorted(ours["limits"].entries()):
        if keyword not in LIMIT_KEYWORDS:
            raise node.error(f"unknown limit; the known ones are {', '.join(LIMIT_KEYWORDS)}")
        limits.append((keyword, node.text() if keyword == "pattern" else node.number()))
    return tuple(limits)


class _Loader:
    def __init__(self, root: Node) -> None:
        self._root = root
        self._type_nodes = {_token(node, key): node for key, node in root["types"].entries()}

    def package(self) -> Package:
        root, ours = self._root, _ours(self._root)
        if root["name"].text() != PACKAGE:
            raise root["name"].error(f"a Pulumi package schema named {PACKAGE!r} is needed")
        if ours["format"] and ours["format"].number() > SCHEMA_FORMAT:
            raise ours["format"].error(f"this version reads format {SCHEMA_FORMAT}; upgrade pulumi_k8s")
        types = {token: self._object_type(token, node) for token, node in self._type_nodes.items() if not node["enum"]}
        kinds, resources = {}, {}
        for key, node in root["resources"].entries():
            token = _token(node, key)
            resource = self._resource(token, node, Role.COMPONENT if node["isComponent"].flag() else Role.CUSTOM)
            if node["properties"]["kind"]["const"]:
                kinds[token] = self._kind(resource, node, types)
            else:
                resources[token] = resource
        if root["provider"]:
            resources[PROVIDER] = self._resource(PROVIDER, root["provider"], Role.PROVIDER)
        return Package(
            types=types,
            kinds=kinds,
            resources=resources,
            enums={token: _enum(token, node) for token, node in self._type_nodes.items() if node["enum"]},
            modules={group: node.text() for group, node in ours["modules"].entries()},
            plugin_version=root["version"].text() or Package.plugin_version,
            releases=tuple(map(_release, ours["releases"].items())),
            sources=tuple(
                Source(*(node[key].text() for key in ("name", "version", "sha256", "gives")))
                for node in ours["sources"].items()
            ),
        )

    def _object_type(self, token: Token, node: Node) -> ObjectType:
        ours = _ours(node)
        return ObjectType(
            token,
            self._properties(node["properties"], node["required"]),
            node["description"].text(),
            open=ours["open"].flag(),
            limits=_limits(ours),
            lifespan=_lifespan(ours),
            like=tuple(map(_token, ours["like"].items())),
            other_names=tuple(name.text() for name in ours["otherNames"].items()),
        )

    def _resource(self, token: Token, node: Node, role: Role) -> Resource:
        return Resource(
            token,
            role,
            self._properties(node["inputProperties"], node["requiredInputs"]),
            self._properties(node["properties"], node["required"]),
            node["description"].text(),
            tuple(_token(alias["type"]) for alias in node["aliases"].items()),
        )

    def _kind(self, resource: Resource, node: Node, types: dict[Token, ObjectType]) -> Kind:
        ours = _ours(node)
        kind = Kind(
            resource.token,
            _token(ours["type"]) if ours["type"] else resource.token,
            resource.aliases,
            has_list=not ours["noList"].flag(),
            list_aliases=tuple(map(_token, ours["listAliases"].items())),
            namespaced=ours["scope"].text() != "Cluster",
            lifespan=_lifespan(ours),
            replacement=ours["replacement"].text() or None,
        )
        if node["properties"]["kind"]["const"].text() != kind.token.name:
            raise node.error("its name is not its kind; Patch resources are derived, not stored")
        if kind.type not in types:
            raise node.error(f"a kind needs its object type, and `types` has no {kind.type}")
        # The type is what gets generated, so an edit to the resource alone would be lost.
        derived = kind_resource(kind, types[kind.type])
        for key, stored, expected in (
            ("inputProperties", resource.inputs, derived.inputs),
            ("properties", resource.outputs, derived.outputs),
        ):
            differing = {(p.name, p.shape) for p in stored} ^ {(p.name, p.shape) for p in expected}
            if differing:
                name = min(name for name, _ in differing)
                raise node[key][name].error(f"differs from the same property of the type {kind.type}")
        return kind

    def _properties(self, properties: Node, required: Node) -> tuple[Property, ...]:
        required_names = set()
        for node in required.items():
            if not properties[node.text()]:
                raise node.error(f"{node.text()!r} is required but is not a property")
            required_names.add(node.text())
        return tuple(self._property(name, node, name in required_names) for name, node in sorted(properties.entries()))

    def _property(self, name: str, node: Node, required: bool) -> Property:
        ours = _ours(node)
        return Property(
            name,
            self._shape(node, ours),
            node["description"].text(),
            required,
            const=node["const"].text() or None,
            secret=node["secret"].flag(),
            env=ours["env"].text() or None,
            lifespan=_lifespan(ours),
            past=tuple(
                PastForm(_release(form["until"]), self._shape(form["spec"], form["notes"]), form["required"].flag())
                for form in ours["past"].items()
            ),
        )

    def _shape(self, spec: Node, ours: Node) -> Shape:
        ref, type_ = spec["$ref"].text(), spec["type"].text()
        scalar = ours["scalar"].text() or _SCALAR_OF_REF.get(ref) or ("" if ref else type_)
        if scalar in get_args(ScalarType):
            enum = tuple(value.scalar() for value in ours["enum"].items())
            format_ = ours["format"].text() or None
            return Scalar(cast(ScalarType, scalar), format_, enum, ours["enumMayGrow"].flag(), _limits(ours))
        if ref:
            return self._ref(spec["$ref"])
        if spec["oneOf"].items():
            members = enumerate(spec["oneOf"].items())
            return OneOf(tuple(self._shape(member, ours["members"].at(index)) for index, member in members))
        if type_ == "array":
            keys = tuple(key.text() for key in ours["listKeys"].items())
            return ListOf(self._shape(spec["items"], ours["item"]), keys, _limits(ours), ours["nullItems"].flag())
        if type_ == "object":
            values = spec["additionalProperties"]
            return MapOf(self._shape(values, ours["item"]) if values else Scalar("string"), _limits(ours))
        raise spec.error(f"unknown type {type_!r}" if type_ else "a type, a $ref or a oneOf is needed")

    def _ref(self, node: Node) -> Shape:
        ref = node.text().replace("%2F", "/")
        if ref.startswith(BUILTIN_TYPE_REF):
            return Ref(_token(node, ref.removeprefix(BUILTIN_TYPE_REF)), builtin=True)
        token = _token(node, ref.removeprefix(TYPE_REF)) if ref.startswith(TYPE_REF) else None
        if token is None or token not in self._type_nodes:
            raise node.error(f"{node.text()} does not exist")
        target = self._type_nodes[token]
        return Scalar("string", enum=_enum(token, target).values) if target["enum"] else Ref(token)


def _enum(token: Token, node: Node) -> NamedEnum:
    return NamedEnum(token, tuple(entry["value"].text() for entry in node["enum"].items()), node["description"].text())
