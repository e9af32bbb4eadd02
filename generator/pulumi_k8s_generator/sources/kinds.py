"""Which kinds become resources, and what OpenAPI's definitions do not say of them: scope, aliases, successors."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ..errors import GeneratorError
from ..model import Kind, Package, Token, refs_in
from ..model.tokens import LIST_META
from .fixups import FixUp, on_kinds

# Alike in every version, and in `extensions` and the group that a kind moved to; so kinds go by name alone.
_UNSERVED_KIND_IS_NAMESPACED = {
    "AuditSink": False,
    "ClusterCIDR": False,
    "CompositePodGroup": True,
    "Eviction": True,
    "EvictionRequest": True,
    "PodGroup": True,
    "PodPreset": True,
    "PodScheduling": True,
    "PodSchedulingContext": True,
    "PodSecurityPolicy": False,
    "ResourceClaimParameters": True,
    "ResourceClass": False,
    "ResourceClassParameters": True,
    "ResourcePoolStatusRequest": False,
    "Status": False,
    "Workload": True,
}

_SUCCESSORS = {
    "AuditSink": "the API server's audit webhook backend",
    "ClusterCIDR": "the controller manager's --cluster-cidr flag, or the network plugin's own address pools",
    "PodPreset": "a mutating admission policy or webhook",
    "PodScheduling": "PodSchedulingContext up to 1.31, and then ResourceSlices",
    "PodSchedulingContext": "ResourceSlices, from which the scheduler allocates devices itself",
    "PodSecurityPolicy": "Pod Security Admission",
    "ResourceClaimParameters": "the requests and config in a ResourceClaim's spec.devices",
    "ResourceClass": "resource.k8s.io/v1 DeviceClass",
    "ResourceClassParameters": "the selectors and config in a DeviceClass's spec",
}


class _NoResource(NamedTuple):
    """None stands for any group, or any kind."""

    group: str | None
    name: str | None
    reason: str

    def matches(self, token: Token) -> bool:
        return self.group in (None, token.group) and self.name in (None, token.name)

    def fixup(self) -> FixUp:
        name = " ".join(filter(None, ("leave out", self.group, self.name)))
        return FixUp(name, self.reason, on_kinds(self.matches, lambda _: None))


_NO_RESOURCES = (
    _NoResource("authentication.k8s.io", None, "its kinds are questions to the server, which stores nothing"),
    _NoResource("authorization.k8s.io", None, "its kinds are questions to the server, which stores nothing"),
    _NoResource("internal.apiserver.k8s.io", None, "only API servers write its objects"),
    _NoResource("core", "ComponentStatus", "it is a read-only health report"),
    _NoResource("core", "EphemeralContainers", "it is a subresource of a Pod"),
    _NoResource("policy", "Eviction", "it is a subresource of a Pod"),
    _NoResource(None, "Scale", "it is a subresource of a workload"),
)
LEFT_OUT = tuple(entry.fixup() for entry in _NO_RESOURCES)


def is_left_out(token: Token) -> bool:
    """For a kind in one of Kubernetes' own groups."""
    return any(entry.matches(token) for entry in _NO_RESOURCES)


def builtin_groups(model: Package) -> set[str]:
    """Kubernetes' own, also those of which `model` has no kind."""
    return {token.group for token in model.kinds} | {entry.group for entry in _NO_RESOURCES if entry.group}


def without_unused_types(package: Package) -> Package:
    used: set[Token] = set()
    pending = [*(kind.type for kind in package.kinds.values()), *({LIST_META} & package.types.keys())]
    while pending:
        token = pending.pop()
        if token not in used:
            used.add(token)
            pending += (ref.token for prop in package.types[token].properties for ref in refs_in(prop.shape))
    return replace(package, types={token: type_ for token, type_ in package.types.items() if token in used})


def with_scopes(package: Package, served: Mapping[Token, bool]) -> Package:
    """`served` tells, for the kinds that have a URL on some server, whether they are namespaced."""
    known = {token: namespaced for token, namespaced in served.items() if token in package.kinds}
    unserved = {token.name for token in package.kinds} - {token.name for token in known}
    if stale := _UNSERVED_KIND_IS_NAMESPACED.keys() - unserved:
        raise GeneratorError(f"the fix-up for the scope of {', '.join(sorted(stale))} matches nothing; remove it")
    if unknown := unserved - _UNSERVED_KIND_IS_NAMESPACED.keys():
        raise GeneratorError(f"no source gives the scope of {', '.join(sorted(unknown))}; add a fix-up in {__name__}")

    def is_namespaced(token: Token) -> bool:
        if token.name in unserved:
            return _UNSERVED_KIND_IS_NAMESPACED[token.name]
        namesakes = [other for other in known if other.name == token.name]
        # Another group's kind counts only if this group has none, as for the kinds that left `extensions`.
        scopes = {known[other] for other in [other for other in namesakes if other.group == token.group] or namesakes}
        if token not in known and len(scopes) > 1:
            raise GeneratorError(f"no source gives the scope of {token}, and its namesakes differ in theirs")
        return known.get(token, scopes.pop())

    return replace(package, kinds={t: replace(kind, namespaced=is_namespaced(t)) for t, kind in package.kinds.items()})


def with_aliases(package: Package) -> Package:
    """A kind's versions are views of the same objects, even across groups, so moving between them replaces nothing."""
    kinds = {
        token: replace(kind, aliases=tuple(other for other in _namesakes(package, token) if other != token))
        for token, kind in package.kinds.items()
    }
    return replace(package, kinds=kinds)


def with_replacements(package: Package) -> Package:
    kinds = dict(package.kinds)
    unused = set(_SUCCESSORS)
    for token, kind in package.kinds.items():
        if not kind.lifespan.removed:
            continue
        current = [other for other in _namesakes(package, token) if not package.kinds[other].lifespan.removed]
        if current:
            best = max(current, key=lambda other: (other.group == token.group, other.maturity))
            replacement = f"{best.api_version} {best.name}"
        elif token.name in _SUCCESSORS:
            replacement = _SUCCESSORS[token.name]
            unused.discard(token.name)
        else:
            raise GeneratorError(f"nothing succeeds the removed kind {token}; add a fix-up in {__name__}")
        kinds[token] = replace(kind, replacement=replacement)
    if unused:
        raise GeneratorError(f"the fix-up for what succeeds {', '.join(sorted(unused))} matches nothing; remove it")
    return replace(package, kinds=kinds)


def _with_short_group(kind: Kind) -> Kind:
    old = [Token.of("apiregistration", token.version, token.name) for token in (*kind.aliases, kind.token)]
    return replace(kind, aliases=(*kind.aliases, *old), list_aliases=(old[-1].named("APIServiceList"),))


SHORT_GROUP_ALIASES = FixUp(
    "APIService had a short group",
    "old stacks hold it under tokens that lack `.k8s.io`",
    on_kinds(lambda token: token.name == "APIService", _with_short_group),
)

NO_SLICE_LIST = FixUp(
    "resource.k8s.io/v1alpha3 ResourceSlice has no List",
    "pulumi_kubernetes has none, and with one its ResourceSliceArgs would be named ResourceSliceInitArgs",
    on_kinds(
        lambda token: token == Token("resource.k8s.io/v1alpha3", "ResourceSlice"),
        lambda kind: replace(kind, has_list=False),
    ),
)


def _namesakes(package: Package, token: Token) -> list[Token]:
    return sorted(other for other in package.kinds if other.name == token.name)
