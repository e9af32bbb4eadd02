"""`pulumi-k8s diff`, from the command line to its output."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from pulumi_k8s._cli.main import main

WIDGET = Path(__file__).with_name("widget.yaml")
SCHEMA = Path(__file__).resolve().parents[2] / "schema.json"


@pytest.fixture
def diff(capsys):
    def run(*arguments):
        status = main(["diff", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """Two versions of an operator, in folders that look like Kubernetes releases."""
    crd = yaml.safe_load(WIDGET.read_bytes())
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    fields = spec["properties"]
    fields["color"]["enum"].remove("grün")
    fields["size"]["maximum"] = 20
    fields["backup"]["properties"]["port"] = {"type": "integer", "default": 80}
    fields["backup"]["required"] = ["port"]
    spec["required"] = ["size"]
    for name, text in (("v1.20.0", WIDGET.read_text("utf-8")), ("v1.21.0", yaml.safe_dump(crd))):
        (tmp_path / name).mkdir()
        (tmp_path / name / "crd.yaml").write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    return "v1.20.0", "v1.21.0"


def test_crds(diff, folders):
    expected = """\
From v1.20.0 to v1.21.0: 2 breaking, 2 other

Breaking changes:
  example.com/v1 Widget spec.color: no longer accepts "grün"
  example.com/v1 Widget spec.size: now required

Other changes:
  example.com/v1 Widget spec.backup.port: added, integer
  example.com/v1 Widget spec.size: maximum changed from 10 to 20
"""
    assert diff(*folders) == (0, expected, "")
    assert diff(*folders, "--fail-on-breaking") == (1, expected, "")


def test_markdown(diff, folders):
    assert diff(*folders, "--format", "markdown")[1].startswith(
        "# From `v1.20.0` to `v1.21.0`: 2 breaking, 2 other\n\n## Breaking changes\n\n- `example.com/v1 Widget spec."
    )


def test_releases_as_servers_spell_them(diff):
    status, out, _ = diff("v1.24", "1.25.2-eks-1", "--format", "json")
    report = json.loads(out)
    assert (status, report["old"], report["new"]) == (0, "Kubernetes 1.24", "Kubernetes 1.25")
    removed = {c["kinds"][0]["kind"]: c for c in report["changes"] if c["change"] == "kind-removed"}
    assert removed["PodSecurityPolicy"]["advice"] == "Pod Security Admission"
    assert removed["CronJob"]["replacement"] == {"apiVersion": "batch/v1", "kind": "CronJob"}


def test_a_schema_file_stands_for_its_newest_release(diff):
    newest = json.loads(SCHEMA.read_bytes())["language"]["k8s"]["releases"][-1]
    assert diff(newest, SCHEMA, "--fail-on-breaking") == (0, f"From Kubernetes {newest} to {SCHEMA}: no changes\n", "")


@pytest.mark.parametrize("argument", ["1.99", "1.3", "no/such.yaml", ""])
def test_an_unknown_release_gets_the_known_ones(diff, argument):
    status, out, err = diff("1.35", argument)
    assert (status, out) == (1, "")
    assert err.startswith(f"error: {argument!r} is not a file, a folder or a known Kubernetes release")
    assert "1.17, 1.18, " in err


def test_standard_input_twice(diff):
    assert diff("-", "-") == (2, "", "error: only one of OLD and NEW can be standard input\n")


def test_a_folder_without_crds_is_not_taken_for_their_removal(diff, tmp_path):
    (tmp_path / "values.yaml").write_text("replicas: 1\n")
    status, out, err = diff(WIDGET, tmp_path)
    assert (status, out) == (1, "")
    assert "found no CustomResourceDefinition" in err


def test_a_crd_that_stops_serving_its_last_version(diff, tmp_path):
    retired = tmp_path / "retired.yaml"
    retired.write_bytes(WIDGET.read_bytes().replace(b"served: true", b"served: false"))
    status, out, _ = diff(WIDGET, retired, "--fail-on-breaking")
    assert (status, out.splitlines()[2:]) == (1, ["Breaking changes:", "  example.com/v1 Widget: removed"])
    assert diff(retired, WIDGET)[1].splitlines()[2:] == ["Other changes:", "  example.com/v1 Widget: added"]
    assert diff(retired, retired)[1].endswith(": no changes\n")
    assert "cannot be compared" in diff("1.34", retired)[2]


def test_real_crds_among_others_are_unchanged(diff, corpus):
    """Alone, a CRD's shared types have other names."""
    folder = corpus / "crds" / "flux-source"
    out = diff(folder / "source.toolkit.fluxcd.io_ocirepositories.yaml", folder, "--format", "json")[1]
    assert {change["change"] for change in json.loads(out)["changes"]} == {"kind-added"}


def test_neither_command_imports_pulumi():
    program = f"""
import sys
from pulumi_k8s._cli.main import main
assert main(["diff", "1.36", {str(SCHEMA)!r}]) == main(["export", "karmem", "Widget", "--crds", {str(WIDGET)!r}]) == 0
assert "pulumi" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.DEVNULL)
