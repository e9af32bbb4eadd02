"""What counts as a change, and as a breaking one."""

import json
from dataclasses import replace

import pytest

from pulumi_k8s_generator.diff import FORMATS, Report, compare
from pulumi_k8s_generator.diff.pairs import MOST_PATHS
from pulumi_k8s_generator.model import ListOf, MapOf, OneOf, Ref, Scalar
from tests.support.models import ANY, BOOLEAN, INT32, INT64, NOTHING, STRING, package, ref, token

DATE_TIME = Scalar("string", "date-time")


def shown(old, new, builtin=NOTHING, format_="text"):
    return FORMATS[format_](Report("old", "new", compare(old, new, builtin)))


def changes(old, new, builtin=NOTHING):
    """One line each, with `!` before a breaking one."""
    found = json.loads(shown(old, new, builtin, "json"))["changes"]
    return ["!" * change["breaking"] + change["message"].replace("example.com/v1 Widget ", "") for change in found]


def widget(fields, **types):
    return package({"Widget": fields, **types})


def enum(*values):
    return Scalar("string", enum=values)


def limited(**limits):
    return Scalar("integer", limits=tuple(limits.items()))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (STRING, BOOLEAN, ["!a: type changed from string to boolean"]),
        (STRING, ListOf(STRING), ["!a: type changed from string to list of string"]),
        (ListOf(STRING), MapOf(STRING), ["!a: type changed from list of string to map of string"]),
        (ListOf(STRING), ListOf(BOOLEAN), ["!a[]: type changed from string to boolean"]),
        (MapOf(STRING), MapOf(ANY), ["a.*: type changed from string to any"]),
        (ANY, STRING, ["!a: type changed from any to string"]),
        (INT32, INT64, ["a: type changed from integer (int32) to integer (int64)"]),
        (INT64, INT32, ["!a: type changed from integer (int64) to integer (int32)"]),
        (STRING, Scalar("int-or-string"), ["a: type changed from string to int-or-string"]),
        (STRING, Scalar("string", "date"), ["!a: type changed from string to string (date)"]),
        (STRING, Scalar("string", "url"), ["a: type changed from string to string (url)"]),
        (STRING, Scalar("string", "password"), ["a: type changed from string to string (password)"]),
        (INT32, Scalar("integer", "uint32"), ["a: type changed from integer (int32) to integer (uint32)"]),
        (DATE_TIME, Scalar("string", "datetime"), ["a: type changed from string (date-time) to string (datetime)"]),
        (DATE_TIME, Scalar("string", "date"), ["!a: type changed from string (date-time) to string (date)"]),
        (STRING, OneOf((STRING, BOOLEAN)), ["a: type changed from string to string or boolean"]),
        (ListOf(STRING), ListOf(STRING, keys=("name",)), []),
        (enum("x", "y"), enum("y", "x"), []),
        (enum("x", "y"), enum("y", "z"), ['!a: no longer accepts "x"', 'a: also accepts "z"']),
        (STRING, enum("x"), ['!a: now accepts only "x"']),
        (enum("x"), STRING, ['a: no longer limited to "x"']),
        (STRING, Scalar("string", enum=("x",), enum_may_grow=True), []),
        (limited(maximum=5), limited(maximum=4), ["!a: maximum changed from 5 to 4"]),
        (limited(maximum=5), limited(), ["a: maximum changed from 5 to none"]),
        (limited(), limited(minimum=0), ["!a: minimum changed from none to 0"]),
        (limited(), limited(minLength=0, exclusiveMaximum=False), []),
        (limited(), limited(exclusiveMaximum=True), ["!a: exclusiveMaximum changed from none to true"]),
        (limited(multipleOf=0.3), limited(multipleOf=0.1), ["a: multipleOf changed from 0.3 to 0.1"]),
        (limited(multipleOf=4), limited(multipleOf=3), ["!a: multipleOf changed from 4 to 3"]),
        (limited(pattern="x"), limited(pattern="y"), ['!a: pattern changed from "x" to "y"']),
        (limited(pattern="x"), limited(), ['a: pattern changed from "x" to none']),
        (ListOf(STRING), ListOf(STRING, limits=(("minItems", 1),)), ["!a: minItems changed from none to 1"]),
    ],
)
def test_values(old, new, expected):
    assert changes(widget({"a": old}), widget({"a": new})) == expected


def test_fields_with_breaking_changes_first():
    old = widget(dict.fromkeys(["b!", "c", "d"], STRING))
    new = widget(dict.fromkeys(["a", "b", "c!", "e!"], STRING))
    assert changes(old, new) == [
        "!c: now required",
        "!d: removed",
        "!e: added and required, string",
        "a: added, string",
        "b: no longer required",
    ]


def test_a_new_object_may_require_its_own_fields():
    assert changes(widget({}), widget({"a": ref("A")}, A={"b!": STRING})) == ["a: added, object"]


