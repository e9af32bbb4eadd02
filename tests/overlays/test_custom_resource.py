import copy
import pickle

import pulumi
import pytest

import pulumi_k8s as k8s
from pulumi_k8s.apiextensions import CustomResource, CustomResourceArgs, CustomResourcePatch
from tests.support.monitor import secret
from tests.support.overlays import run

KIND = ("example.com/v1", "Widget")
LIVE = {
    "apiVersion": "example.com/v1",
    "kind": "Widget",
    "metadata": {"name": "w", "resourceVersion": "7", "generation": 2, "ownerReferences": [{"apiVersion": "v1"}]},
    "status": {"readyReplicas": 1},
}


def test_any_top_level_field_is_sent_as_written():
    def program():
        others = {"opts": {"a_b": 1}, "api_version": "old", "_name": "n"}
        made = CustomResource("w", *KIND, id="i", urn="u", args=[1], self=2, get=3, max_age=4, other_fields=others)
        pulumi.export("outputs", [made.id, made.max_age, made.api_version, made.pulumi_resource_name])

    recording = run(program)
    given = {"id": "i", "urn": "u", "args": [1], "self": 2, "get": 3, "max_age": 4}
    given |= {"opts": {"a_b": 1}, "api_version": "old", "_name": "n"}
    assert recording.inputs("w") == {"apiVersion": "example.com/v1", "kind": "Widget", **given}
    assert recording.exports == {"outputs": ["w-id", 4, "example.com/v1", "w"]}


@pytest.mark.parametrize(
    "make",
    [
        lambda: CustomResource("w", *KIND),
        lambda: CustomResourcePatch("w", *KIND, metadata={"name": "w"}),
        lambda: CustomResource.get("w", *KIND, "shop/w"),
    ],
)
def test_status_and_typed_metadata(make):
    seen = []

    def program():
        made = make()
        made.metadata.apply(seen.append)
        pulumi.export("status", made.status)

    assert run(program, respond=lambda _: LIVE).exports == {"status": {"readyReplicas": 1}}
    for metadata in (seen[0], copy.deepcopy(seen[0]), pickle.loads(pickle.dumps(seen[0]))):
        assert isinstance(metadata, k8s.meta.v1.outputs.ObjectMeta)
        assert metadata == LIVE["metadata"]
        assert metadata.resource_version == metadata["resourceVersion"] == metadata.get("resource_version") == "7"
        assert (repr(metadata.generation), metadata.owner_references[0].api_version) == ("2", "v1")
        assert metadata.labels is metadata.get("labels") is None


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: CustomResource("w", *KIND, metadata={"lables": {}}), r"Widget 'w' is invalid:\n  metadata.lables"),
        (lambda: CustomResourcePatch("w", *KIND, spec={}), "a Patch needs metadata.name"),
        (lambda: CustomResource("w", pulumi.Output.from_input("a/v1"), "Widget"), "as plain strings"),
        (lambda: CustomResource("w", *KIND, opts={"a": 1}), "needs a pulumi.ResourceOptions"),
        (lambda: CustomResource("w", *KIND, apiVersion="b/v1"), "another argument for the field 'apiVersion'"),
        (lambda: CustomResource("w", *KIND, a=1, other_fields={"a": 2}), "another argument for the field 'a'"),
        (lambda: CustomResource("w", *KIND, options=pulumi.ResourceOptions()), "options: ResourceOptions cannot be"),
    ],
)
def test_a_mistake_is_reported_on_its_line(make, message):
    with pytest.raises(k8s.ValidationError, match=rf"(?s)test_custom_resource.py:\d+: .*{message}"):
        run(lambda: make() and None)


def test_the_data_of_a_secret_is_secret():
    recording = run(lambda: CustomResource("s", "v1", "Secret", stringData={"k": "not-real"}) and None)
    assert recording.inputs("s")["stringData"] == secret({"k": "not-real"})


def test_the_args_class_is_an_input_type():
    def program():
        args = CustomResourceArgs(api_version="a/v1", kind="Widget")
        args.spec = {"a": args.kind}
        k8s.yaml.v2.ConfigGroup("g", objs=[args])

    assert run(program).inputs("g") == {"objs": [{"apiVersion": "a/v1", "kind": "Widget", "spec": {"a": "Widget"}}]}
