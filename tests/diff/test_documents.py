"""Diffs with a server's OpenAPI document, which has built-in kinds beside custom ones."""

import json

import pytest

from pulumi_k8s._cli.main import main
from tests.support.crds import TEXT, crd, obj, save

META = "io.k8s.apimachinery.pkg.apis.meta.v1"


def kind(group, name, **fields):
    marker = [{"group": group, "version": "v1", "kind": name}]
    return obj(metadata={"$ref": f"#/definitions/{META}.ObjectMeta"}, **fields) | {
        "x-kubernetes-group-version-kind": marker
    }


CONFIG_MAP = {"io.k8s.api.core.v1.ConfigMap": kind("", "ConfigMap", data=TEXT)}
WIDGET = {"com.example.v1.Widget": kind("example.com", "Widget", spec=obj(name=TEXT))}
SCALE = {"io.k8s.api.autoscaling.v1.Scale": kind("autoscaling", "Scale")}


@pytest.fixture
def document(tmp_path):
    def write(name, definitions):
        return save(
            tmp_path / name, {"swagger": "2.0", "definitions": {f"{META}.ObjectMeta": obj(name=TEXT)} | definitions}
        )

    return write


@pytest.fixture
def changes(capsys):
    def run(old, new):
        assert main(["diff", str(old), str(new), "--format", "json"]) == 0
        return [change["message"] for change in json.loads(capsys.readouterr().out)["changes"]]

    return run


def test_installing_a_crd_removes_no_built_in_kind(document, changes):
    before, after = document("a.yaml", CONFIG_MAP), document("b.yaml", CONFIG_MAP | WIDGET)
    assert changes(before, after) == ["example.com/v1 Widget: added"]
    assert changes(after, before) == ["example.com/v1 Widget: removed"]


def test_built_in_kinds_are_compared_beside_custom_ones(document, changes):
    emptied = {name: kind("", "ConfigMap") for name in CONFIG_MAP}
    before, after = document("a.yaml", CONFIG_MAP | WIDGET), document("b.yaml", emptied | WIDGET)
    assert changes(before, after) == ["v1 ConfigMap.data: removed"]


@pytest.mark.parametrize("others", [CONFIG_MAP, SCALE], ids=["a cluster's", "a group's"])
def test_against_crds_only_custom_kinds_count(document, changes, tmp_path, others):
    published, crds = document("a.yaml", others | WIDGET), save(tmp_path / "crd.yaml", crd())
    assert changes(published, crds) == changes(crds, published) == []


def test_a_crd_in_a_group_of_kubernetes_counts(changes, tmp_path):
    before = save(tmp_path / "a.yaml", crd(), crd(group="scheduling.k8s.io"))
    assert changes(before, save(tmp_path / "b.yaml", crd())) == ["scheduling.k8s.io/v1 Widget: removed"]


def test_a_release_and_crds_have_nothing_to_compare(tmp_path, capsys):
    assert main(["diff", "1.34", str(save(tmp_path / "crd.yaml", crd()))]) == 1
    out, err = capsys.readouterr()
    assert not out and "cannot be compared" in err


def test_a_document_without_kinds_is_not_taken_for_their_removal(document, tmp_path, capsys):
    options = obj(dryRun=TEXT) | {"x-kubernetes-group-version-kind": [{"version": "v1", "kind": "DeleteOptions"}]}
    empty = document("a.yaml", {f"{META}.DeleteOptions": options})
    assert main(["diff", str(save(tmp_path / "crd.yaml", crd())), str(empty)]) == 1
    assert capsys.readouterr() == ("", f"error: {empty}: no version of any kind is served\n")


def test_a_server_does_not_differ_from_its_release(api_server, changes, tmp_path):
    published = api_server.get("/openapi/v2")
    published["definitions"] |= WIDGET
    (tmp_path / "openapi.json").write_text(json.dumps(published))
    assert changes(tmp_path / "openapi.json", "1.34") == []
