import json

import pytest

from pulumi_k8s_generator.errors import GeneratorError
from pulumi_k8s_generator.model import ListOf, MapOf, OneOf, Ref, Scalar, Token
from pulumi_k8s_generator.model.tokens import OBJECT_META
from pulumi_k8s_generator.sources.openapi import read_openapi

GVK = "x-kubernetes-group-version-kind"
META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"
QUANTITY = "io.k8s.apimachinery.pkg.api.resource.Quantity"
INT_OR_STRING = "io.k8s.apimachinery.pkg.util.intstr.IntOrString"
MARKER = {"group": "toys.k8s.io", "version": "v1", "kind": "Kite"}
KITE, SPEC = Token("toys.k8s.io/v1", "Kite"), Token("toys.k8s.io/v1", "KiteSpec")


def definitions(ref, optional, quantity, int_or_string):
    return {
        META: {"type": "object", "properties": {"name": {"type": optional("string")}}},
        QUANTITY: quantity,
        INT_OR_STRING: int_or_string,
        "io.k8s.api.toys.v1.Kite": {
            GVK: [MARKER],
            "properties": {
                "kind": {"type": "string", "enum": ["Kite"]},
                "metadata": ref(META),
                "spec": {**ref("io.k8s.api.toys.v1.KiteSpec"), "description": "The wish."},
            },
        },
        "io.k8s.api.toys.v1.KiteList": {
            GVK: [{**MARKER, "kind": "KiteList"}],
            "properties": {"items": {"type": "array", "items": ref("io.k8s.api.toys.v1.Kite")}},
        },
        "io.k8s.api.toys.v1.KiteSpec": {
            "required": ["tails"],
            "properties": {
                "tails": {"type": "integer", "format": "int32"},
                "port": ref(INT_OR_STRING),
                "limits": {"type": optional("object"), "additionalProperties": ref(QUANTITY)},
            },
        },
    }


V2 = definitions(
    lambda name: {"$ref": f"#/definitions/{name}"},
    str,
    {"type": "string"},
    {"type": "string", "format": "int-or-string"},
)
V3 = definitions(
    lambda name: {"allOf": [{"$ref": f"#/components/schemas/{name}"}]},
    str,
    {"oneOf": [{"type": "string"}, {"type": "number"}]},
    {"format": "int-or-string", "oneOf": [{"type": "integer"}, {"type": "string"}]},
)
JSON_SCHEMA = definitions(
    lambda name: {"$ref": f"#/$defs/{name}"},
    lambda type_: [type_, "null"],
    {"oneOf": [{"type": "string"}, {"type": "integer"}]},
    {"oneOf": [{"type": ["string", "null"]}, {"type": ["integer", "null"]}]},
)


def read(definitions, **rest):
    return read_openapi({"api.json": {"definitions": definitions, **rest}})


def fields(package, token):
    return {prop.name: prop for prop in package.types[token].properties}


def with_field(schema, **others):
    return read({**V2, "io.k8s.api.toys.v1.KiteSpec": {"properties": {"field": schema}}, **others})


def test_kind_and_its_types():
    package = read(V2)
    assert set(package.types) == {KITE, SPEC, OBJECT_META}
    assert list(package.kinds) == [KITE] and package.kinds[KITE].has_list
    assert [(p.name, p.shape, p.const, p.description) for p in package.types[KITE].properties] == [
        ("apiVersion", Scalar("string"), "toys.k8s.io/v1", ""),
        ("kind", Scalar("string"), "Kite", ""),
        ("metadata", Ref(OBJECT_META), None, ""),
        ("spec", Ref(SPEC), None, "The wish."),
    ]
    assert [(p.name, p.shape, p.required) for p in package.types[SPEC].properties] == [
        ("limits", MapOf(Scalar("quantity")), False),
        ("port", Scalar("int-or-string"), False),
        ("tails", Scalar("integer", "int32"), True),
    ]


def test_status_is_a_kind_though_another_group_claims_it():
    markers = [{"group": group, "version": "v1", "kind": "Status"} for group in ("", "resource.k8s.io")]
    status = {GVK: markers, "properties": {"metadata": {"$ref": f"#/definitions/{META}"}}}
    assert Token("meta/v1", "Status") in read({**V2, META.replace("ObjectMeta", "Status"): status}).kinds


def test_dialects_agree():
    shared = {name: V3[name] for name in (META, QUANTITY)}
    several = {
        "a": {"openapi": "3.0.0", "components": {"schemas": shared}},
        "b": {"openapi": "3.0.0", "components": {"schemas": V3}},
        "version": {"openapi": "3.0.0"},
    }
    assert read_openapi(several) == read(V2)
    assert read_openapi({"a": {"$defs": JSON_SCHEMA}}) == read(V2)


@pytest.mark.parametrize(
    ("paths", "namespaced"),
    [(["/kites/{name}"], False), (["/namespaces/{namespace}/kites", "/kites"], True)],
)
def test_scope_comes_from_paths(paths, namespaced):
    package = read(V2, paths={path: {"parameters": [], "get": {GVK: MARKER}} for path in paths})
    assert package.kinds[KITE].namespaced is namespaced


