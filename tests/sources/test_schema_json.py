"""The schema.json in the repository."""

import importlib.util
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from pulumi_k8s_generator.model import Lifespan, ListOf, MapOf, OneOf, Ref, Role, Scalar, Token
from pulumi_k8s_generator.model.derive import derive
from pulumi_k8s_generator.model.dump import dumps
from pulumi_k8s_generator.model.load import load
from pulumi_k8s_generator.model.snapshot import at_release
from pulumi_k8s_generator.sources.build import build, corrected_releases
from pulumi_k8s_generator.sources.enums import enum_of

SCHEMA_PROPS = Ref(Token("apiextensions.k8s.io/v1", "JSONSchemaProps"))


def token(text):
    return Token(*text.split(":"))


def field(package, place):
    owner, _, name = place.rpartition(".")
    return next(prop for prop in package.types[token(owner)].properties if prop.name == name)


def test_it_is_what_the_sources_give_and_reads_back(inputs, package, schema_path):
    built = replace(build(inputs.releases, inputs.servers), sources=tuple(inputs.sources))
    text = dumps(built)
    is_current = text == schema_path.read_text(encoding="utf-8")  # pytest would diff megabytes
    assert is_current, "run `python -m tools.schema`"
    reads_back = load(json.loads(text), "schema.json") == built == package
    assert reads_back


def test_every_release_can_be_had_back(inputs, package):
    def outline(type_):
        return [(prop.name, prop.shape, prop.required, prop.const) for prop in type_.properties]

    releases = corrected_releases(inputs.releases, inputs.servers)
    assert set(releases) == set(package.releases) >= {f"1.{minor}" for minor in range(17, 38)}
    for name, expected in releases.items():
        snapshot = at_release(package, name)
        assert snapshot.kinds.keys() == expected.kinds.keys(), name
        assert {t for t in snapshot.types if t.group not in ("index", "helm.sh")} == expected.types.keys(), name
        for type_token, type_ in expected.types.items():
            assert outline(snapshot.types[type_token]) == outline(type_), (name, type_token)


@pytest.mark.parametrize(
    "place",
    [
        "meta/v1:ListMeta.shardInfo",
        "core/v1:PodStatus.nodeAllocatableResourceClaimStatuses",
        "resource.k8s.io/v1:Device.nodeAllocatableResourceMappings",
        *(f"resource.k8s.io/v1:DeviceAttribute.{name}" for name in ("bools", "ints", "strings", "versions")),
    ],
)
def test_newest_fields(package, place):
    assert field(package, place).lifespan.since == "1.36"


@pytest.mark.parametrize(
    ("kind", "lifespan", "replacement", "namespaced"),
    [
        ("resource.k8s.io/v1alpha3:ResourcePoolStatusRequest", Lifespan("1.36"), None, False),
        ("policy/v1beta1:PodSecurityPolicy", Lifespan(None, "1.25"), "Pod Security Admission", False),
        ("extensions/v1beta1:Deployment", Lifespan(None, "1.18"), "apps/v1 Deployment", True),
        ("events.k8s.io/v1beta1:Event", Lifespan(None, "1.25"), "events.k8s.io/v1 Event", True),
        ("autoscaling/v2beta2:HorizontalPodAutoscaler", Lifespan(None, "1.26"), "autoscaling/v2 ", True),
        ("scheduling.k8s.io/v1alpha1:Workload", Lifespan("1.35", "1.36"), "scheduling.k8s.io/v1beta1 Workload", True),
        ("resource.k8s.io/v1alpha1:PodScheduling", Lifespan("1.26", "1.27"), "PodSchedulingContext up to 1.31", True),
        ("meta/v1:Status", Lifespan(), None, False),
        ("core/v1:Namespace", Lifespan(), None, False),
        ("core/v1:Binding", Lifespan(), None, True),
    ],
)
def test_kinds(package, kind, lifespan, replacement, namespaced):
    found = package.kinds[token(kind)]
    assert (found.lifespan, found.namespaced) == (lifespan, namespaced)
    assert found.replacement.startswith(replacement) if replacement else found.replacement is None


