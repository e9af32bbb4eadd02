"""From Kubernetes' OpenAPI documents to the package that schema.json holds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ..model import NamedEnum, Package, Token
from . import components, enums, fixups, helm, kinds, provider
from .merge import merge
from .openapi import read_openapi, served_scopes

Documents = Mapping[str, object]
"""Parsed documents, each under the name that errors should call it."""

_WRITTEN = (provider, helm, components)
_SERVICE_SPEC = Token("core/v1", "ServiceSpec")
_SECRET_FIELDS = tuple(
    fixups.FixUp(
        f"Secret.{name} is secret",
        "OpenAPI has no word for it",
        fixups.on_property(f"core:Secret.{name}", lambda prop: replace(prop, secret=True)),
    )
    for name in ("data", "stringData")
)


def build(releases: Mapping[str, Documents], servers: Mapping[str, Documents]) -> Package:
    """`servers` has, for some of the releases, what a running server published: it adds enums and scopes."""
    scopes: dict[Token, bool] = {}
    for documents in (*servers.values(), *releases.values()):
        scopes |= served_scopes(documents)
    package = merge(corrected_releases(releases, servers))
    package = kinds.with_replacements(kinds.with_aliases(kinds.with_scopes(package, scopes)))
    package = fixups.apply((kinds.SHORT_GROUP_ALIASES, kinds.NO_SLICE_LIST, *_SECRET_FIELDS), package)
    service_type = _service_type(package)
    return replace(
        package,
        types={**package.types, **{type_.token: type_ for module in _WRITTEN for type_ in module.TYPES}},
        resources={resource.token: resource for module in _WRITTEN for resource in module.RESOURCES},
        enums={service_type.token: service_type},
    )


def corrected_releases(releases: Mapping[str, Documents], servers: Mapping[str, Documents]) -> dict[str, Package]:
    """Each release as it goes into the merge."""
    packages = {name: replace(read_openapi(documents), releases=(name,)) for name, documents in releases.items()}
    packages = fixups.apply_to_each((*kinds.LEFT_OUT, enums.STRAY_ENUMS), packages)
    packages = {name: kinds.without_unused_types(package) for name, package in packages.items()}
    packages = enums.with_enums(packages, {name: read_openapi(documents) for name, documents in servers.items()})
    return fixups.apply_to_each(enums.corrections(), packages)


def _service_type(package: Package) -> NamedEnum:
    """The one enum that programs name. `ServiceSpec.type` stays a string, so it takes both."""
    (prop,) = (prop for prop in package.types[_SERVICE_SPEC].properties if prop.name == "type")
    values = tuple(str(value) for value in enums.enum_of(prop.shape) if value)
    return NamedEnum(_SERVICE_SPEC.named("ServiceSpecType"), values, "How a Service is exposed.")
