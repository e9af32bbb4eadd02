"""The model of Kubernetes' own API that comes with the package."""

from __future__ import annotations

from pathlib import Path

from pulumi_k8s_generator.model import Package
from pulumi_k8s_generator.model.load import load_file

from .._validation.releases import parse_release


def shipped_model() -> Package:
    return load_file(Path(__file__).parent.parent / "_model" / "schema.json")


def known_release(text: str, model: Package) -> str | None:
    """`1.35`, for that or for `v1.35.2`, if the model has it."""
    try:
        release = parse_release(text)
    except ValueError:
        return None
    return release if release in model.releases else None
