"""Exports of the shipped model."""

from itertools import pairwise

import pytest

from pulumi_k8s._cli._sources import builtin_package
from pulumi_k8s_generator.errors import GeneratorError
from pulumi_k8s_generator.karmem import export, find_kind
from pulumi_k8s_generator.karmem.names import table_names
from pulumi_k8s_generator.model import Ref, Token
from pulumi_k8s_generator.model.snapshot import at_release
from tests.support.karmem import assert_only_appends, parse
from tests.support.models import NOTHING


@pytest.fixture(scope="module")
def model():
    return builtin_package()


@pytest.fixture(scope="module")
def exports(model):
    """Every kind of every release."""

    def roots(release):
        return [Ref(kind.type, builtin=True) for kind in model.kinds.values() if kind.lifespan.includes(release)]

    return {release: parse(export(roots(release), model, NOTHING, release)) for release in model.releases}


def test_each_release_only_appends_to_the_one_before(exports):
    for older, newer in pairwise(exports.values()):
        assert len(older.keys() & newer.keys()) > 300
        assert_only_appends(older, newer)


def test_every_field_of_a_release_has_a_slot(model, exports):
    names = table_names(model, NOTHING)
    for release, structs in exports.items():
        for token, type_ in at_release(model, release).types.items():
            if (name := names[Ref(token, builtin=True)]) in structs:
                slots = {field.lower() for field, _ in structs[name][1]}
                wanted = {"".join(filter(str.isalnum, prop.name)).lower() for prop in type_.properties}
                assert wanted <= slots, (release, name)


@pytest.mark.parametrize("kinds", [["Pod"], ["Node", "Pod"], ["CustomResourceDefinition"], ["events.k8s.io/Event"]])
def test_a_struct_does_not_depend_on_the_kinds_asked_for(model, exports, kinds):
    structs = parse(export([find_kind(kind, model, NOTHING, "1.34") for kind in kinds], model, NOTHING, "1.34"))
    assert structs == {name: exports["1.34"][name] for name in structs}


@pytest.mark.parametrize(
    ("struct", "field", "type_"),
    [
        ("Pod", "Metadata", "ObjectMeta"),
        ("PodSpec", "Containers", "[]ItemOfContainer"),
        ("PodSpec", "HostNetwork", "bool"),
        ("PodSpec", "Priority", "int32"),
        ("PodSpec", "ActiveDeadlineSeconds", "int64"),
        ("PodSpec", "HasActiveDeadlineSeconds", "bool"),
        ("PodSpec", "RestartPolicy", "[]char"),
        ("PodSecurityContext", "SupplementalGroups", "[]int64"),
        ("Container", "Args", "[]ItemOfString"),
        ("NodeStatus", "Allocatable", "[]EntryOfString"),
        ("HTTPGetAction", "Port", "IntOrString"),
        ("Secret", "Data", "[]EntryOfBytes"),
        ("ManagedFieldsEntry", "FieldsV1", "[]byte"),
        ("JSONSchemaProps", "Properties", "[]byte"),
        ("JSONSchemaProps", "XKubernetesListType", "[]char"),
        ("ObjectMeta", "ClusterName", "[]char"),
        ("Lifecycle", "PostStart", "LifecycleHandler"),
        ("PersistentVolumeClaimSpec", "Resources", "VolumeResourceRequirements"),
        ("HorizontalPodAutoscalerV2", "Spec", "HorizontalPodAutoscalerSpecV2"),
        ("EventsEvent", "Regarding", "ObjectReference"),
    ],
)
def test_fields(exports, struct, field, type_):
    layout, fields = exports["1.36"][struct]
    assert (layout, dict(fields)[field]) == ("table", type_)


def test_a_field_comes_with_its_release(exports):
    assert "SchedulingGroup" in dict(exports["1.36"]["PodSpec"][1]).keys() - dict(exports["1.35"]["PodSpec"][1]).keys()


@pytest.mark.parametrize(
    "text",
    ["Deployment", "deployment", "apps/v1/Deployment", "apps/Deployment", "apps/v1 Deployment", "deployment.v1.apps"],
)
def test_spellings_of_a_kind(model, text):
    assert find_kind(text, model, NOTHING, "1.34") == Ref(Token("apps/v1", "Deployment"), builtin=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Event", "ambiguous; give one of v1/Event, events.k8s.io/v1/Event$"),
        ("Deploymnet", "the closest are apps/v1/Deployment"),
        ("pods", "the closest are v1/Pod"),
        ("apps/v9/Deployment", "the closest are apps/v1/Deployment$"),
        ("PodSecurityPolicy", "1.34 has no PodSecurityPolicy; the nearest release that has it is 1.24$"),
        ("batch/v1beta1/CronJob", "is 1.24; 1.34 has batch/v1/CronJob$"),
        ("", "the known ones are APIService, "),
    ],
)
def test_a_kind_that_is_not_found_gets_candidates(model, text, message):
    with pytest.raises(GeneratorError, match=message):
        find_kind(text, model, NOTHING, "1.34")
