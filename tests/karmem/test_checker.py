"""The stand-in for Karmem's compiler refuses what the compiler does."""

import pytest

from tests.support.karmem import assert_only_appends, parse


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("// note\nstruct A table { X bool; }", "not a struct"),
        ("struct a table { X bool; }", "not a struct"),
        ("struct A table { }", "empty struct"),
        ("struct A table { X bool }", "no semicolon"),
        ("struct A table { x bool; }", "not a field"),
        ("struct A table { X_Y bool; }", "not a field"),
        ("struct A table { X [][]char; }", "not a field"),
        ("struct A table { X string; }", "not declared"),
        ("struct A table { X A; }", "not declared"),
        ("struct A table { X B; } struct B table { X bool; }", "not declared"),
        ("struct A table { X bool; } struct B table { X []A; }", "slice of the table"),
        ("struct A table { X bool; X bool; }", "given twice"),
        ("struct A table { Reset bool; }", "is a method"),
        ("struct A table { X bool; } struct AViewer table { X bool; }", "declared twice"),
    ],
)
def test_broken_rules(body, cause):
    with pytest.raises(AssertionError, match=cause):
        parse(f"karmem k;\n{body}")


def test_a_digit_in_the_package_name():
    with pytest.raises(AssertionError, match="no header"):
        parse("karmem k8s;\n")


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("table { Y bool; }", "table { X bool; Y bool; }"),
        ("table { X bool; Y bool; }", "table { X bool; }"),
        ("table { X int32; }", "table { X int64; }"),
        ("inline { X bool; }", "inline { X bool; Y bool; }"),
    ],
)
def test_changes_that_break_the_wire(older, newer):
    with pytest.raises(AssertionError):
        assert_only_appends(parse(f"karmem k; struct A {older}"), parse(f"karmem k; struct A {newer}"))
