import json
import subprocess
import time

import pytest

from tools.control_plane import START_AFTER
from tools.errors import ToolError
from tools.toolchain import KUBERNETES_VERSION

CONTAINERS = [{"name": "app", "image": "app:1"}]


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return result


def create(plane, path, body):
    status, answer = plane.request("POST", path, body)
    assert status == 201, answer
    return f"{path}/{answer['metadata']['name']}"


def test_serves_the_pinned_release_with_alpha_and_beta_versions(api_server):
    assert api_server.get("/version")["gitVersion"].startswith(f"v{KUBERNETES_VERSION}")
    versions = {each["version"] for each in api_server.get("/apis/resource.k8s.io")["versions"]}
    assert versions == {"v1", "v1beta2", "v1beta1", "v1alpha3"}


def test_a_pod_dry_run_needs_no_controller(api_server):
    pods = f"/api/v1/namespaces/{api_server.create_namespace()}/pods"
    pod = {"metadata": {"name": "web"}, "spec": {"containers": CONTAINERS}}
    assert api_server.request("POST", f"{pods}?dryRun=All", pod)[0] == 201
    assert api_server.request("GET", f"{pods}/web")[0] == 404
    status, answer = api_server.request("POST", f"{pods}?dryRun=All", {**pod, "spec": {}})
    assert (status, answer["details"]["causes"][0]["field"]) == (422, "spec.containers")


def test_kubectl_reports_its_error(api_server):
    assert api_server.kubectl("get", "namespace", "default", "-o", "name").stdout == "namespace/default\n"
    with pytest.raises(ToolError, match='"absent" not found'):
        api_server.kubectl("get", "namespace", "absent")


def test_the_unprivileged_user_is_known_but_forbidden(api_server, tool_path, tmp_path):
    command = [tool_path / "kubectl", "--kubeconfig", api_server.unprivileged_kubeconfig, "--cache-dir", tmp_path]
    result = subprocess.run([*command, "get", "secrets"], capture_output=True, text=True)
    assert 'User "unprivileged" cannot list resource "secrets"' in result.stderr


@pytest.mark.e2e
def test_a_deployment_becomes_ready_and_is_collected(cluster, namespace):
    template = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": CONTAINERS}}
    spec = {"replicas": 2, "selector": {"matchLabels": {"app": "web"}}, "template": template}
    deployments = f"/apis/apps/v1/namespaces/{namespace}/deployments"
    path = create(cluster, deployments, {"metadata": {"name": "web"}, "spec": spec})
    eventually(lambda: cluster.get(path)["status"].get("availableReplicas") == 2)
    cluster.request("DELETE", path, {"propagationPolicy": "Foreground"})
    eventually(lambda: cluster.request("GET", path)[0] == 404)
    assert cluster.get(f"/api/v1/namespaces/{namespace}/pods")["items"] == []


@pytest.mark.e2e
def test_a_job_completes(cluster, namespace):
    spec = {"template": {"spec": {"restartPolicy": "Never", "containers": CONTAINERS}}}
    path = create(cluster, f"/apis/batch/v1/namespaces/{namespace}/jobs", {"metadata": {"name": "once"}, "spec": spec})
    eventually(lambda: cluster.get(path)["status"].get("succeeded") == 1)


@pytest.mark.e2e
def test_a_pod_can_start_late(cluster, namespace):
    pod = {"metadata": {"name": "late", "annotations": {START_AFTER: "1.5"}}, "spec": {"containers": CONTAINERS}}
    started = time.monotonic()
    path = create(cluster, f"/api/v1/namespaces/{namespace}/pods", pod)
    eventually(lambda: cluster.get(path)["status"]["phase"] == "Running")
    assert time.monotonic() - started >= 1.5


@pytest.mark.e2e
def test_load_balancers_get_an_address(cluster, namespace):
    cluster.kubectl("create", "service", "loadbalancer", "web", "--tcp=80", "-n", namespace)
    cluster.kubectl("create", "ingress", "web", "--default-backend=web:80", "-n", namespace)
    for api, plural in (("/api/v1", "services"), ("/apis/networking.k8s.io/v1", "ingresses")):
        path = f"{api}/namespaces/{namespace}/{plural}/web"
        eventually(lambda path=path: cluster.get(path)["status"]["loadBalancer"].get("ingress"))


@pytest.mark.e2e
def test_a_restart_keeps_the_address_the_data_and_the_node(cluster, namespace):
    before = cluster.get(f"/api/v1/namespaces/{namespace}")["metadata"]["uid"]
    cluster.restart_api_server()
    after = json.loads(cluster.kubectl("get", "namespace", namespace, "-o", "json").stdout)
    assert after["metadata"]["uid"] == before
    pod = {"metadata": {"name": "web"}, "spec": {"containers": CONTAINERS}}
    path = create(cluster, f"/api/v1/namespaces/{namespace}/pods", pod)
    eventually(lambda: cluster.get(path)["status"]["phase"] == "Running")
