"""The OpenAPI document of an aggregated API, whose kinds refer to Kubernetes' own types."""

import pulumi_k8s as k8s
from pulumi_k8s._cli._sources import builtin_package
from pulumi_k8s_generator.python.plan import module_path, plan_package
from pulumi_k8s_generator.sources.crds.borrowing import borrowable_types
from tests.support.crds import TEXT, generate_and_import, obj, save
from tests.support.monitor import run

META = "io.k8s.apimachinery.pkg.apis.meta.v1"


def ref(name):
    return {"$ref": f"#/definitions/{name}"}


DEFINITIONS = {
    f"{META}.ObjectMeta": obj(name=TEXT),
    f"{META}.LabelSelector": obj(matchLabels={"type": "object", "additionalProperties": TEXT}),
    f"{META}.Condition": obj(observedGeneration={"type": "integer"}),  # the SDK has it in statuses alone
    "toys.v1.KiteSpec": obj(selector=ref(f"{META}.LabelSelector"), until=ref(f"{META}.Condition")),
    "toys.v1.Kite": obj(metadata=ref(f"{META}.ObjectMeta"), spec=ref("toys.v1.KiteSpec"))
    | {"x-kubernetes-group-version-kind": [{"group": "toys.example.com", "version": "v1", "kind": "Kite"}]},
}


def test_a_patch_takes_types_that_the_sdk_has_no_patch_of(tmp_path):
    document = save(tmp_path / "api.yaml", {"swagger": "2.0", "definitions": DEFINITIONS})
    v1 = generate_and_import(tmp_path, "aggregated", document).toys.v1
    spec = {"selector": k8s.meta.v1.LabelSelectorArgs(match_labels={"a": "b"}), "until": {"observed_generation": 1}}
    recording = run(lambda: v1.KitePatch("k", metadata={"name": "k"}, spec=spec) and None)
    assert recording.inputs("k")["spec"] == {
        "selector": {"matchLabels": {"a": "b"}},
        "until": {"observedGeneration": 1},
    }
    stub = (tmp_path / "aggregated" / "toys" / "v1" / "__init__.pyi").read_text()
    assert "_K8s_Meta_V1.LabelSelectorPatchArgs | _K8s_Meta_V1.LabelSelectorArgs" in stub


def test_the_sdk_has_every_class_of_a_borrowable_type():
    sdk = builtin_package()
    whole = {(t.module, t.name) for t in plan_package(sdk).types.values() if t.is_input and t.is_output}
    needed = {(module_path(t, {}), t.name + suffix) for t in borrowable_types(sdk) for suffix in ("", "Patch")}
    assert ("core.v1", "PodSpecPatch") in needed
    assert needed <= whole
