"""Bad input gives one short message with its place, exit status 1, and no program."""

import pytest

from pulumi_k8s._convert.values import MAX_DEPTH
from tests.support.converting import run_convert
from tests.support.monitor import SIGNATURE, UNKNOWN

GOOD = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, unknown: 1}\n---\n"
THING = "{apiVersion: a.io/v1, kind: Thing, metadata: {name: a}, %s}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: b: hunter2", ""),
        ("{apiVersion: v1, metadata: {name: hunter2}}", "has no kind"),
        ("hunter2", "expected a Kubernetes object"),
        ("{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}", "kustomize build"),
        (THING % "spec: {size: 9007199254740993}", "spec.size: an integer beyond 2^53"),
        (THING % f"spec: {{{SIGNATURE}: a, path: hunter2}}", "Pulumi reserves"),
        (THING % f"spec: {UNKNOWN}", "Pulumi reserves"),
        (THING % "spec: {x_kubernetes_list_type: a}", "x-kubernetes-list-type"),
        (THING % f"spec: {'[' * 150}{']' * 150}", f"more than {MAX_DEPTH} levels"),
    ],
)
def test_the_message_names_the_place(convert, text, cause):
    result = convert(GOOD + text)
    assert (result.status, result.program) == (1, "")
    (message,) = result.messages.splitlines()
    assert message.startswith("error: in.yaml:3:") and cause in message
    assert "hunter2" not in message and "9007199254740993" not in message


def test_the_deepest_object_compiles(convert, style):
    levels = MAX_DEPTH - 1
    compile(convert(THING % f"spec: {'{a: ' * levels}1{'}' * levels}", "--style", style).program, "program", "exec")


def test_nothing_to_convert(convert):
    assert convert("# nothing\n---\n") == (1, "", "error: in.yaml: there is no Kubernetes object to convert\n")
    assert run_convert("missing") == (1, "", "error: missing: no such file or folder\n")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("./crds", "not its path"),
        ("no_such_package", "No module named 'no_such_package'"),
        ("json", "not a package that `pulumi-k8s generate` wrote"),
        ("pulumi_k8s.apps", "give pulumi_k8s"),
        ("broken_package", "raised ZeroDivisionError"),
    ],
)
def test_a_wrong_package(convert, tmp_path, name, cause):
    (tmp_path / "broken_package.py").write_text("1 / 0")
    result = convert(GOOD, "--package", name)
    assert (result.status, result.program) == (1, "")
    assert result.messages.startswith(f"error: --package {name}: ") and cause in result.messages


def test_a_file_name_does_not_reach_the_program(tmp_path):
    path = tmp_path / 'odd"""\nname.yaml'
    path.write_text(GOOD)
    result = run_convert(path)
    assert result.status == 0 and "odd" not in result.program