def test_every_named_replacement_is_served_by_the_newest_release(package):
    newest = {f"{t.api_version} {t.name}" for t in at_release(package, package.releases[-1]).kinds}
    for kind in package.kinds.values():
        assert bool(kind.replacement) == bool(kind.lifespan.removed)
        if kind.replacement and "/v" in kind.replacement:
            assert kind.replacement in newest


def test_scopes_agree_with_discovery(package, api_server):
    checked = 0
    for module in {t.api_version for t in at_release(package, "1.34").kinds if t.group != "meta"}:
        for served in api_server.get("/api/v1" if module == "v1" else f"/apis/{module}")["resources"]:
            kind = package.kinds.get(Token("core/v1" if module == "v1" else module, served["kind"]))
            if kind and "/" not in served["name"]:
                assert kind.namespaced == served["namespaced"], kind.token
                checked += 1
    assert checked == len(at_release(package, "1.34").kinds) - 1  # all but Status


def test_scopes_of_newer_kinds_agree_with_the_official_client(package):
    api = Path(importlib.util.find_spec("kubernetes").origin).parent / "client" / "api"
    text = "".join(path.read_text(encoding="utf-8") for path in api.glob("*.py"))
    methods = {name.replace("_", "") for name in re.findall(r"def create_(\w+)\(", text)}
    for kind in at_release(package, "1.37").kinds.values():
        if kind.lifespan.since:
            assert ("namespaced" if kind.namespaced else "") + kind.token.name.lower() in methods, kind.token


def test_patch_aliases(package):
    (patch,) = (r for r in derive(package).resources if r.token == token("resource.k8s.io/v1beta2:ResourceClaimPatch"))
    versions = ("v1", "v1alpha1", "v1alpha2", "v1alpha3", "v1beta1")
    assert patch.role is Role.PATCH
    assert patch.aliases == tuple(Token.of("resource.k8s.io", version, "ResourceClaimPatch") for version in versions)


@pytest.mark.parametrize(
    ("place", "shape"),
    [
        ("core/v1:ResourceRequirements.limits", MapOf(Scalar("quantity"))),
        ("core/v1:ServicePort.targetPort", Scalar("int-or-string")),
        ("meta/v1:ObjectMeta.creationTimestamp", Scalar("string", "date-time")),
        ("meta/v1:ManagedFieldsEntry.fieldsV1", Scalar("any")),
        ("apps/v1:ControllerRevision.data", Scalar("any")),
        ("core/v1:Secret.data", MapOf(Scalar("string", "byte"))),
        ("core/v1:ServiceSpec.ports", ListOf(Ref(token("core/v1:ServicePort")), ("port", "protocol"))),
        ("apiextensions.k8s.io/v1:JSONSchemaProps.items", OneOf((SCHEMA_PROPS, ListOf(SCHEMA_PROPS)))),
        ("apiextensions.k8s.io/v1:JSONSchemaProps.x-kubernetes-int-or-string", Scalar("boolean")),
        ("core/v1:PodCondition.type", Scalar("string")),
        ("core/v1:Pod.kind", Scalar("string")),
    ],
)
def test_shapes(package, place, shape):
    assert field(package, place).shape == shape


def test_later_enum_values_date_from_their_release(package):
    place = "core/v1:Toleration.operator"
    assert enum_of(field(at_release(package, "1.34"), place).shape) == ("", "Equal", "Exists")
    assert enum_of(field(at_release(package, "1.35"), place).shape) == ("", "Equal", "Exists", "Gt", "Lt")
    assert "None" in enum_of(field(package, "resource.k8s.io/v1:DeviceTaint.effect").shape)


def test_secrets(package):
    secrets = {(t.name, p.name) for t, type_ in package.types.items() for p in type_.properties if p.secret}
    assert secrets == {
        ("Secret", "data"),
        ("Secret", "stringData"),
        ("RepositoryOpts", "keyFile"),
        ("RepositoryOpts", "password"),
    }
