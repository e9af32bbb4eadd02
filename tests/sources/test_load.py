import json

import pytest

from pulumi_k8s_generator.errors import GeneratorError
from pulumi_k8s_generator.model import Kind, ObjectType, Package, Property, Ref, Scalar, Token
from pulumi_k8s_generator.model.dump import dump, dumps
from pulumi_k8s_generator.model.load import load_file

KITE, SPEC = Token("toys/v1", "Kite"), Token("toys/v1", "KiteSpec")
PACKAGE = Package(
    {
        KITE: ObjectType(KITE, (Property("kind", Scalar("string"), const="Kite"), Property("spec", Ref(SPEC)))),
        SPEC: ObjectType(SPEC, (Property("size", Scalar("integer", "int32"), "In µm.", required=True),)),
    },
    {KITE: Kind(KITE, KITE)},
)
SIZE = ("types", str(SPEC), "properties", "size")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "schema.json"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_saved_in_any_way(path, encoding, newline):
    path.write_text(dumps(PACKAGE), encoding=encoding, newline=newline)
    assert load_file(path) == PACKAGE


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, ": cannot read it: No such file"),
        (b"", ":1:1: not JSON"),
        (b'{\n "name": kubernetes}', ":2:10: not JSON"),
        ('{\r\n"name":\r\n"µ"}'.encode("latin-1"), ":3: the text is not valid utf-8; save it as UTF-8"),
        (b"[" * 200_000, ": not JSON"),
        (b'{"name": 1, "name": 2}', ": the key 'name' is given twice"),
        (b'{"types": {"a": [0, {"b": 1, "b": 2}]}}', ": types.a[1]: the key 'b' is given twice"),
        (b'{"types": {"a": NaN}}', ": types.a: not JSON: NaN"),
        (b"[]", ": an object is needed"),
        (b"{}", ": name: a Pulumi package schema named 'kubernetes' is needed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_file(path, content, message):
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(GeneratorError) as caught:
        load_file(path)
    assert str(caught.value).startswith(f"{path}{message}")


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (SIZE, {"$ref": "#/types/kubernetes:toys/v1:Gone"}, 'size["$ref"]: #/types/kubernetes:toys/v1:Gone does not'),
        (SIZE, {"type": "int"}, "properties.size: unknown type 'int'"),
        (SIZE, {"type": "array"}, "size.items: a type, a $ref or a oneOf is needed"),
        (SIZE, "integer", "properties.size: an object is needed"),
        ((*SIZE, "description"), 7, "size.description: a string is needed"),
        ((*SIZE, "language", "k8s", "since"), "v1.30", "k8s.since: a release such as 1.34 is needed"),
        (("types", str(SPEC), "required"), ["colour"], "required[0]: 'colour' is required but is not a property"),
        (("types", str(SPEC), "required"), "size", "required: a list is needed"),
        (("types", "Kite"), {}, "types.Kite: 'Kite' is not a token"),
        (("resources", str(KITE), "inputProperties", "spec"), {"type": "string"}, "spec: differs from the same"),
        (SIZE, {"type": "object", "properties": {"a": {}}}, "size.properties: only an entry of `types` has"),
        ((*SIZE, "language", "k8s", "scalar"), "amount", "k8s.scalar: 'int-or-string' or 'quantity' is needed"),
        (("resources", str(KITE), "language", "k8s", "scope"), "cluster", "scope: 'Namespaced' or 'Cluster' is"),
        (("types", str(SPEC)), None, 'KiteSpec"]: an object is needed'),
        (("types", str(SPEC)), {"type": "string"}, "type: 'object' is needed, not 'string'"),
        (("types", str(SPEC)), {"type": "string", "enum": []}, "enum: one or more entries are needed"),
        (("types", str(SPEC)), {"type": "string", "enum": [{"name": "a"}]}, "each with a `value`"),
        (("types", "kubernetes:toys:Kite"), {}, "<group>/<version> is needed in place of 'toys'"),
        (("version",), "4.34", "version: a version such as 4.34.2 is needed"),
        (("language", "k8s", "format"), 99, "upgrade pulumi_k8s"),
    ],
)
def test_bad_schema(path, place, value, message):
    holder = document = dump(PACKAGE)
    for key in place[:-1]:
        holder = holder[key]
    holder[place[-1]] = value
    path.write_text(json.dumps(document))
    with pytest.raises(GeneratorError) as caught:
        load_file(path)
    assert str(caught.value).startswith(f"{path}: ") and message in str(caught.value)
