"""Look-ups under the real engine."""

from pathlib import Path

import pytest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "lookup"

PROVIDERS = """
    import pulumi
    import {sdk} as sdk
    import pulumi_k8s as k8s
    from pulumi_k8s import lookup

    config = pulumi.Config()
    kubeconfig, namespace = config.require_secret("kubeconfig"), config.require("namespace")
    known = sdk.Provider("known", kubeconfig=kubeconfig, namespace=namespace)
    made = k8s.core.v1.ConfigMap("made", data={{"a": "b"}}, opts=pulumi.ResourceOptions(provider=known))
    late = sdk.Provider("late", kubeconfig=made.id.apply(lambda _: kubeconfig), namespace=namespace)

    def show(label, found):
        pulumi.export(label, found.apply(lambda it: print(f"resolved {{label}}") or it.data))

    show("known", lookup.find(k8s.core.v1.ConfigMap, "present", provider=known))
    show("late", lookup.find(k8s.core.v1.ConfigMap, "present", provider=late))
    show("made", lookup.find(k8s.core.v1.ConfigMap, made.id.apply(lambda id: id.split("/")[1]), provider=known))
    show("secret", lookup.find(k8s.core.v1.Secret, "present", provider=known))
"""


def test_the_example_branches(stack, cluster, namespace):
    path = f"/api/v1/namespaces/{namespace}"
    project = stack(EXAMPLE, config={"namespace": namespace})
    assert project.preview().changes == {"create": 4}
    assert project.up().outputs == {"cache": "own-cache:6379"}
    shared = {"metadata": {"name": "shared-cache"}, "spec": {"ports": [{"port": 7000}]}}
    assert cluster.request("POST", f"{path}/services", shared)[0] == 201
    assert project.up().outputs == {"cache": "shared-cache:7000"}
    assert cluster.get(f"{path}/configmaps/settings")["data"] == {"cache": "shared-cache:7000"}
    types = {resource["type"] for resource in project.export_state()["resources"]}
    assert types == {"pulumi:pulumi:Stack", "pulumi:providers:kubernetes", "kubernetes:core/v1:ConfigMap"}


@pytest.mark.parametrize("sdk", ["pulumi_k8s", "pulumi_kubernetes"])
def test_an_explicit_provider(stack, cluster, namespace, sdk):
    for plural, value in (("configmaps", "plain"), ("secrets", "aHVudGVyMg==")):
        body = {"metadata": {"name": "present"}, "data": {"key": value}}
        assert cluster.request("POST", f"/api/v1/namespaces/{namespace}/{plural}", body)[0] == 201
    # The ambient user may read nothing, so every answer shows that the provider's own was used.
    options = {"config": {"namespace": namespace}, "kubeconfig": cluster.unprivileged_kubeconfig}
    project = stack(PROVIDERS.format(sdk=sdk), **options)
    project.set_config({"kubeconfig": cluster.kubeconfig.read_text()}, secret=True)

    previewed = project.preview().output
    assert [label for label in ("known", "late", "made") if f"resolved {label}" in previewed] == ["known"]
    result = project.up()
    plain = {"key": "plain"}
    assert result.outputs == {"known": plain, "late": plain, "made": {"a": "b"}, "secret": {"key": "aHVudGVyMg=="}}
    assert "aHVudGVyMg" not in project.state_file.read_text() + result.output + previewed
    resources = project.export_state()["resources"]
    assert [each["urn"].rpartition("::")[2] for each in resources] == ["project-test", "known", "made", "late"]
    assert resources[0]["outputs"]["known"] == plain  # a secret kubeconfig does not make the answer secret


def test_an_official_provider_of_the_ambient_cluster_adds_nothing_to_the_state(stack):
    project = stack("""
        import pulumi
        import pulumi_kubernetes
        import pulumi_k8s as k8s
        from pulumi_k8s import lookup

        found = lookup.find(k8s.core.v1.Namespace, "default", provider=pulumi_kubernetes.Provider("ambient"))
        pulumi.export("found", found)
    """)
    assert project.up().outputs["found"]["metadata"]["name"] == "default"
    assert [each["urn"].rpartition("::")[2] for each in project.export_state()["resources"]] == [
        "project-test",
        "ambient",
    ]


def test_only_an_official_provider_with_no_cluster_settings_needs_the_built_in_provider(stack, cluster):
    program = """
        import pulumi
        import {sdk} as sdk
        import pulumi_k8s as k8s
        from pulumi_k8s import lookup

        pulumi.export("found", lookup.find(k8s.core.v1.Namespace, "default", provider=sdk.Provider("p")).metadata.name)
    """
    project = stack(program.format(sdk="pulumi_kubernetes"), kubeconfig=None)
    folder = Path(project.env["HOME"], ".kube")
    folder.mkdir()
    (folder / "config").write_text(cluster.kubeconfig.read_text())
    for sdk, added in (("pulumi_kubernetes", ["pulumi:providers:pulumi"]), ("pulumi_k8s", [])):
        project.set_program(program.format(sdk=sdk))
        assert project.up().outputs == {"found": "default"}
        types = [each["type"] for each in project.export_state()["resources"]]
        assert types == ["pulumi:pulumi:Stack", "pulumi:providers:kubernetes", *added]
        project.preview(expect_no_changes=True)


def test_a_provider_that_renders_has_no_cluster(stack, tmp_path):
    program = f"""
        import pulumi_kubernetes
        import pulumi_k8s as k8s
        from pulumi_k8s import lookup

        provider = pulumi_kubernetes.Provider("files", render_yaml_to_directory={str(tmp_path)!r})
        lookup.find(k8s.core.v1.Namespace, "default", provider=provider)
    """
    result = stack(program, kubeconfig=None).preview(check=False)
    assert not result.ok
    assert "__main__.py:7: the look-up of Namespace failed: its provider renders YAML" in result.output
