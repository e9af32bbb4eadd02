"""Uses the namespace's shared cache if there is one, and otherwise runs its own."""

import pulumi

import pulumi_k8s as k8s
from pulumi_k8s import lookup

namespace = pulumi.Config().get("namespace") or "default"


def cache_address(shared: k8s.core.v1.outputs.Service | None) -> str:
    if shared and shared.spec and shared.spec.ports:
        return f"shared-cache:{shared.spec.ports[0].port}"
    # The look-up's arguments are plain values, so this also runs in a preview, which shows these two resources.
    labels = {"app": "own-cache"}
    k8s.apps.v1.Deployment(
        "own-cache",
        metadata={"name": "own-cache", "namespace": namespace},
        spec={
            "selector": {"match_labels": labels},
            "template": {
                "metadata": {"labels": labels},
                "spec": {"containers": [{"name": "redis", "image": "redis:7"}]},
            },
        },
    )
    k8s.core.v1.Service(
        "own-cache",
        metadata={"name": "own-cache", "namespace": namespace, "annotations": {"pulumi.com/skipAwait": "true"}},
        spec={"selector": labels, "ports": [{"port": 6379}]},
    )
    return "own-cache:6379"


address = lookup.find(k8s.core.v1.Service, "shared-cache", namespace=namespace).apply(cache_address)
k8s.core.v1.ConfigMap("settings", metadata={"name": "settings", "namespace": namespace}, data={"cache": address})
pulumi.export("cache", address)
