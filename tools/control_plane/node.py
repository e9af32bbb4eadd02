"""A stand-in for the scheduler, a kubelet and a load balancer. It only writes status: no container runs."""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable
from typing import Any

from tools.control_plane.client import CONNECTION_ERRORS, MERGE_PATCH, Client

NODE_NAME = "stand-in"
START_AFTER = "stand-in-node/start-after"
"""Pod annotation: the seconds for which the Pod stays Pending."""

# Addresses come from the ranges reserved for documentation, and nothing contacts them.
_POD_NETWORK = "198.51.100"
_LOAD_BALANCER = {"status": {"loadBalancer": {"ingress": [{"ip": "203.0.113.1"}]}}}

_Object = dict[str, Any]


class StandInNode:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._stopped = threading.Event()
        self._hosts = itertools.cycle(range(1, 255))
        self._delayed: set[str] = set()

    def start(self) -> None:
        labels = {"kubernetes.io/hostname": NODE_NAME, "kubernetes.io/os": "linux"}
        status = {"conditions": [{"type": "Ready", "status": "True"}]}
        node = {"metadata": {"name": NODE_NAME, "labels": labels}, "status": status}
        self._client.request("POST", "/api/v1/nodes", node)
        for collection, handle in (
            ("/api/v1/pods", self._on_pod),
            ("/api/v1/services", self._on_service),
            ("/apis/networking.k8s.io/v1/ingresses", self._on_ingress),
        ):
            threading.Thread(target=self._follow, args=(collection, handle), daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _follow(self, collection: str, handle: Callable[[_Object], None]) -> None:
        while not self._stopped.is_set():
            with contextlib.suppress(*CONNECTION_ERRORS):  # the API server is restarting, or gone
                for item in self._client.watch(collection):
                    handle(item)
            self._stopped.wait(0.5)

    def _on_pod(self, pod: _Object) -> None:
        metadata, path = pod["metadata"], _path("/api/v1", "pods", pod)
        if "deletionTimestamp" in metadata:
            if metadata.get("deletionGracePeriodSeconds"):
                options = {"gracePeriodSeconds": 0, "preconditions": {"uid": metadata["uid"]}}
                self._client.request("DELETE", path, options)
        elif not pod["spec"].get("nodeName"):
            binding = {"metadata": {"name": metadata["name"]}, "target": {"kind": "Node", "name": NODE_NAME}}
            self._client.request("POST", f"{path}/binding", binding)
        elif pod["status"]["phase"] == "Pending" and metadata["uid"] not in self._delayed:
            if delay := float(metadata.get("annotations", {}).get(START_AFTER, 0)):
                self._delayed.add(metadata["uid"])
                threading.Thread(target=self._run_later, args=(pod, delay), daemon=True).start()
            else:
                self._run(pod)

    def _run_later(self, pod: _Object, delay: float) -> None:
        if not self._stopped.wait(delay):
            with contextlib.suppress(*CONNECTION_ERRORS):
                self._run(pod)
        self._delayed.discard(pod["metadata"]["uid"])

    def _run(self, pod: _Object) -> None:
        status = _pod_status(pod, f"{_POD_NETWORK}.{next(self._hosts)}")
        # With the uid, a later Pod of the same name is left alone.
        patch = {"metadata": {"uid": pod["metadata"]["uid"]}, "status": status}
        self._client.request("PATCH", f"{_path('/api/v1', 'pods', pod)}/status", patch, MERGE_PATCH)

    def _on_service(self, service: _Object) -> None:
        if service["spec"].get("type") == "LoadBalancer":
            self._give_address(_path("/api/v1", "services", service), service)

    def _on_ingress(self, ingress: _Object) -> None:
        self._give_address(_path("/apis/networking.k8s.io/v1", "ingresses", ingress), ingress)

    def _give_address(self, path: str, item: _Object) -> None:
        if not item.get("status", {}).get("loadBalancer", {}).get("ingress"):
            self._client.request("PATCH", f"{path}/status", _LOAD_BALANCER, MERGE_PATCH)


def _path(api: str, plural: str, item: _Object) -> str:
    return f"{api}/namespaces/{item['metadata']['namespace']}/{plural}/{item['metadata']['name']}"


def _pod_status(pod: _Object, address: str) -> _Object:
    """Running and ready; or Succeeded, for the Pod of a Job."""
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    running = all(owner["kind"] != "Job" for owner in pod["metadata"].get("ownerReferences", []))
    conditions = {"PodScheduled": True, "Initialized": True, "ContainersReady": running, "Ready": running}

    def container_status(container: _Object, runs: bool) -> _Object:
        ended = {"exitCode": 0, "reason": "Completed", "startedAt": now, "finishedAt": now}
        return {
            "name": container["name"],
            "image": container.get("image", ""),
            "imageID": "",
            "ready": running,
            "started": runs,
            "restartCount": 0,
            "state": {"running": {"startedAt": now}} if runs else {"terminated": ended},
        }

    return {
        "phase": "Running" if running else "Succeeded",
        "startTime": now,
        "podIP": address,
        "podIPs": [{"ip": address}],
        "conditions": [
            {"type": kind, "status": str(holds), "lastTransitionTime": now} for kind, holds in conditions.items()
        ],
        "initContainerStatuses": [
            container_status(each, running and each.get("restartPolicy") == "Always")
            for each in pod["spec"].get("initContainers", [])
        ],
        "containerStatuses": [container_status(each, running) for each in pod["spec"]["containers"]],
    }
