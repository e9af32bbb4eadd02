"""A stack that one SDK deployed shows no change under the other."""

import json
import textwrap

import pytest

PROGRAM = """
import pulumi
{imports}

namespace = pulumi.Config().require("namespace")
group = namespace + ".example.com"
provider = k8s.Provider("cluster", namespace=namespace, kube_client_settings=k8s.KubeClientSettingsArgs(burst=200))
opts = pulumi.ResourceOptions(provider=provider)
no_wait = {{"pulumi.com/skipAwait": "true"}}
labels = {{"app": "web"}}

secret = k8s.core.v1.Secret("login", metadata={{"namespace": namespace}}, string_data={{"password": "not-real"}})
web = k8s.apps.v1.Deployment(
    "web",
    metadata=args.meta.v1.ObjectMetaArgs(namespace=namespace, annotations=no_wait),
    spec=args.apps.v1.DeploymentSpecArgs(
        selector={{"match_labels": labels}},
        template={{
            "metadata": {{"labels": labels}},
            "spec": {{"containers": [
                {{"name": "web", "image": "web:1", "env_from": [{{"secret_ref": {{"name": secret.metadata.name}}}}]}}
            ]}},
        }},
    ),
)
k8s.core.v1.NamespacePatch("team", metadata={{"name": namespace, "labels": {{"team": "web"}}}})

schema = {{"type": "object", "x_kubernetes_preserve_unknown_fields": True}}
crd = k8s.apiextensions.v1.CustomResourceDefinition(
    "widgets",
    metadata={{"name": "widgets." + group}},
    spec={{
        "group": group,
        "scope": "Namespaced",
        "names": {{"kind": "Widget", "plural": "widgets"}},
        "versions": [{{"name": "v1", "served": True, "storage": True, "schema": {{"open_apiv3_schema": schema}}}}],
    }},
)
after_crd = pulumi.ResourceOptions(provider=provider, depends_on=[crd])
widget = k8s.apiextensions.CustomResource(
    "widget", group + "/v1", "Widget", {{"max_size": 3}}, {{"name": "first", "labels": labels}}, after_crd
)
k8s.apiextensions.CustomResourcePatch(
    "colour", group + "/v1", "Widget", {{"colour": "red"}}, {{"name": widget.metadata["name"]}}, after_crd
)


def label(obj, opts):
    obj["metadata"].setdefault("labels", {{}})["transformed"] = "yes"


def config_map(name):
    return {{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {{"name": name}}, "data": {{"a": "1"}}}}


file = k8s.yaml.ConfigFile("file", "app.yaml", opts, [label], "pre", skip_await=True)
text = "{{apiVersion: %s/v1, kind: Widget, metadata: {{name: second}}, spec: {{maxSize: 4}}}}" % group
k8s.yaml.ConfigGroup("group", ["more/*.yaml"], [text], pulumi.ResourceOptions(parent=widget))
k8s.yaml.v2.ConfigFile("file2", file="v2.yaml", opts=opts)
k8s.yaml.v2.ConfigGroup("group2", objs=[config_map("objs")], yaml=text.replace("second", "third"), opts=after_crd)

local = args.helm.v3.LocalChartOpts("chart", namespace, {{"greeting": web.metadata.name.apply(len)}}, [label])
chart = k8s.helm.v3.Chart("three", local, opts)
k8s.helm.v4.Chart("four", chart="./chart", values={{"greeting": "four"}}, opts=opts)
k8s.helm.v3.Release("release", chart="./chart", namespace=namespace, values={{"greeting": "release"}}, opts=opts)

k8s.kustomize.Directory("kustomized", "one", opts, [label])
k8s.kustomize.v2.Directory("kustomized2", directory="two", opts=opts)

pulumi.export("widget", widget.metadata["name"])
pulumi.export("from_file", file.get_resource("v1/ConfigMap", "pre-file").metadata.name)
pulumi.export("from_chart", chart.get_resource("v1/ConfigMap", "three", namespace).data)
"""

OFFICIAL = "import pulumi_kubernetes as k8s\nargs = k8s"
OURS = "import pulumi_k8s as k8s\nargs = k8s"
OURS_FIRST = "import pulumi_k8s as k8s\nimport pulumi_kubernetes as args"
OFFICIAL_FIRST = "import pulumi_kubernetes as args\nimport pulumi_k8s as k8s"


def config_map(name):
    return json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {"a": "1"}})


FILES = {
    "app.yaml": textwrap.dedent("""\
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: file}
        data: {mode: "on"}
        ---
        apiVersion: v1
        kind: List
        metadata: {}
        items:
        - {apiVersion: v1, kind: Secret, metadata: {name: file}, stringData: {key: not-real}}
        - {apiVersion: v1, kind: Service, metadata: {name: file}, spec: {ports: [{port: 80, targetPort: 8080}]}}
        """),
    "more/a.yaml": config_map("more-a"),
    "more/b.yaml": config_map("more-b"),
    "v2.yaml": config_map("v2"),
    "chart/Chart.yaml": "apiVersion: v2\nname: local\nversion: 0.1.0\n",
    "chart/templates/settings.yaml": (
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n"
        "data:\n  greeting: {{ .Values.greeting | quote }}\n"
    ),
    **{f"{folder}/kustomization.yaml": f"namePrefix: {folder}-\nresources: [map.yaml]\n" for folder in ("one", "two")},
    **{f"{folder}/map.yaml": config_map("map") for folder in ("one", "two")},
}
RESOURCES = 32


def assert_no_changes(project, imports):
    project.set_program(PROGRAM.format(imports=imports))
    result = project.preview(expect_no_changes=True)
    assert result.changes == {"same": RESOURCES}
    assert "warning" not in result.output
    assert "Outputs:" not in result.output  # shown only when they change


@pytest.mark.parametrize(
    ("deployed_by", "others"),
    [(OFFICIAL, [OURS, OURS_FIRST, OFFICIAL_FIRST]), (OURS, [OFFICIAL])],
    ids=["from the official SDK", "and back"],
)
def test_changing_the_import_changes_nothing(stack, namespace, deployed_by, others):
    project = stack(PROGRAM.format(imports=deployed_by), files=FILES, config={"namespace": namespace})
    result = project.up()
    assert result.changes == {"create": RESOURCES}
    assert result.outputs == {"widget": "first", "from_file": "file", "from_chart": {"greeting": "12"}}
    for imports in others:
        assert_no_changes(project, imports)


def test_resources_that_are_exported_whole_give_the_same_outputs(stack, namespace):
    """Apart from the test above, as a preview shows such outputs as changed with any SDK."""
    program = PROGRAM + 'pulumi.export("whole", [widget, web, chart, file])'
    project = stack(program.format(imports=OFFICIAL), files=FILES, config={"namespace": namespace})
    before = project.up().outputs
    assert before["whole"][0]["kind"] == "Widget"
    assert before["whole"][0].pop("api_version") is None  # to the engine, the same as absent
    project.set_program(program.format(imports=OURS))
    assert project.up(expect_no_changes=True).outputs == before
