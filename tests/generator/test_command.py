"""`python -m generator`, on a small schema and a scratch folder."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pulumi_k8s_generator import disk
from pulumi_k8s_generator.command import main
from pulumi_k8s_generator.model import Kind, ObjectType, Package, Property, Ref, Scalar, Token
from pulumi_k8s_generator.model.dump import BUILTIN_TYPE_REF, dump

ROOT = Path(__file__).resolve().parents[2]
WIDGET = "kubernetes:toys.example.com/v1:Widget"


def schema(*groups):
    types, kinds = {}, {}
    for group in groups or ("toys.example.com",):
        token, spec = Token.of(group, "v1", "Widget"), Token.of(group, "v1", "WidgetSpec")
        types[spec] = ObjectType(spec, (Property("size", Scalar("integer")),))
        types[token] = ObjectType(
            token,
            (
                Property("apiVersion", Scalar("string"), const=f"{group}/v1"),
                Property("kind", Scalar("string"), const="Widget"),
                Property("spec", Ref(spec)),
            ),
        )
        kinds[token] = Kind(token, token)
    return dump(Package(types, kinds))


@pytest.fixture
def generate(tmp_path):
    def run(document, *flags):
        (tmp_path / "schema.json").write_text(document if isinstance(document, str) else json.dumps(document))
        return main(tmp_path, flags)

    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "pulumi_k8s"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_committed_sdk_is_what_the_schema_gives():
    # Another hash seed than this process's: the order of a set must not reach the output.
    env = os.environ | {"PYTHONHASHSEED": "7"}
    done = subprocess.run([sys.executable, "-m", "generator", "--check"], cwd=ROOT, env=env, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_every_file_starts_with_the_marker(generate, out):
    assert generate(schema()) == 0
    files = contents(out)
    assert {"toys/v1/__init__.pyi", "toys/v1/WidgetPatch.py", "toys/v1/outputs.pyi"} <= files.keys()
    assert [path for path, text in files.items() if disk.MARKER.encode() not in text[:60]] == []


def test_check_names_drift_and_writes_nothing(generate, out, capsys):
    generate(schema())
    assert generate(schema(), "--check") == 0
    with (out / "toys/v1/outputs.pyi").open("a") as file:
        file.write("edited = 1\n")
    before = contents(out)
    assert generate(schema(), "--check") == 1
    assert "toys/v1/outputs.pyi" in capsys.readouterr().err
    assert contents(out) == before


def test_a_checkout_with_crlf_is_no_drift(generate, out):
    generate(schema())
    path = out / "toys/v1/__init__.py"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert generate(schema(), "--check") == 0


def test_only_generated_files_are_removed(generate, out):
    generate(schema("toys.example.com", "games.example.com", "tools.example.com"))
    (out / "games/v1/notes.txt").write_text("mine")
    (out / "tools/v1/__pycache__").mkdir()
    assert generate(schema()) == 0
    assert contents(out / "games") == {"v1/notes.txt": b"mine"}
    assert not (out / "tools").exists()


def dangling(document):
    document["types"][WIDGET]["properties"]["spec"]["$ref"] = "#/types/kubernetes:toys.example.com/v1:Gone"
    return document


def borrowing(document):
    document["provider"] = {}
    document["types"][f"{WIDGET}Spec"]["properties"]["size"] = {"$ref": f"{BUILTIN_TYPE_REF}kubernetes:core/v1:Gone"}
    return document


def twins(document):
    for name in ("Part-List", "PartList"):
        token = f"kubernetes:toys.example.com/v1:{name}"
        document["types"][token] = {"type": "object"}
        document["types"][f"{WIDGET}Spec"]["properties"][name] = {"$ref": f"#/types/{token}"}
    return document


def twin_fields(document):
    document["provider"] = {}
    document["types"][f"{WIDGET}Spec"]["properties"] |= {name: {"type": "string"} for name in ("maxAge", "max_age")}
    return document


def twin_of_a_patch(document):
    document["provider"] = {}
    document["types"][f"{WIDGET}SpecPatch"] = {"type": "object"}
    return document


def twin_members(document):
    document["types"][f"{WIDGET}Size"] = {"type": "string", "enum": [{"value": "VeryBig"}, {"value": "very-big"}]}
    return document


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ('{"name": "kubernetes",\n oops}', "schema.json:2:2: not JSON"),
        ("[]", "schema.json: an object is needed"),
        (dangling(schema()), f'types["{WIDGET}"].properties.spec["$ref"]: #/types/kubernetes:toys.example.com/v1:Gone'),
        ('{"name": "kubernetes"}', "schema.json: resources: no kind is defined"),
        (borrowing(schema()), "core/v1:Gone does not exist"),
        (twins(schema()), "v1:Part-List and kubernetes:toys.example.com/v1:PartList would both be named PartList"),
        (twin_fields(schema()), "v1:WidgetSpec: maxAge and max_age would both be named max_age"),
        (twin_of_a_patch(schema()), f"the Patch type of {WIDGET}Spec would both be named WidgetSpecPatch"),
        (twin_members(schema()), "v1:WidgetSize: VeryBig and very-big would both be named VERY_BIG"),
        (schema("toys.example.com", "toys.example.org"), "would both be the module toys.v1"),
        (schema("client.example.com"), "the module client would shadow"),
        (schema("helper.example.com"), "the module helper would shadow"),
        (schema("mine.example.com"), "mine/v1/Widget.py was not generated"),
    ],
)
def test_a_broken_schema_gets_one_error_and_changes_nothing(generate, out, capsys, document, expected):
    generate(schema())
    for name in ("client/__init__.py", "helper.py", "mine/v1/Widget.py"):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_text("written = True\n")
    before = contents(out)
    capsys.readouterr()
    assert generate(document) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert expected in line
    assert contents(out) == before


def test_a_schema_without_the_provider_does_not_replace_the_sdk(generate, out, capsys):
    assert generate(schema() | {"provider": {}}) == 0
    before = contents(out)
    assert generate(schema()) == 1
    assert "schema.json: provider: it is missing" in capsys.readouterr().err
    assert contents(out) == before


def test_ctrl_c_just_after_a_move_loses_no_file(generate, out, monkeypatch):
    generate(schema())
    before, replace = contents(out), os.replace

    def interrupt_after_one(source, target):
        monkeypatch.setattr(os, "replace", replace)
        replace(source, target)
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", interrupt_after_one)
    with pytest.raises(KeyboardInterrupt):
        generate(schema("games.example.com"))
    assert contents(out) == before


def test_a_failure_while_writing_puts_the_old_files_back(generate, out, capsys, monkeypatch):
    generate(schema())
    before, replace = contents(out), os.replace

    def fail_on_one(source, target):
        if Path(target) == out / "games/v1/outputs.py":
            raise OSError(28, "No space left on device", str(target))
        replace(source, target)

    monkeypatch.setattr(os, "replace", fail_on_one)
    assert generate(schema("games.example.com")) == 1
    assert "No space left on device" in capsys.readouterr().err
    assert contents(out) == before
