"""Kubernetes' guestbook: a web front end that writes to a Redis leader and reads from its followers."""

import pulumi

import pulumi_k8s as k8s

config = pulumi.Config()
namespace = k8s.core.v1.Namespace("guestbook")


def tier(
    name: str,
    *,
    image: str,
    port: int,
    replicas: int = 1,
    args: list[str] | None = None,
    env: list[k8s.core.v1.EnvVarArgsDict] | None = None,
    service_type: str = "ClusterIP",
) -> k8s.core.v1.Service:
    """A Deployment, and the Service by whose name the other tiers reach it."""
    labels = {"app.kubernetes.io/name": name, "app.kubernetes.io/part-of": "guestbook"}
    container = k8s.core.v1.ContainerArgs(
        name=name,
        image=image,
        args=args,
        env=env,
        ports=[{"container_port": port}],
        readiness_probe={"tcp_socket": {"port": port}},
        resources={"requests": {"cpu": "100m", "memory": "100Mi"}},
    )
    k8s.apps.v1.Deployment(
        name,
        metadata={"namespace": namespace.metadata.name},
        spec={
            "replicas": replicas,
            "selector": {"match_labels": labels},
            "template": {"metadata": {"labels": labels}, "spec": {"containers": [container]}},
        },
    )
    return k8s.core.v1.Service(
        name,
        metadata={"name": name, "namespace": namespace.metadata.name},
        spec={"type": service_type, "selector": labels, "ports": [{"port": port}]},
    )


tier("redis-leader", image="redis:7.4", port=6379)
tier("redis-follower", image="redis:7.4", port=6379, replicas=2, args=["--replicaof", "redis-leader", "6379"])
frontend = tier(
    "frontend",
    image="us-docker.pkg.dev/google-samples/containers/gke/gb-frontend:v5",
    port=80,
    replicas=config.get_int("replicas", 3),
    env=[{"name": "GET_HOSTS_FROM", "value": "dns"}],
    service_type="LoadBalancer" if config.get_bool("loadBalancer") else "ClusterIP",
)

pulumi.export("namespace", namespace.metadata.name)
pulumi.export("frontend", frontend.metadata.name)
