"""Enums. Only a running server publishes them, so they are carried to the releases whose files have none."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from ..model import ListOf, MapOf, Package, Property, Scalar, Shape, Token, release_key
from .fixups import FixUp, on_property

Values = tuple[str | int | float | bool, ...]
Field = tuple[Token, str]

# The server takes "" for absent in these, mostly because Go cannot tell the two apart.
_ACCEPT_EMPTY = (
    "apps:DaemonSetUpdateStrategy.type",
    "apps:DeploymentStrategy.type",
    "apps:StatefulSetSpec.podManagementPolicy",
    "apps:StatefulSetUpdateStrategy.type",
    "batch:CronJobSpec.concurrencyPolicy",
    "core:Container.imagePullPolicy",
    "core:Container.terminationMessagePolicy",
    "core:ContainerPort.protocol",
    "core:EndpointPort.protocol",
    "core:EphemeralContainer.imagePullPolicy",
    "core:EphemeralContainer.terminationMessagePolicy",
    "core:HTTPGetAction.scheme",
    "core:ImageVolumeSource.pullPolicy",
    "core:NamespaceStatus.phase",
    "core:NodeStatus.phase",
    "core:PersistentVolumeClaimStatus.phase",
    "core:PersistentVolumeSpec.persistentVolumeReclaimPolicy",
    "core:PersistentVolumeStatus.phase",
    "core:PodSpec.dnsPolicy",
    "core:PodSpec.restartPolicy",
    "core:PodStatus.phase",
    "core:PodStatus.qosClass",
    "core:ServicePort.protocol",
    "core:ServiceSpec.externalTrafficPolicy",
    "core:ServiceSpec.sessionAffinity",
    "core:ServiceSpec.type",
    "core:Toleration.effect",
    "core:Toleration.operator",
    "resource.k8s.io:DeviceToleration.effect",
    "resource.k8s.io:DeviceToleration.operator",
    "storage.k8s.io:StorageClass.reclaimPolicy",
)

_LATER_VALUES = (
    ("core:Toleration.operator", "Gt"),
    ("core:Toleration.operator", "Lt"),
    ("resource.k8s.io:DeviceTaint.effect", "None"),
)


def enum_of(shape: Shape) -> Values:
    """Of a scalar, or of a list's or map's items."""
    if isinstance(shape, ListOf | MapOf):
        return enum_of(shape.item)
    return shape.enum if isinstance(shape, Scalar) else ()


def with_enums(releases: Mapping[str, Package], served: Mapping[str, Package]) -> dict[str, Package]:
    """A field takes its enum from the newest source that is not after its release, or else from the oldest."""
    order = sorted(releases, key=release_key)
    published = {release: _enums(releases[release]) for release in order}
    for release, package in served.items():
        published[release] |= _enums(package)
    known: dict[Field, Values] = {}
    for release in reversed(order):
        known |= published[release]
    twins = _twins(releases, known)

    def enum_for(field: Field) -> Values:
        return known.get(twins.get(field, field), ())

    changed = {}
    for release in order:
        known |= published[release]
        changed[release] = _set_enums(releases[release], enum_for)
    return changed


def _without_stray_enums(package: Package) -> Package:
    return _set_enums(package, lambda _: ()) if package.releases == ("1.23",) else package


STRAY_ENUMS = FixUp(
    "stray enums of 1.23",
    "that release alone published enums, some of them on fields that take any string, such as a condition's type",
    _without_stray_enums,
)


def corrections() -> Iterator[FixUp]:
    """For packages that `with_enums` has filled."""
    for place in _ACCEPT_EMPTY:
        yield FixUp(f'{place} accepts ""', "the enum omits it", on_property(place, _adding("", lambda _: True)))
    yield FixUp('ipFamilies refuses ""', "the enum has it", on_property("core:ServiceSpec.ipFamilies", _without_empty))
    for place, value in _LATER_VALUES:
        mentioned = re.compile(rf"\b{value}\b").search
        reason = "it came after the server that gives the enums, and only the description shows it"
        yield FixUp(f"{place} accepts {value}", reason, on_property(place, _adding(value, mentioned)))


def _adding(value: str, if_described: Callable[[str], object]) -> Callable[[Property], Property]:
    def add(prop: Property) -> Property:
        values = enum_of(prop.shape)
        if not values or not if_described(prop.description):
            return prop
        return replace(prop, shape=_with_enum(prop.shape, (*values, value)))

    return add


def _without_empty(prop: Property) -> Property:
    return replace(prop, shape=_with_enum(prop.shape, tuple(value for value in enum_of(prop.shape) if value)))


def _fields(package: Package) -> Iterator[tuple[Field, Property]]:
    return (((token, prop.name), prop) for token, type_ in package.types.items() for prop in type_.properties)


def _enums(package: Package) -> dict[Field, Values]:
    return {field: values for field, prop in _fields(package) if (values := enum_of(prop.shape))}


def _twins(releases: Mapping[str, Package], known: Mapping[Field, Values]) -> dict[Field, Field]:
    """For a field with no enum: the same field in another version of the group, if it has one.

    A group's versions share their validation. One that allows other values says so, and so some release must
    describe the two fields in the same words.
    """
    names = {(token.name, name) for token, name in known}
    twins: dict[Field, Field] = {}
    for release in sorted(releases, key=release_key):
        alike: dict[tuple[str, ...], list[Field]] = {}
        for (token, name), prop in _fields(releases[release]):
            if (token.name, name) in names and prop.description:
                alike.setdefault((token.group, token.name, name, prop.description), []).append((token, name))
        for fields in alike.values():
            if with_enum := [field for field in fields if field in known]:
                twins |= {field: min(with_enum) for field in fields if field not in known}
    return twins


def _set_enums(package: Package, enum_for: Callable[[Field], Values]) -> Package:
    def changed(token: Token, prop: Property) -> Property:
        values = enum_for((token, prop.name))
        return replace(prop, shape=_with_enum(prop.shape, values)) if values or enum_of(prop.shape) else prop

    types = {
        token: replace(type_, properties=tuple(changed(token, prop) for prop in type_.properties))
        for token, type_ in package.types.items()
    }
    return replace(package, types=types)


def _with_enum(shape: Shape, values: Values) -> Shape:
    if isinstance(shape, ListOf | MapOf):
        return replace(shape, item=_with_enum(shape.item, values))
    if isinstance(shape, Scalar):
        return replace(shape, enum=tuple(sorted(set(values), key=str)), enum_may_grow=bool(values))
    return shape
