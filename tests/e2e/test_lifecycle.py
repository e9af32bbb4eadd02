"""The SDK under the real engine and provider. Results are read from the API server."""

import base64
import json
import time

import pytest

WEB = """
    import pulumi
    import pulumi_k8s as k8s

    config = pulumi.Config()
    labels = {"app": "web"}
    web = k8s.apps.v1.Deployment(
        "web",
        metadata=k8s.meta.v1.ObjectMetaArgs(name="web", namespace=config.require("namespace")),
        spec={
            "replicas": config.require_int("replicas"),
            "selector": {"match_labels": labels},
            "template": {
                "metadata": {"labels": labels, "annotations": {"stand-in-node/start-after": "4"}},
                "spec": {"containers": [k8s.core.v1.ContainerArgs(name="web", image="nginx")]},
            },
        },
    )
    pulumi.export("ready", web.status.ready_replicas)
"""

PATCHES = """
    import pulumi
    import pulumi_k8s as k8s

    config = pulumi.Config()
    for name, patch in config.require_object("patches").items():
        annotations = {"pulumi.com/patchForce": "true"} if patch.get("force") else None
        metadata = {"name": "shared", "namespace": config.require("namespace"), "annotations": annotations}
        k8s.core.v1.ConfigMapPatch(name, metadata=metadata, data=patch["data"])
"""

CHAIN = """
    import json

    import pulumi
    import pulumi_k8s as k8s

    metadata = {"namespace": pulumi.Config().require("namespace")}
    k8s.core.v1.ConfigMap("apart", metadata=metadata)
    first = k8s.core.v1.ConfigMap("first", metadata=metadata, data=dict.fromkeys("qwertyuiop", "x"))
    name = first.metadata.name.apply(lambda name: f"{name}-copy")
    k8s.core.v1.ConfigMap("second", metadata={**metadata, "name": name}, data={"text": first.data.apply(json.dumps)})
"""

IMPORT = """
    import pulumi
    import pulumi_k8s as k8s

    namespace = pulumi.Config().require("namespace")
    options = pulumi.ResourceOptions(import_=f"{namespace}/report", ignore_changes=["spec"])
    report = k8s.batch.v1.CronJob("report", options, metadata={"name": "report", "namespace": namespace}, spec={})
    pulumi.export("uid", report.metadata.uid)
"""

CLAIM = """
    import pulumi
    import pulumi_k8s as k8s

    config = pulumi.Config()
    request = {"device_class_name": "gpu"}
    if config.require("version") == "v1beta2":
        request = {"exactly": request}
    if config.get_bool("readEarly"):  # stands in for a Pulumi that reads aliases in its constructor
        from pulumi_k8s._runtime import aliases

        aliases._put_back = lambda *_: None
    parent = None
    for level in range(config.get_int("depth") or 0):
        parent = pulumi.ComponentResource(f"my:app:Level{level}", "level", opts=pulumi.ResourceOptions(parent=parent))
    getattr(k8s.resource, config.require("version")).ResourceClaim(
        "claim",
        pulumi.ResourceOptions(parent=parent),
        metadata={"name": "claim", "namespace": config.require("namespace")},
        spec={"devices": {"requests": [{"name": "gpu", **request}]}},
    )
"""

SECRETS = """
    import pulumi
    import pulumi_k8s as k8s

    namespace = pulumi.Config().require("namespace")
    settings = k8s.core.v1.ConfigMap.get("settings", f"{namespace}/settings")
    theirs = k8s.core.v1.Secret.get("theirs", f"{namespace}/theirs")
    ours = k8s.core.v1.Secret(
        "ours", metadata={"name": "ours", "namespace": namespace}, string_data={"password": "written-by-us"}
    )
    pulumi.export("colour", settings.data["colour"])
    pulumi.export("uid", settings.metadata.uid)
    pulumi.export("theirs", theirs.data)
    pulumi.export("ours", ours)
"""


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def test_preview_up_update_refresh_destroy(stack, cluster, namespace):
    path = f"/apis/apps/v1/namespaces/{namespace}/deployments/web"
    project = stack(WEB, config={"namespace": namespace, "replicas": 2})

    assert project.preview().changes == {"create": 2}
    assert cluster.request("GET", path)[0] == 404

    started = time.monotonic()
    result = project.up()
    created = cluster.get(path)
    assert time.monotonic() - started > 4, "the Pods take that long to become ready"
    assert created["status"]["readyReplicas"] == result.outputs["ready"] == 2

    assert project.up().changes == {"same": 2}
    assert cluster.get(path)["metadata"]["generation"] == created["metadata"]["generation"]

    project.set_config({"replicas": 3})
    assert project.up().changes == {"same": 1, "update": 1}
    updated = cluster.get(path)
    assert (updated["spec"]["replicas"], updated["metadata"]["uid"]) == (3, created["metadata"]["uid"])

    cluster.request("PATCH", path, {"spec": {"replicas": 1}}, "application/merge-patch+json")
    project.refresh()
    (state,) = [each for each in project.export_state()["resources"] if each["type"].endswith(":Deployment")]
    assert state["outputs"]["spec"]["replicas"] == 1

    project.destroy()
    assert cluster.request("GET", path)[0] == 404


