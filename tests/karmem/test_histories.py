"""Histories and names that Kubernetes has not had yet."""

import random
from itertools import pairwise

import pytest

from pulumi_k8s_generator.karmem import export
from pulumi_k8s_generator.model import ListOf, MapOf, OneOf, Ref, Scalar
from pulumi_k8s_generator.sources.merge import merge
from tests.support.karmem import assert_only_appends, parse
from tests.support.models import ANY, BOOLEAN, INT32, INT64, NOTHING, STRING, package, ref, token

WIDGET = [Ref(token("Widget"), builtin=True)]


def merged(history):
    return merge({f"1.{20 + index}": package(types) for index, types in enumerate(history)})


def newest(*history):
    """The fields of the last release's structs, once every release has been seen to append."""
    model = merged(history)
    exports = [parse(export(WIDGET, model, NOTHING, release)) for release in model.releases]
    for older, newer in pairwise(exports):
        assert_only_appends(older, newer)
    return {name: fields for name, (_, fields) in exports[-1].items()}


def of_crds(types, kinds=("Widget",), builtin=None, **options):
    crds = package(types, kinds, **options)
    structs = parse(export(map(ref, kinds), builtin or NOTHING, crds, "1.20"))
    return {name: dict(fields) for name, (_, fields) in structs.items()}


def test_a_field_keeps_its_slot_while_it_is_away():
    history = [{"Widget": dict.fromkeys(fields, STRING)} for fields in ("mz", "z", "az", "amz", "a")]
    assert newest(*history) == {"Widget": [("M", "[]char"), ("Z", "[]char"), ("A", "[]char")]}


def test_a_type_keeps_its_slots_while_it_is_away():
    structs = newest(
        {"Widget": {"part": ref("Part")}, "Part": {"z": STRING}},
        {"Widget": {}},
        {"Widget": {"part": ref("Part")}, "Part": {"a": STRING, "z": STRING}},
    )
    assert structs["Part"] == [("Z", "[]char"), ("A", "[]char")]


def test_a_new_type_gets_a_new_slot():
    fields = newest(*({"Widget": {"size": shape}} for shape in (INT32, INT64, INT32)))["Widget"]
    assert fields == [("Size", "int32"), ("HasSize", "bool"), ("Size2", "int64"), ("HasSize2", "bool")]


def test_enums_formats_and_required_ness_change_nothing():
    forms = {"a": Scalar("string", enum=("z",))}, {"a!": Scalar("string", enum=("a", "z"))}, {"a": Scalar("quantity")}
    assert newest(*({"Widget": fields} for fields in forms)) == {"Widget": [("A", "[]char")]}


def test_an_empty_type_that_gains_fields():
    structs = newest({"Widget": {}}, {"Widget": {"placeholder": STRING}})
    assert structs["Widget"] == [("Placeholder", "bool"), ("Placeholder2", "[]char")]


def test_a_renamed_type_continues_its_table():
    structs = newest(
        {"Widget": {"parts": ListOf(ref("Old"))}, "Old": {"z": STRING}},
        {"Widget": {"parts": ListOf(ref("New"))}, "New": {"a": STRING}},
    )
    assert structs == {
        "New": [("Z", "[]char"), ("A", "[]char")],
        "ItemOfNew": [("Data", "New")],
        "Widget": [("Parts", "[]ItemOfNew")],
    }


def test_a_cycle_is_cut_at_its_newest_field():
    structs = newest(
        {"Widget": {"part": ref("Part")}, "Part": {"name": STRING}},
        {"Widget": {"part": ref("Part")}, "Part": {"name": STRING, "owner": ref("Widget")}},
    )
    assert structs == {
        "Part": [("Name", "[]char"), ("Owner", "[]byte")],
        "Widget": [("Part", "Part"), ("HasPart", "bool")],
    }


def test_a_cycle_is_cut_at_the_same_place_from_either_side():
    types = {"A": {"b": ref("B")}, "B": {"a": ref("A")}}
    both = of_crds(types, ["A", "B"])
    assert of_crds(types, ["A"]) == both
    assert of_crds(types, ["B"]) == {"B": both["B"]} == {"B": {"A": "[]byte"}}


@pytest.mark.parametrize("seed", range(5))
def test_random_histories_only_append(seed):
    rng = random.Random(seed)

    def release():
        names = ["Widget", *rng.sample("ABCDEFGH", 3)]

        def shape():
            leaf = rng.choice([STRING, INT32, *map(ref, names)])
            return rng.choice([leaf, leaf, leaf, ListOf(leaf), MapOf(ListOf(leaf))])

        return {name: {field: shape() for field in rng.sample("abc", rng.randrange(4))} for name in names}

    for _ in range(40):
        assert newest(*(release() for _ in range(6)))["Widget"]


def test_shapes():
    fields = {
        "grid": ListOf(ListOf(INT32)),
        "rows": ListOf(MapOf(BOOLEAN)),
        "extra": MapOf(ListOf(STRING)),
        "ports": ListOf(Scalar("int-or-string")),
        "free": MapOf(ANY),
        "either": OneOf((STRING, BOOLEAN)),
        "count": Scalar("integer"),
        "ratio": Scalar("number"),
    }
    structs = of_crds({"Widget": fields}, open_types=["Widget"])
    assert structs["Widget"] == {
        "Count": "int64",
        "HasCount": "bool",
        "Either": "[]byte",
        "Extra": "[]EntryOfListOfString",
        "Free": "[]byte",
        "Grid": "[]ItemOfListOfInt32",
        "Ports": "[]IntOrString",
        "Ratio": "float64",
        "HasRatio": "bool",
        "Rows": "[]ItemOfMapOfBool",
        "UnknownFields": "[]byte",
    }
    assert structs["ItemOfListOfInt32"] == {"Data": "[]int32"}
    assert structs["EntryOfListOfString"] == {"Name": "[]char", "Value": "[]ItemOfString"}


def test_awkward_field_names():
    fields = dict.fromkeys(["$ref", "ref", "3d", "reset", "a; } struct B", "名前", "hasOn"], STRING) | {"on": BOOLEAN}
    names = list(of_crds({"Widget": fields})["Widget"])
    assert names == ["Ref2", "X3d", "AStructB", "HasOn", "On", "HasOn2", "Ref", "ResetField", "X"]


def test_awkward_type_names():
    builtin = merge({"1.20": package({"core/v1/Service": {}}, kinds=())})
    kinds = ["Service", "String", "ItemOfString", "Pvc", "PvcViewer", "example.com/v1beta1/Pvc"]
    structs = of_crds({kind: {"tags": ListOf(STRING)} for kind in kinds}, kinds, builtin)
    assert sorted(structs) == [
        "ExampleItemOfString",
        "ExamplePvcViewer",
        "ExampleService",
        "ExampleString",
        "ItemOfString",
        "Pvc",
        "PvcV1beta1",
    ]
