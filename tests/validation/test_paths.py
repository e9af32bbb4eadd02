"""Property paths in resource options."""

import pulumi
import pytest

import pulumi_k8s as k8s
from tests.support.monitor import run

POD = "spec.template.spec"


def register(cls=k8s.apps.v1.DeploymentPatch, config=None, **options):
    opts = pulumi.ResourceOptions(**options)
    return run(lambda: cls("d", metadata={"name": "d"}, opts=opts) and None, config=config)


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("spec.min_ready_seconds", "spec.minReadySeconds"),
        ("spec.minReadySeconds", None),
        (f"{POD}.init_containers[0].image_pull_policy", f"{POD}.initContainers[0].imagePullPolicy"),
        (f"{POD}.containers[*].volumeMounts[*].sub_path", f"{POD}.containers[*].volumeMounts[*].subPath"),
        (f"{POD}.containers.*.env_from", f"{POD}.containers.*.envFrom"),
        ("spec.*.match_labels.my_label", "spec.*.matchLabels.my_label"),
        ('["spec"]["min_ready_seconds"]', '["spec"]["minReadySeconds"]'),
        (f'{POD}.node_selector["a.b/host_ipc"]', f'{POD}.nodeSelector["a.b/host_ipc"]'),
        ('metadata.annotations["say \\"owner_references\\""]', None),
        ("metadata.labels.generate_name", None),
        ("status.ready_replicas", "status.readyReplicas"),
        ("*", None),
    ],
)
def test_a_path_is_sent_in_wire_spelling(given, sent):
    recording = register(ignore_changes=[given], replace_on_changes=[given], hide_diffs=[given])
    for option in ("ignoreChanges", "replaceOnChanges", "hideDiffs"):
        assert recording.request("d")[option] == [sent or given]
    assert recording.warnings == []


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("spec.replica", "DeploymentSpec has no field replica. Did you mean replicas?"),
        ("replicas", "It belongs under spec."),
        (f"{POD}.containers.image", "Put [*] or an index after it."),
        ("metadata.annotations.example.com/a", 'Write a key that has dots as ["example.com/key"].'),
        ("spec[replicas]", "is not a property path"),
    ],
)
def test_a_path_that_the_schema_lacks_is_a_warning(given, expected):
    recording = register(ignore_changes=[given])
    (warning,) = recording.warnings
    assert expected in warning
    assert recording.request("d")["ignoreChanges"] == [given]


def test_paths_from_transformations_are_translated_and_no_options_are_changed():
    shared = pulumi.ResourceOptions(ignore_changes=["spec.cluster_ip"])

    def transformation(args):
        return pulumi.ResourceTransformationResult(args.props, shared)

    recording = register(k8s.core.v1.ServicePatch, {"pulumi-k8s:validation": "off"}, transformations=[transformation])
    assert recording.request("d")["ignoreChanges"] == ["spec.clusterIP"]
    assert shared.ignore_changes == ["spec.cluster_ip"]


def test_what_has_no_schema_is_left_alone():
    opts = pulumi.ResourceOptions(ignore_changes=["spec.my_field", "metadata.owner_references", "other.a_b"])
    recording = run(lambda: k8s.apiextensions.CustomResource("d", "a.b/v1", "A", opts=opts) and None)
    assert recording.request("d")["ignoreChanges"] == ["spec.my_field", "metadata.ownerReferences", "other.a_b"]
    assert recording.warnings == []


def test_an_input_that_the_provider_adds_is_no_warning():
    opts = pulumi.ResourceOptions(ignore_changes=["checksum", "repository_opts.ca_file"])
    recording = run(lambda: k8s.helm.v3.Release("d", chart="a", opts=opts) and None)
    assert recording.request("d")["ignoreChanges"] == ["checksum", "repositoryOpts.caFile"]
    assert recording.warnings == []
