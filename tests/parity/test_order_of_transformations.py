"""Our inputs are encoded by a transformation that must run last. A Pulumi that did otherwise must send nothing."""

import copy

import pulumi
import pytest

import pulumi_k8s as k8s
from tests.support import monitor

MAKERS = {
    "generated": lambda opts: k8s.core.v1.ConfigMap("x", opts, metadata={"generate_name": "a-"}),
    "custom": lambda opts: k8s.apiextensions.CustomResource("x", "a.io/v1", "A", None, {"generate_name": "a-"}, opts),
}


@pytest.fixture(params=MAKERS)
def make(request):
    return MAKERS[request.param]


def test_ours_runs_after_the_resources_own_the_parents_and_the_stacks(make):
    def adding(letter):
        def add(args):
            args.props["metadata"]["generate_name"] += letter

        return add

    def program():
        pulumi.runtime.register_stack_transformation(lambda args: adding("s")(args) if args.name == "x" else None)
        parent = k8s.core.v1.Namespace(
            "parent", pulumi.ResourceOptions(transformations=[lambda a: adding("p")(a) if a.name == "x" else None])
        )
        make(pulumi.ResourceOptions(parent=parent, transformations=[adding("r")]))

    assert monitor.run(program).inputs("x")["metadata"] == {"generateName": "a-rps"}


@pytest.mark.parametrize("taken", [list, lambda _: None], ids=["joins a copy of the list", "runs no transformations"])
def test_another_pulumi_stops_the_program_and_sends_nothing(make, taken, monkeypatch):
    real = pulumi.Resource.__init__

    def changed(self, type_, name, custom, props=None, opts=None, *others):
        if name == "x":
            opts = copy.copy(opts)
            opts.transformations = taken(opts.transformations)
        real(self, type_, name, custom, props, opts, *others)

    monkeypatch.setattr(pulumi.Resource, "__init__", changed)
    recording, errors = monitor.Recording(), []

    def program():
        try:
            make(None)
        except RuntimeError as error:
            errors.append(str(error))
            raise

    with pytest.raises((RuntimeError, ValueError)):  # Pulumi may report its own failure to send first
        monitor.run(program, recording=recording)
    (error,) = errors
    assert "release of the pulumi package" in error
    assert recording.requests == []