def test_the_members_of_a_union_are_compared():
    old, new = widget({"a": ref("A")}, A={"x": STRING}), widget({"a": OneOf((ref("B"), ANY))}, B={})
    assert changes(old, new) == ["!a.x: removed", "a: type changed from object to object or any"]


def test_unknown_fields():
    types = {"Widget": {"spec": ref("Spec")}, "Spec": {}}
    closed, open_ = package(types), package(types, open_types=["Spec"])
    assert changes(open_, closed) == ["!spec: no longer keeps unknown fields"]
    assert changes(closed, open_) == ["spec: now keeps unknown fields"]


def test_scope():
    old = widget({})
    new = replace(old, kinds={name: replace(kind, namespaced=False) for name, kind in old.kinds.items()})
    assert changes(old, new) == ["!example.com/v1 Widget: scope changed from Namespaced to Cluster"]


def test_status_breaks_no_manifest_unless_the_type_is_also_set():
    def pair(fields):
        return widget(fields, S={"a": STRING}), widget(fields, S={})

    assert changes(*pair({"status": ref("S")})) == ["status.a: removed"]
    assert changes(*pair({"spec": ref("S"), "status": ref("S")})) == ["!spec.a: removed (also status.a)"]
    assert changes(*pair({"statuses": ref("S")})) == ["!statuses.a: removed"]


def test_a_removed_version_names_the_most_mature_one():
    def versions(*names):
        kinds = [f"{name}/Widget" for name in names]
        return package({kind: {} for kind in kinds}, kinds)

    new = versions("a.io/v1", "a.io/v2beta1", "b.io/v3")
    assert changes(versions("a.io/v1beta1"), new)[0] == "!a.io/v1beta1 Widget: removed; use a.io/v1 Widget"
    assert changes(versions("c.io/v1"), new)[0] == "!c.io/v1 Widget: removed"


def test_types_are_matched_by_place():
    merged = widget({"a": ref("Both"), "b": ref("Both")}, Both={"x": STRING})
    split = widget({"a": ref("A"), "b": ref("Both")}, A={"x": STRING}, Both={"x": STRING, "y": STRING})
    assert changes(merged, split) == ["b.y: added, string"]
    assert changes(split, merged) == ["!b.y: removed"]


def test_a_built_in_type_is_compared_by_its_fields():
    builtin = package({"core/v1/Outer": {"in": ref("core/v1/Inner")}, "core/v1/Inner": {"x": STRING}}, kinds=())
    old = widget({"a": Ref(token("core/v1/Outer"), builtin=True)})
    new = widget({"a": ref("A")}, A={"in": ref("B")}, B={"x!": STRING})
    assert changes(old, new, builtin) == ["!a.in.x: now required"]


def test_recursion_ends():
    old = widget({"a": ref("A")}, A={"next": ref("A"), "x": STRING})
    new = widget({"a": ref("B")}, B={"next": ref("C"), "x": STRING}, C={"next": ref("B")})
    assert changes(old, new) == ["!a.next.x: removed"]


def test_paths_that_double_at_each_level_are_capped():
    levels = {f"T{n}": {"a": ref(f"T{n + 1}"), "b": ref(f"T{n + 1}")} for n in range(40)}
    old, new = (widget({"t": ref("T0")}, **levels, T40=last) for last in ({"x": STRING}, {}))
    (change,) = compare(old, new, NOTHING)
    assert len(change.kinds[0].paths) == MOST_PATHS


def test_names_and_values_stay_text():
    old = widget({"a.b\n# c": enum("\x1b[2J\x9b\u202e", "``<b>[x](y)", "ok")})
    new = widget({"a.b\n# c": enum("ok")})
    assert shown(old, new).splitlines()[3:] == [
        r'  example.com/v1 Widget ["a.b\n# c"]: no longer accepts "\u001b[2J\u009b\u202e", "``<b>[x](y)"'
    ]
    assert shown(old, new, format_="markdown").splitlines()[4:] == [
        r'- `example.com/v1 Widget ["a.b\n# c"]`: no longer accepts `"\u001b[2J\u009b\u202e"`, ```"``<b>[x](y)"```'
    ]


def test_json():
    old, new = (widget({"spec": ref("S")}, S={"size": limited(maximum=most)}) for most in (9, 5))
    assert json.loads(shown(old, new, format_="json")) == {
        "format": 1,
        "old": "old",
        "new": "new",
        "breaking": 1,
        "changes": [
            {
                "change": "limit-changed",
                "breaking": True,
                "type": None,
                "field": "size",
                "limit": "maximum",
                "old": 9,
                "new": 5,
                "replacement": None,
                "advice": None,
                "kinds": [{"apiVersion": "example.com/v1", "kind": "Widget", "paths": ["spec.size"]}],
                "message": "example.com/v1 Widget spec.size: maximum changed from 9 to 5",
            }
        ],
    }
