from pathlib import Path

import pulumi_k8s as k8s
from pulumi_k8s import testing


def test_it_only_patches_and_only_in_the_chosen_namespace():
    result = testing.render(Path(__file__).parent, config={"namespace": "shop"})
    assert result.patches == result.objects
    assert [patch.metadata.name for patch in result.get_all(k8s.core.v1.NamespacePatch)] == ["shop", "shop"]
    account = result.get(k8s.core.v1.ServiceAccountPatch, "default", "shop")
    assert account.metadata.labels == {"example.com/reviewed": "true"}
    assert result.exports == {"account": "default"}
