"""What `pulumi up` shows for a mistake."""

import pytest

START = """\
import pulumi
import pulumi_k8s as k8s

metadata = {"name": "wrong", "namespace": pulumi.Config().require("namespace")}
source = k8s.core.v1.ConfigMap("source", metadata=metadata | {"name": "source"})
"""


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            'k8s.core.v1.ConfigMap("wrong", metadata=metadata | {"lables": {}})',
            "metadata.lables: ObjectMeta has no such field. Did you mean labels?",
        ),
        (
            'k8s.core.v1.ConfigMap("wrong", metadata=metadata | {"labels": {"a": source.id}})',
            'metadata.labels["a"]: is not a label value',
        ),
        (
            'k8s.core.v1.Secret("wrong", metadata=metadata, data={"a": pulumi.Config().require_secret("password")})',
            'data["a"]: is not base64',
        ),
    ],
    ids=["in the constructor", "inside an Output", "in a secret"],
)
def test_a_mistake_stops_the_resource(stack, cluster, namespace, line, expected):
    project = stack(START + line, config={"namespace": namespace})
    project.set_config({"password": "hunter2!"}, secret=True)
    result = project.up(check=False)
    assert not result.ok
    assert "__main__.py:6: " in result.output
    assert expected in result.output
    for unwanted in ("Traceback", "_runtime", "hunter2", "[secret]"):
        assert unwanted not in result.output
    assert not [step for step in result.steps if step.urn.endswith("::wrong")]
    for resource in ("configmaps", "secrets"):
        assert cluster.request("GET", f"/api/v1/namespaces/{namespace}/{resource}/wrong")[0] == 404


def test_the_engine_obeys_a_translated_path_and_the_stacks_own_naming(stack, cluster, namespace):
    program = """
        import pulumi
        import pulumi_k8s as k8s

        config = pulumi.Config()
        k8s.core.v1.Service(
            "s" * 60,
            metadata={"namespace": config.require("namespace")},
            spec={"type": "ExternalName", "external_name": config.require("host")},
            opts=pulumi.ResourceOptions(ignore_changes=["spec.external_name"]),
        )
    """
    project = stack(program, config={"namespace": namespace, "host": "a.example.com"})
    project.pulumi("config", "set", "--path", "pulumi:autonaming.mode", "verbatim")
    project.up()
    project.set_config({"host": "b.example.com"})
    project.up(expect_no_changes=True)
    assert cluster.get(f"/api/v1/namespaces/{namespace}/services/{'s' * 60}")["spec"]["externalName"] == "a.example.com"