def test_patches_own_fields_conflict_and_leave_the_object(stack, cluster, namespace):
    collection = f"/api/v1/namespaces/{namespace}/configmaps"
    body = {"metadata": {"name": "shared"}, "data": {"theirs": "1", "contested": "1"}}
    uid = cluster.request("POST", f"{collection}?fieldManager=someone-else", body)[1]["metadata"]["uid"]

    def live():
        return cluster.get(f"{collection}/shared")

    patches = {"first": {"data": {"a": "1"}}, "second": {"data": {"b": "2"}}}
    project = stack(PATCHES, config={"namespace": namespace, "patches": patches})
    project.up()
    assert live()["data"] == {"theirs": "1", "contested": "1", "a": "1", "b": "2"}
    owned = [set(entry["fieldsV1"]["f:data"]) - {"."} for entry in live()["metadata"]["managedFields"]]
    assert sorted(owned, key=sorted) == [{"f:a"}, {"f:b"}, {"f:contested", "f:theirs"}]

    project.set_config({"patches": patches | {"third": {"data": {"contested": "3"}}}})
    conflict = project.up(check=False)
    assert not conflict.ok
    assert 'conflict with "someone-else"' in conflict.output
    assert live()["data"]["contested"] == "1"

    project.set_config({"patches": patches | {"third": {"data": {"contested": "3"}, "force": True}}})
    project.up()
    assert live()["data"]["contested"] == "3"

    project.destroy()
    assert (live()["data"], live()["metadata"]["uid"]) == ({"theirs": "1"}, uid)


@pytest.mark.parametrize("config", [{}, {"depth": "2"}, {"depth": "2", "readEarly": "true"}], ids=str)
def test_moving_to_another_api_version_keeps_the_object(stack, cluster, namespace, config):
    path = f"/apis/resource.k8s.io/v1beta2/namespaces/{namespace}/resourceclaims/claim"
    project = stack(CLAIM, config={"namespace": namespace, "version": "v1beta1", **config})
    project.up()
    uid = cluster.get(path)["metadata"]["uid"]

    project.set_config({"version": "v1beta2"})
    assert project.up().changes.keys() <= {"same", "update"}
    assert cluster.get(path)["metadata"]["uid"] == uid
    types = [resource["type"] for resource in project.export_state()["resources"]]
    assert [type_ for type_ in types if "Claim" in type_] == ["kubernetes:resource.k8s.io/v1beta2:ResourceClaim"]


def test_get_reads_objects_and_secrets_stay_hidden(stack, cluster, namespace):
    api = f"/api/v1/namespaces/{namespace}"
    _, settings = cluster.request(
        "POST", f"{api}/configmaps", {"metadata": {"name": "settings"}, "data": {"colour": "red"}}
    )
    cluster.request("POST", f"{api}/secrets", {"metadata": {"name": "theirs"}, "stringData": {"key": "read-by-us"}})
    project = stack(SECRETS, config={"namespace": namespace})

    preview, result = project.preview("--diff"), project.up("--diff")
    assert (result.outputs["colour"], result.outputs["uid"]) == ("red", settings["metadata"]["uid"])
    assert result.outputs["theirs"] == {"key": encoded("read-by-us")}
    assert cluster.get(f"{api}/secrets/ours")["data"] == {"password": encoded("written-by-us")}

    stored = "".join(path.read_text(errors="replace") for path in project.backend.rglob("*.json*"))
    assert "ciphertext" in stored
    for value in ("written-by-us", "read-by-us"):
        for text in (stored, preview.output, result.output):
            assert value not in text
            assert encoded(value) not in text

    project.destroy()
    assert cluster.get(f"{api}/secrets/theirs")


def test_a_targeted_update_passes_over_new_resources_and_text_from_a_map_is_stable(stack, cluster, namespace):
    def live():
        items = cluster.get(f"/api/v1/namespaces/{namespace}/configmaps")["items"]
        return {item["metadata"]["name"]: item for item in items if item["metadata"]["name"] != "kube-root-ca.crt"}

    project = stack(CHAIN, config={"namespace": namespace})
    project.up("--target", "**::apart")  # the second's name is "None-copy" in this run
    assert [name.partition("-")[0] for name in live()] == ["apart"]

    project.up()
    (second,) = [item for name, item in live().items() if name.endswith("-copy")]
    assert list(json.loads(second["data"]["text"])) == sorted("qwertyuiop")
    project.preview(expect_no_changes=True)


def test_an_import_may_ignore_a_spec_that_is_only_a_stub(stack, cluster, namespace):
    collection = f"/apis/batch/v1/namespaces/{namespace}/cronjobs"
    pod = {"restartPolicy": "Never", "containers": [{"name": "report", "image": "busybox"}]}
    spec = {"schedule": "0 3 * * *", "suspend": True, "jobTemplate": {"spec": {"template": {"spec": pod}}}}
    _, made = cluster.request("POST", collection, {"metadata": {"name": "report"}, "spec": spec})

    project = stack(IMPORT, config={"namespace": namespace})
    assert project.up().outputs["uid"] == made["metadata"]["uid"]
    assert cluster.get(f"{collection}/report")["spec"] == made["spec"]
