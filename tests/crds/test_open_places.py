"""Typed values keep their meaning in a place that a CRD leaves open."""

import pulumi
import pytest

import pulumi_k8s as k8s
from tests.support import monitor
from tests.support.crds import TEXT, crd, generate_and_import, obj, save

OPEN = {"x-kubernetes-preserve-unknown-fields": True}
PLACES = {
    "free": OPEN | {"type": "object"},
    "anything": OPEN,
    "partly": OPEN | obj(hostname=TEXT),
    "untyped": OPEN | {"properties": {"hostname": TEXT}},
    "deeper": obj(containers={"type": "array", "items": OPEN | obj(name=TEXT)}, nodeSelector=OPEN),
}
CONTAINERS = [{"name": "c", "image": "i", "security_context": {"run_as_user": 1}}]
SENT = {
    "containers": [{"name": "c", "image": "i", "securityContext": {"runAsUser": 1}}],
    "nodeSelector": {"host_name": "a"},
}


def pod_spec(containers=CONTAINERS):
    return k8s.core.v1.PodSpecArgs(containers=containers, node_selector={"host_name": "a"})


VALUES = {
    "dicts in Args": pod_spec,
    "an Output of dicts in Args": lambda: pod_spec(pulumi.Output.from_input(CONTAINERS)),
    "a typed output": lambda: k8s.core.v1.Pod("pod", spec=pod_spec()).spec,
}


@pytest.fixture(scope="module")
def widget(tmp_path_factory):
    folder = tmp_path_factory.mktemp("open")
    return generate_and_import(folder, "open_crds", save(folder / "crd.yaml", crd(obj(**PLACES)))).example.v1.Widget


@pytest.mark.parametrize("value", VALUES)
def test_fields_are_sent_as_kubernetes_spells_them(widget, value):
    recording = monitor.run(lambda: widget("w", spec=dict.fromkeys(PLACES, VALUES[value]())))
    assert recording.inputs("w")["spec"] == dict.fromkeys(PLACES, SENT)
