from pathlib import Path

import pulumi_k8s as k8s
from pulumi_k8s import testing

PROJECT = Path(__file__).parent


def test_every_service_selects_its_deployments_pods():
    result = testing.render(PROJECT)
    services = result.get_all(k8s.core.v1.Service)
    assert [service.metadata.name for service in services] == ["frontend", "redis-follower", "redis-leader"]
    for service in services:
        deployment = result.get(k8s.apps.v1.Deployment, service.metadata.name, "guestbook")
        assert service.spec.selector == deployment.spec.template.metadata.labels
    assert result.exports == {"namespace": "guestbook", "frontend": "frontend"}
    assert result.warnings == []


def test_config_sizes_and_exposes_the_front_end():
    result = testing.render(PROJECT, config={"replicas": 5, "loadBalancer": True})
    assert result.get(k8s.apps.v1.Deployment, "frontend").spec.replicas == 5
    assert result.get(k8s.core.v1.Service, "frontend").spec.type == "LoadBalancer"
    assert result.get(k8s.core.v1.Service, "redis-leader").spec.type == "ClusterIP"
