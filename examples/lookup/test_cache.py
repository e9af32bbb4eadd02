"""Both branches, with no cluster: `existing` answers the look-up."""

from pathlib import Path

import yaml

import pulumi_k8s as k8s
from pulumi_k8s import testing

PROJECT = Path(__file__).parent
SHARED_CACHE = yaml.safe_load((PROJECT / "existing.yaml").read_text())


def test_it_uses_the_shared_cache():
    result = testing.render(PROJECT, config={"namespace": "shop"}, existing=[SHARED_CACHE])
    assert result.get(k8s.core.v1.ConfigMap, "settings").data == {"cache": "shared-cache:7000"}
    assert result.get_all(k8s.apps.v1.Deployment) == []


def test_it_runs_its_own_in_another_namespace():
    result = testing.render(PROJECT, config={"namespace": "blog"}, existing=[SHARED_CACHE])
    assert result.exports == {"cache": "own-cache:6379"}
    assert result.get(k8s.apps.v1.Deployment, "own-cache").metadata.namespace == "blog"
