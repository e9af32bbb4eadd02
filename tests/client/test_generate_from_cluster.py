import pytest

from pulumi_k8s.apiextensions.v1 import CustomResourceDefinition
from tests.support.crds import crd, generate, generate_and_import


@pytest.fixture
def _ambient(api_server, gadget, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(api_server.kubeconfig))


@pytest.mark.usefixtures("_ambient")
def test_the_groups_that_match_become_a_package(client, ns, tmp_path):
    client.create(CustomResourceDefinition, crd(group="unwanted.example.com"))
    package = generate_and_import(tmp_path, "from_cluster", "--cluster", "--group", "client.*")
    assert not hasattr(package, "unwanted")
    body = {"metadata": {"name": "a"}, "spec": {"added_later": "known now"}}
    assert client.create(package.client.v1.Gadget, body, namespace=ns).spec.added_later == "known now"
    assert generate(tmp_path, "from_cluster", "--cluster", "--group", "client.*", "--check") == 0


@pytest.mark.usefixtures("_ambient")
def test_a_pattern_that_matches_nothing_writes_nothing(tmp_path, capsys):
    assert generate(tmp_path, "crds", "--cluster", "--group", "client.*", "--group", "typo.*") == 1
    assert "--group 'typo.*' matches none of the cluster's groups: " in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [(["--cluster"], 1, "there is no kubeconfig"), (["--group", "*"], 2, "needs --cluster"), ([], 2, "give a SOURCE")],
)
def test_mistakes(tmp_path, capsys, arguments, status, message):
    assert generate(tmp_path, "crds", *arguments) == status
    assert message in capsys.readouterr().err
