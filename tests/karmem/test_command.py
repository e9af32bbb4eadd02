"""`pulumi-k8s export karmem`, from the command line to its output."""

from pathlib import Path

import pytest

from pulumi_k8s._cli._sources import builtin_package, load_sources
from pulumi_k8s._cli.main import main
from pulumi_k8s_generator import karmem
from pulumi_k8s_generator.model import Ref
from tests.support.karmem import parse

WIDGET = Path(__file__).parents[1] / "diff" / "widget.yaml"


@pytest.fixture
def export(capsys):
    def run(*arguments):
        status = main(["export", "karmem", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def test_the_order_of_the_kinds_does_not_matter(export):
    status, out, err = export("Pod", "Node", "--kube-version", "v1.34.3")
    assert (status, err) == (0, "")
    assert {"Pod", "Node", "PodSpec", "Taint"} <= parse(out).keys()
    assert export("node", "v1/Pod", "Pod", "--kube-version", "1.34")[1] == out


def test_a_crd_beside_a_built_in_kind(export):
    structs = parse(export("Widget", "Namespace", "--crds", WIDGET, "--kube-version", "1.17")[1])
    assert dict(structs["Widget"][1])["Metadata"] == dict(structs["Namespace"][1])["Metadata"] == "ObjectMeta"
    assert dict(structs["WidgetSpec"][1])["Size"] == "int64"


def test_a_documents_copy_of_a_built_in_kind_does_not_change_its_tables(export):
    arguments = "Namespace", "--kube-version", "1.30"
    assert export(*arguments, "--crds", Path(__file__).parents[2] / "schema.json") == export(*arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Pod", "HorizontalPodAutoscaler"], "autoscaling/v1/HorizontalPodAutoscaler, autoscaling/v2/Horizontal"),
        (["Widgets", "--crds", WIDGET], "the closest are example.com/v1/Widget"),
    ],
)
def test_bad_input_prints_no_schema(export, arguments, message):
    status, out, err = export(*arguments)
    assert (status, out) == (1, "")
    assert message in err


@pytest.mark.parametrize("release", ["1.3", "1.99", "latest"])
def test_a_kube_version_that_cannot_be_used_is_a_wrong_use_as_in_validate(export, release):
    status, out, err = export("Pod", "--kube-version", release)
    assert (status, out) == (2, "")
    assert f"unknown Kubernetes release '{release}'; the known ones are 1.17, " in err


@pytest.mark.parametrize("project", ["cert-manager", "istio", "knative-serving"])
def test_real_crds(corpus, project):
    crds = load_sources([str(path) for path in (corpus / "crds" / project).glob("*.yaml")])
    roots = [Ref(kind.type) for kind in crds.kinds.values()]
    assert len(parse(karmem.export(roots, builtin_package(), crds, "1.34"))) > len(crds.types)
