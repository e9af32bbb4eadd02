"""What resources send, against a stand-in engine that echoes inputs."""

import json
from pathlib import Path

import pulumi
import pytest

import pulumi_k8s as k8s
from tests.support.monitor import UNKNOWN, run, secret


def test_keys_are_translated_at_any_depth_but_never_in_maps():
    def program():
        port = k8s.core.v1.ServicePortArgs(port=80, target_port="http")
        spec = {"cluster_ip": "None", "ipFamilies": ["IPv4"], "ports": [port], "selector": {"snake_key": "a"}}
        k8s.core.v1.Service("s", api_version="wrong", kind="Wrong", spec=spec)

    request = run(program).request("s")
    assert request["object"] == {
        "apiVersion": "v1",
        "kind": "Service",
        "spec": {
            "clusterIP": "None",
            "ipFamilies": ["IPv4"],
            "ports": [{"port": 80, "targetPort": "http"}],
            "selector": {"snake_key": "a"},
        },
    }
    assert request["version"] == "4.34.2"
    assert request["sourcePosition"]["uri"].endswith("test_resources.py")


def test_both_call_forms_send_the_same():
    def program():
        opts = pulumi.ResourceOptions(protect=True)
        k8s.core.v1.ConfigMap("a", opts, data={"k": "v"})
        k8s.core.v1.ConfigMap("b", k8s.core.v1.ConfigMapInitArgs(data={"k": "v"}), opts)
        k8s.core.v1.ConfigMap("c", args=k8s.core.v1.ConfigMapInitArgs(data={"k": "v"}), opts=opts)
        assert (opts.version, opts.transformations) == (None, None), "the caller's options are not changed"

    requests = run(program).requests
    assert [(each["object"]["data"], each["protect"]) for each in requests] == [({"k": "v"}, True)] * 3


@pytest.mark.parametrize("mode", ["error", "off"])
def test_a_missing_required_field_is_a_type_error(mode):
    with pytest.raises(TypeError, match="Missing required property 'spec'"):
        run(lambda: k8s.apps.v1.Deployment("d"), config={"pulumi-k8s:validation": mode})


def test_a_patch_sends_the_base_kind_and_aliases_the_other_patches():
    request = run(lambda: k8s.resource.v1beta2.ResourceClaimPatch("p", metadata={"name": "a"})).request("p")
    assert request["type"] == "kubernetes:resource.k8s.io/v1beta2:ResourceClaimPatch"
    assert request["object"]["kind"] == "ResourceClaim"
    assert [alias["spec"]["type"] for alias in request["aliases"]] == [
        f"kubernetes:resource.k8s.io/{version}:ResourceClaimPatch"
        for version in ("v1", "v1alpha1", "v1alpha2", "v1alpha3", "v1beta1")
    ]


def test_secret_data_is_marked():
    request = run(lambda: k8s.core.v1.Secret("s", string_data={"a": "b"})).request("s")
    assert request["object"]["stringData"] == secret({"a": "b"})
    assert request["additionalSecretOutputs"] == ["data", "stringData"]


def test_a_change_made_after_the_constructor_is_sent_and_is_no_false_alarm():
    def program():
        container, volumes = {"image": "nginx", "volume_mounts": [{"name": "data", "mount_path": "/data"}]}, []
        k8s.core.v1.Pod("p", spec={"containers": [container], "volumes": volumes})
        container["name"] = "web"
        volumes.append(k8s.core.v1.VolumeArgs(name="data", empty_dir={}))

    spec = run(program).inputs("p")["spec"]
    assert (spec["containers"][0]["name"], spec["volumes"]) == ("web", [{"name": "data", "emptyDir": {}}])


def test_outputs_are_typed_and_keep_secrets_and_known_parts():
    seen = {}

    def program():
        service = k8s.core.v1.Service("s")
        port = service.spec.ports[0]
        port.apply(lambda value: seen.update(port=value))
        pulumi.export("address", service.spec.cluster_ip)
        pulumi.export("labels", service.metadata.labels)

    state = {"spec": {"clusterIP": UNKNOWN, "ports": [{"nodePort": 30000, "port": 80}]}}
    state["metadata"] = {"labels": {"a": secret("b")}}
    exports = run(program, preview=True, respond=lambda _: state).exports
    assert exports == {"address": UNKNOWN, "labels": secret({"a": "b"})}
    assert type(seen["port"]) is k8s.core.v1.outputs.ServicePort
    assert repr(seen["port"]) == "{'port': 80, 'node_port': 30000}"


def test_a_subclass_is_a_resource_and_can_get():
    class Settings(k8s.core.v1.ConfigMap):
        def __init__(self, name, colour):
            super().__init__(name, data={"colour": colour})

    def program():
        pulumi.export("made", Settings("made", "red").data)
        pulumi.export("read", Settings.get("read", "default/read").data)

    recording = run(program, respond=lambda request: request.get("object") or {"data": {"id": request["id"]}})
    assert recording.exports == {"made": {"colour": "red"}, "read": {"id": "default/read"}}


def test_provider_settings_come_from_arguments_then_the_environment(monkeypatch):
    monkeypatch.setenv("KUBECONFIG", "/some/path")
    monkeypatch.setenv("PULUMI_K8S_ENABLE_CONFIGMAP_MUTABLE", "T")
    monkeypatch.setenv("PULUMI_K8S_DELETE_UNREACHABLE", "yes")  # not a boolean, so unset
    monkeypatch.setenv("PULUMI_K8S_ENABLE_SERVER_SIDE_APPLY", "true")
    monkeypatch.setenv("PULUMI_K8S_CLIENT_QPS", "2.5")

    def program():
        k8s.Provider("p", enable_server_side_apply=False, kube_client_settings=k8s.KubeClientSettingsArgs(timeout=9))

    assert run(program).inputs("p") == {
        "kubeconfig": "/some/path",
        "enableConfigMapMutable": "true",
        "enableServerSideApply": "false",
        "kubeClientSettings": '{"qps": 2.5, "timeout": 9}',
    }


def test_the_plugin_file_names_the_official_provider():
    plugin = json.loads(Path(k8s.__file__).with_name("pulumi-plugin.json").read_text())
    assert (plugin["resource"], plugin["name"], plugin["version"]) == (True, "kubernetes", "4.34.2")
