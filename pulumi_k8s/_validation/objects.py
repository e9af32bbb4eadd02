"""Checks of a whole object, once its wire form is known."""

from __future__ import annotations

from typing import Any

from .._tables import ResourceSpec
from .findings import Finding, Severity
from .releases import why_absent
from .values import UNKNOWN


def check_object(
    spec: ResourceSpec, wire: dict[str, Any], resource_name: str | None, kube_version: str | None
) -> list[Finding]:
    """`wire` may hold UNKNOWN, and values of the wrong type, anywhere. `resource_name` is None for a file."""
    findings = _check_api_version(spec, kube_version)
    metadata = wire.get("metadata")
    if spec.role == "patch" and metadata is not UNKNOWN and not (isinstance(metadata, dict) and metadata.get("name")):
        mend = "It names the object to change."
        findings.append(Finding((), "a Patch needs metadata.name", mend=mend, may_be_mended=True))
    return findings


def _check_api_version(spec: ResourceSpec, kube_version: str | None) -> list[Finding]:
    lifespan, what = spec.lifespan, f"{spec.api_version} {spec.kind}"
    if lifespan is None:
        return []
    mend = f"Use {spec.replacement}." if spec.replacement else ""
    if kube_version and (reason := why_absent(lifespan, kube_version)):
        return [Finding((), f"Kubernetes {kube_version} has no {what}: {reason}", mend=mend)]
    if lifespan.removed:
        problem = f"{what} was removed in Kubernetes {lifespan.removed}"
        return [Finding((), problem, mend=mend, severity=Severity.WARNING)]
    return []
