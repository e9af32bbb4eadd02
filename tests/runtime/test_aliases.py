"""Version aliases, against a stand-in engine. tests/e2e moves an object with the real one."""

import subprocess
import sys

import pulumi
import pytest

import pulumi_k8s as k8s
from pulumi_k8s._runtime import aliases
from tests.support.monitor import run

OLD_TYPE = "kubernetes:policy/v1beta1:PodDisruptionBudget"


def budget(**options):
    k8s.policy.v1.PodDisruptionBudget("web", pulumi.ResourceOptions(**options))


@pytest.mark.parametrize("has_parent", [False, True])
def test_the_request_has_the_aliases_as_they_were_given(has_parent):
    given = [pulumi.Alias(type_="my:old:Type"), pulumi.Alias(name="old"), "urn:pulumi:a::b::c::d"]
    kept = list(given)

    def program():
        budget(aliases=given, parent=pulumi.ComponentResource("my:app:Shop", "shop") if has_parent else None)

    assert run(program).request("web")["aliases"] == [
        {"spec": {"type": "my:old:Type", "parentUrn": ""}},
        {"spec": {"name": "old", "parentUrn": ""}},
        {"urn": "urn:pulumi:a::b::c::d"},
        {"spec": {"type": OLD_TYPE, "parentUrn": ""}},
    ]
    assert given == kept


def test_transformations_see_aliases_and_not_urns():
    seen = []
    run(lambda: budget(transformations=[lambda args: seen.extend(args.opts.aliases)]))
    assert [alias.type_ for alias in seen] == [OLD_TYPE]


def test_a_pulumi_that_read_them_early_would_send_the_right_urn(monkeypatch):
    monkeypatch.setattr(aliases, "_put_back", lambda *_: None)
    expected = [{"urn": f"urn:pulumi:stack::project::{OLD_TYPE}::web"}]
    assert run(budget).request("web")["aliases"] == expected
    assert run(lambda: budget(parent=pulumi.runtime.get_root_resource())).request("web")["aliases"] == expected


def test_a_child_can_be_made_with_no_engine_and_no_mocks():
    code = """
import pulumi, pulumi_k8s as k8s

@pulumi.runtime.test
def test():
    options = pulumi.ResourceOptions(parent=pulumi.ComponentResource("my:app:Shop", "shop"))
    return k8s.policy.v1.PodDisruptionBudget("web", options).urn.apply(lambda urn: print(urn.split("::")[-1]))

test()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("web\n", "")
