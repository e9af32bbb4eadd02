"""Both SDKs in one program, and our objects in the hands of Pulumi itself."""

import copy
import inspect
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pulumi
import pytest

from pulumi_k8s._runtime.references import registered_class
from tests.parity import observe, official
from tests.parity.differences import unexplained
from tests.parity.official import OURS, THEIRS
from tests.support import monitor

REFERENCES = """
import {first}, {second}
import pulumi, pulumi_k8s, pulumi_kubernetes
from tests.support import monitor

def reference(request):
    return {{monitor.SIGNATURE: "5cf8f73096256a8f31e491e813e4eb8e", "urn": request["urn"], "id": "an-id"}}

def respond(request):
    return {{"resources": [*map(reference, recording.requests[:3])]}} if request.get("remote") else request["object"]

def show(resources):
    print(*(f"{{type(each).__module__}}.{{type(each).__name__}}" for each in resources))
    resources[1].metadata.apply(lambda metadata: print(type(metadata).__module__, metadata.generate_name))

def program():
    provider = pulumi_kubernetes.Provider("p", context="c")
    options = pulumi.ResourceOptions(provider=provider)
    first = pulumi_kubernetes.core.v1.ConfigMap("theirs", options, metadata={{"generate_name": "a-"}})
    second = pulumi_k8s.rbac.v1.RolePatch("ours", pulumi.ResourceOptions(depends_on=[first]), metadata={{"name": "r"}})
    {first}.yaml.v2.ConfigGroup("group", pulumi.ResourceOptions(depends_on=[second]), yaml="").resources.apply(show)

recording = monitor.Recording()
monitor.run(program, respond=respond, recording=recording)
"""


@pytest.mark.parametrize(("first", "second"), [(OURS, THEIRS), (THEIRS, OURS)], ids=["ours first", "theirs first"])
def test_references_come_back_as_our_classes_in_either_order_of_imports(first, second):
    text = REFERENCES.format(first=first.__name__, second=second.__name__)
    done = subprocess.run([sys.executable, "-c", text], capture_output=True, text=True, cwd=Path(__file__).parents[2])
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines() == [
        "pulumi_k8s.Provider pulumi_k8s.core.v1.ConfigMap pulumi_k8s.rbac.v1.RolePatch",
        "pulumi_k8s.meta.v1.outputs a-",
    ]


SELECTOR = {"matchExpressions": [{"key": "a_b", "operator": "Exists"}], "matchLabels": {"match_labels": "kept"}}
POLICY = {"podSelector": SELECTOR, "ingress": [{"ports": [{"port": 80, "endPort": 90}]}], "policyTypes": ["Ingress"]}


@pytest.mark.parametrize(("giver", "taker"), [(OURS, THEIRS), (THEIRS, OURS)], ids=["to theirs", "to ours"])
@pytest.mark.parametrize("preview", [False, True])
def test_outputs_of_one_are_inputs_of_the_other(giver, taker, preview):
    def program():
        first = giver.networking.v1.NetworkPolicy("first", spec=POLICY)
        taker.networking.v1.NetworkPolicy("whole", spec=first.spec)
        parts = {name: getattr(first.spec, name) for name in ("pod_selector", "ingress", "policy_types")}
        taker.networking.v1.NetworkPolicy("parts", spec=parts)
        first.spec.apply(lambda spec: taker.networking.v1.NetworkPolicy("plain", spec=spec).urn)

    recording = monitor.run(program, preview=preview)
    assert [recording.inputs(name)["spec"] for name in ("whole", "parts", "plain")] == [POLICY] * 3
    assert recording.request("whole")["dependencies"] == [recording.request("first")["urn"]]


def an_args(k8s):
    """With the keywords out of order, dicts inside, and an Output."""
    return k8s.core.v1.ContainerArgs(
        working_dir=pulumi.Output.secret("/srv"),
        ports=[k8s.core.v1.ContainerPortArgs(host_ip="::1", container_port=80), {"container_port": 81}],
        name="web",
        liveness_probe={"http_get": {"port": "http", "http_headers": [{"name": "a_b", "value": "c"}]}},
        resources={"limits": {"huge_pages": "1"}},
    )


def an_output(k8s):
    spec = {"selector": {"a_b": "c"}, "ports": [{"name": "web", "port": 80, "targetPort": 8080}]}
    return k8s.core.v1.Service("source", spec=spec).spec


USES = {
    "from_input": pulumi.Output.from_input,
    "all": lambda value: pulumi.Output.all(value, [value]),
    "all by name": lambda value: pulumi.Output.all(it=value),
    "secret": pulumi.Output.secret,
    "json_dumps": lambda value: pulumi.Output.json_dumps(value, default=vars),
    "to_json": lambda value: pulumi.Output.from_input(value).apply(pulumi.runtime.to_json),
    "deepcopy": lambda value: pulumi.Output.from_input(value).apply(copy.deepcopy),
    "pickle": lambda value: pulumi.Output.from_input(value).apply(lambda known: pickle.loads(pickle.dumps(known))),
    "apply json": lambda value: as_output(value).apply(lambda known: json.dumps(known, default=_vars_or_name)),
    "as it is": lambda value: value,
}


def as_output(value):
    return value if isinstance(value, pulumi.Output) else pulumi.Output.from_input(0).apply(lambda _: value)


def _vars_or_name(value):
    return "output" if isinstance(value, pulumi.Output) else vars(value)