@pytest.mark.parametrize(
    ("schema", "shape"),
    [
        ({}, Scalar("any")),
        ({"type": ["string", "boolean"]}, Scalar("any")),
        ({"x-kubernetes-int-or-string": True}, Scalar("int-or-string")),
        ({"type": "object"}, MapOf(Scalar("any"))),
        ({"type": "object", "additionalProperties": True}, MapOf(Scalar("any"))),
        ({"type": "string", "enum": ["b", None, "a", "b"]}, Scalar("string", enum=("b", "a"))),
        ({"type": "integer", "minimum": 0, "maximum": 9}, Scalar("integer", limits=(("maximum", 9), ("minimum", 0)))),
        ({"type": "array", "x-kubernetes-list-map-keys": ["name"]}, ListOf(Scalar("any"), ("name",))),
    ],
)
def test_shapes(schema, shape):
    assert fields(with_field(schema), SPEC)["field"].shape == shape


@pytest.mark.parametrize(
    ("name", "schema", "shape"),
    [
        ("io.k8s.apimachinery.pkg.runtime.RawExtension", {"type": "object"}, Scalar("any")),
        ("io.k8s.api.toys.v1.Empty", {"type": "object"}, Ref(SPEC.named("Empty"))),
        ("meta.v1.Time", {"type": "string", "format": "date-time"}, Scalar("string", "date-time")),
    ],
)
def test_definitions_without_properties(name, schema, shape):
    assert fields(with_field({"$ref": f"#/definitions/{name}"}, **{name: schema}), SPEC)["field"].shape == shape


def test_schema_unions():
    name = "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps"
    others = {name: {"properties": {"id": {"type": "string"}}}, f"{name}OrBool": {}}
    package = with_field({"$ref": f"#/definitions/{name}OrBool"}, **others)
    expected = OneOf((Ref(Token("apiextensions/v1", "JSONSchemaProps")), Scalar("boolean")))
    assert fields(package, SPEC)["field"].shape == expected


def test_inline_object_gets_a_free_name():
    inline = {"properties": {"size": {"type": "integer"}}, "x-kubernetes-preserve-unknown-fields": True}
    package = with_field(inline, **{"io.k8s.api.toys.v1.KiteSpecField": {"properties": {"other": {}}}})
    token = fields(package, SPEC)["field"].shape.token
    assert (token.name, list(fields(package, token)), package.types[token].open) == ("KiteSpecField_", ["size"], True)


def test_custom_resource_without_a_schema_is_an_open_kind():
    package = read({**V2, "io.k8s.api.toys.v1.Kite": {GVK: [MARKER], "type": "object"}})
    assert package.types[KITE].open and KITE in package.kinds
    assert fields(package, KITE)["metadata"].shape == Ref(OBJECT_META)


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"$ref": "#/definitions/Gone"}, '["$ref"]: #/definitions/Gone does not exist'),
        ({"type": "str"}, ".type: unknown type 'str'"),
        ({"type": "array", "items": [{}]}, ".items: an object is needed"),
        ({"type": "string", "maxLength": "3"}, ".maxLength: a number is needed"),
        ("string", ": an object is needed"),
    ],
)
def test_fault_names_its_place(schema, message):
    with pytest.raises(GeneratorError) as caught:
        with_field(schema)
    assert f'api.json: definitions["io.k8s.api.toys.v1.KiteSpec"].properties.field{message}' in str(caught.value)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], "api.json: an object is needed"),
        ({"kind": "Status"}, "api.json: not an OpenAPI document"),
        ({"definitions": {"A": {GVK: [{"kind": "A"}]}}}, "a version and a kind are needed"),
        ({"definitions": {f"{root}.x.v1.A": {"properties": {"a": {}}} for root in "ab"}}, "would both be"),
        (
            {
                "definitions": {
                    "A": {"$ref": "#/definitions/A"},
                    "B": {"properties": {"a": {"$ref": "#/definitions/A"}}},
                }
            },
            "A is defined by itself alone",
        ),
    ],
)
def test_bad_documents(document, message):
    with pytest.raises(GeneratorError, match=message):
        read_openapi({"api.json": document})


def test_a_real_servers_v2_and_v3_agree(api_server):
    paths = ("api/v1", "apis/apps/v1", "apis/apiextensions.k8s.io/v1")
    v3 = read_openapi({path: api_server.get(f"/openapi/v3/{path}") for path in paths})
    v2 = read_openapi({"v2": api_server.get("/openapi/v2")})
    assert Token("apps/v1", "Deployment") in v3.kinds
    assert v3.kinds == {token: v2.kinds[token] for token in v3.kinds}
    for token, type_ in v3.types.items():
        assert type_ == v2.types[token]


def test_input_is_not_changed():
    before = json.dumps(V2)
    read(V2)
    assert json.dumps(V2) == before
