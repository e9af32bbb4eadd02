import faulthandler
import signal

import pytest

from pulumi_k8s.client import Client, _transport
from tests.support.crds import TEXT, crd, generate_and_import, obj, save
from tests.support.mock_api import MockApi

NUMBER = {"type": "integer", "format": "int64"}


@pytest.fixture(autouse=True)
def _bounded():
    """A watch that waits for ever must fail its test, not hang the run."""

    def give_up(*_):
        faulthandler.dump_traceback()
        pytest.fail("the test took more than 180 s")

    previous = signal.signal(signal.SIGALRM, give_up)
    signal.alarm(180)
    yield
    signal.alarm(0)
    signal.signal(signal.SIGALRM, previous)


@pytest.fixture(scope="module")
def client(api_server):
    with Client(api_server.kubeconfig) as made:
        yield made


@pytest.fixture
def ns(api_server):
    return api_server.create_namespace()


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setattr(_transport, "FIRST_DELAY", 0.001)
    with MockApi() as server:
        yield server


def _gadget_crd(*, newer):
    """The cluster gets the newer one, which has fields at three depths that the generated class lacks."""
    added = {"addedLater": TEXT} if newer else {}
    spec = obj(
        replicas=NUMBER,
        bigNumber=NUMBER,
        fooBar=TEXT,
        mayBeNull=TEXT | {"nullable": True, "default": "default"},
        items={"type": "array", "items": obj(keys=TEXT, values=TEXT, **added)},
        slot=obj(owner=TEXT | {"nullable": True}) | {"required": ["owner"]},
        free={"type": "object", "x-kubernetes-preserve-unknown-fields": True},
        **added,
        **({"foo_bar": TEXT} if newer else {}),
    )
    made = crd(spec, kind="Gadget", group="client.example.com")
    (version,) = made["spec"]["versions"]
    version["schema"]["openAPIV3Schema"]["properties"] |= {"status": obj(replicas=NUMBER), **added}
    scale = {"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}
    version["subresources"] = {"status": {}, "scale": scale}
    return made


@pytest.fixture(scope="session")
def gadget(api_server, tmp_path_factory):
    """The class of a custom kind that `api_server` serves."""
    from pulumi_k8s.apiextensions.v1 import CustomResourceDefinition

    folder = tmp_path_factory.mktemp("gadgets")
    package = generate_and_import(folder, "client_gadgets", save(folder / "crd.yaml", _gadget_crd(newer=False)))
    with Client(api_server.kubeconfig) as client:
        client.create(CustomResourceDefinition, _gadget_crd(newer=True))
        assert client.list(package.client.v1.Gadget) == []  # waits until it is served
    return package.client.v1.Gadget