@pytest.mark.parametrize("make", [an_args, an_output])
@pytest.mark.parametrize("use", USES)
def test_pulumi_treats_our_objects_as_it_treats_theirs(make, use):
    def observed(k8s):
        seen = {}

        async def program():
            value = USES[use](make(k8s))
            pulumi.export("it", value)
            pulumi.ComponentResource("test:index:Local", "local", {"it": value}).register_outputs({"it": value})
            pulumi.ComponentResource("test:index:Remote", "remote", {"it": value}, remote=True)
            pulumi.CustomResource("test:index:Custom", "custom", {"it": value})
            seen["value"] = await observe.output(as_output(value))

        recording = monitor.run(program)
        assert recording.inputs("custom")["it"]
        return seen | recording.outputs | {each["name"]: observe.request(each) for each in recording.requests}

    assert unexplained(observed(THEIRS), observed(OURS)) == []


def test_pulumi_finds_typed_outputs_on_a_resource():
    def observed(k8s):
        seen = []

        async def program():
            service = k8s.core.v1.Service("x")
            seen.append(await observe.output(pulumi.get(service, "spec")))
            assert service.spec is service.spec
            pulumi.export("whole", service)

        answer = {"spec": {"ports": [{"port": 80}]}, "metadata": {"generateName": "a-", "newerField": 1}}
        return monitor.run(program, respond=lambda _: answer).exports, seen

    assert observed(OURS) == observed(THEIRS)


def test_a_child_from_another_sdk_is_left_alone():
    def program():
        parent = OURS.core.v1.Namespace("parent")
        child = THEIRS.core.v1.ConfigMap("child", pulumi.ResourceOptions(parent=parent), binary_data={"a_b": "YQ=="})
        OURS.core.v1.ConfigMap("grandchild", pulumi.ResourceOptions(parent=child), metadata={"generate_name": "a-"})

    recording = monitor.run(program)
    assert recording.inputs("child")["binaryData"] == {"a_b": "YQ=="}
    assert recording.inputs("grandchild")["metadata"] == {"generateName": "a-"}


@pytest.mark.parametrize("other", [OURS, THEIRS], ids=["ours", "theirs"])
def test_a_transformation_can_give_the_options_that_it_sees_to_another_resource(other):
    def add_twin(args):
        if args.name == "first":
            other.core.v1.ConfigMap("twin", args.opts, metadata={"generate_name": "b-"})

    def program():
        options = pulumi.ResourceOptions(transformations=[add_twin])
        OURS.core.v1.ConfigMap("first", options, metadata={"generate_name": "a-"})

    recording = monitor.run(program)
    assert [recording.inputs(name)["metadata"]["generateName"] for name in ("first", "twin")] == ["a-", "b-"]


def test_what_a_program_changes_after_the_constructor_returns():
    def observed(k8s):
        def program():
            first, second = k8s.core.v1.Namespace("first"), k8s.core.v1.Namespace("second")
            metadata, depends_on, paths = k8s.meta.v1.outputs.ObjectMeta(name="before"), [first], ["data"]
            options = pulumi.ResourceOptions(depends_on=depends_on, ignore_changes=paths)
            k8s.core.v1.ConfigMap("x", options, metadata=metadata)
            metadata["name"], options.protect = "after", True
            depends_on.append(second)

        return observe.request(monitor.run(program).request("x"))

    assert observed(OURS) == observed(THEIRS)
    assert observed(OURS)["object"]["metadata"] == {"name": "after"}


def test_a_secret_whose_value_is_another_secret():
    def sent(k8s):
        async def inner(_):
            return pulumi.Output.secret({"generate_name": "a-"})

        return monitor.run(lambda: k8s.core.v1.Pod("x", metadata=pulumi.Output.secret(0).apply(inner))).inputs("x")

    assert sent(OURS) == sent(THEIRS)
    assert sent(OURS)["metadata"] == monitor.secret(monitor.secret({"generateName": "a-"}))


def test_a_resource_made_from_its_urn():
    def observed(k8s):
        seen = []

        async def program():
            urn = await k8s.core.v1.Service("x", spec={"ports": [{"port": 80}]}).urn.future()
            options = pulumi.ResourceOptions(urn=urn, transformations=[lambda args: seen.append(dict(args.props))])
            again = k8s.core.v1.Service("x", options)
            seen.extend([await observe.output(each) for each in (again.kind, again.spec, again.status)])

        monitor.run(program)
        return seen

    assert observed(OURS) == observed(THEIRS)


def test_every_token_is_registered_to_its_class():
    for cls in official.generated_resources():
        if cls is not THEIRS.Provider:
            assert registered_class(cls.pulumi_type) is official.twin(OURS, cls)


@pytest.mark.parametrize("text", ["1", "true", "F", "yes", "2.5", ""])
def test_the_provider_reads_the_environment_alike(text, monkeypatch):
    for module in (official.modules()["provider"], official.modules()["_inputs"]):
        for name in re.findall(r"get_env\w*\('(\w+)'", inspect.getsource(module)):
            monkeypatch.setenv(name, text)

    def observed(k8s):
        def program():
            k8s.Provider("plain")
            k8s.Provider("dicts", helm_release_settings={}, kube_client_settings={"qps": 1}, enable_patch_force=False)
            helm, client = k8s.HelmReleaseSettingsArgs(repository_cache="c"), k8s.KubeClientSettingsArgs(timeout=3)
            k8s.Provider("args", k8s.ProviderArgs(helm_release_settings=helm, kube_client_settings=client))

        return {request["name"]: request["object"] for request in monitor.run(program).requests}

    assert observed(OURS) == observed(THEIRS)
    assert observed(OURS)["plain"]["kubeconfig"] == text
