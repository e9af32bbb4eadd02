"""Programs subclass resources, and export them whole. Each gives the engine the same with either SDK."""

import json

import pulumi
import pulumi_kubernetes
import pytest

import pulumi_k8s
from tests.support.overlays import manifest, observed, run

LIKELY_NAMES = ("_prepare", "_register", "_inputs", "_finish", "_values", "_prefix", "_checked", "_child", "_output")
CONSTRUCTORS = {
    "ConfigMap": lambda k8s: (k8s.core.v1.ConfigMap, {"data": {"a": "b"}}),
    "Provider": lambda k8s: (k8s.Provider, {"context": "c"}),
    "CustomResource": lambda k8s: (k8s.apiextensions.CustomResource, {"api_version": "a.io/v1", "kind": "Widget"}),
    "ConfigGroup": lambda k8s: (k8s.yaml.ConfigGroup, {"yaml": [json.dumps(manifest())]}),
    "v3 Chart": lambda k8s: (k8s.helm.v3.Chart, {"config": k8s.helm.v3.ChartOpts("web")}),
    "v4 Chart": lambda k8s: (k8s.helm.v4.Chart, {"chart": "web"}),
}


def assert_same(program):
    assert observed(program, pulumi_k8s) == observed(program, pulumi_kubernetes)


@pytest.mark.parametrize("name", CONSTRUCTORS)
def test_a_subclass_keeps_its_own_private_methods(name):
    def program(k8s):
        base, keywords = CONSTRUCTORS[name](k8s)
        made = type("Mine", (base,), dict.fromkeys(LIKELY_NAMES, lambda self: "mine"))("x", **keywords)
        pulumi.export("answers", [getattr(made, each)() for each in LIKELY_NAMES])

    assert_same(program)


@pytest.mark.parametrize("name", ["ConfigMap", "CustomResource"])
def test_a_mixin_s_constructor_runs(name):
    class Renaming(pulumi.CustomResource):
        def __init__(self, token, name, props, opts):
            super().__init__(token, f"team-{name}", props, opts)

    def program(k8s):
        base, keywords = CONSTRUCTORS[name](k8s)
        type("Mine", (base, Renaming), {})("x", **keywords)

    assert_same(program)


def test_a_custom_resource_is_placed_on_the_program_s_line():
    request = run(lambda: pulumi_k8s.apiextensions.CustomResource("w", "a.io/v1", "Widget")).request("w")
    assert request["sourcePosition"]["uri"].endswith("test_subclasses.py")


def test_a_custom_resource_may_assign_its_fields():
    def program(k8s):
        class Widget(k8s.apiextensions.CustomResource):
            def __init__(self, name):
                self.api_version, self.kind, self.status = "a.io/v1", "Widget", "mine"
                self.spec, self.metadata = {"size": 1}, {"name": name}
                super().__init__(name, self.api_version, self.kind, self.spec, self.metadata)

        widget = Widget("w")
        pulumi.export("fields", [widget.kind, widget.spec, widget.metadata["name"], widget.status])

    assert_same(program)


def test_a_custom_resource_may_have_class_members_named_as_fields():
    def program(k8s):
        class Widget(k8s.apiextensions.CustomResource):
            kind = "Widget"
            metadata = {"generate_name": "w-"}  # noqa: RUF012

            def status(self):
                return "mine"

        widget = Widget("w", "a.io/v1", Widget.kind, metadata=Widget.metadata)
        pulumi.export("fields", [widget.kind, widget.status()])

    assert_same(program)


def test_an_exported_custom_resource_has_no_new_keys():
    def exported(k8s):
        def program():
            pulumi.export("w", k8s.apiextensions.CustomResource("w", "a.io/v1", "Widget", {"a": 1}, {"name": "w"}))

        exports = run(program, respond=lambda request: request["object"] | {"status": {"ready": True}}).exports
        return {key: value for key, value in exports["w"].items() if value is not None}  # as the engine compares

    assert exported(pulumi_k8s) == exported(pulumi_kubernetes)
