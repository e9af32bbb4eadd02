"""Marks what is secret in an object, though Pulumi has not marked it."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from .errors import hide
from .values import Secret, conceal, map_leaves, merge, opened

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def is_secret_kind(obj: dict[str, Any]) -> bool:
    return (obj["apiVersion"], obj["kind"]) == ("v1", "Secret")


def with_secrets_marked(obj: dict[str, Any]) -> dict[str, Any]:
    """A Secret's data, and kubectl's copy of it."""
    if not is_secret_kind(obj):
        return obj
    marked = obj | {key: conceal(obj[key]) for key in ("data", "stringData") if obj.get(key) is not None}
    annotations = opened(opened(obj.get("metadata") or {}).get("annotations"))
    if isinstance(annotations, dict) and _LAST_APPLIED in annotations:
        return dict(merge(marked, {"metadata": {"annotations": {_LAST_APPLIED: conceal(annotations[_LAST_APPLIED])}}}))
    return marked


def with_repeats_marked(obj: dict[str, Any], secrets: Collection[str]) -> dict[str, Any]:
    """Whatever repeats a secret, plainly or in base64, is secret too."""

    def marked(leaf: Any) -> Any:
        is_text_or_number = type(leaf) in (str, int, float)
        is_secret = is_text_or_number and (str(leaf) in secrets or hide(secrets, str(leaf)) != str(leaf))
        return Secret(leaf) if is_secret else leaf

    return dict(map_leaves(obj, marked)) | {key: obj[key] for key in ("apiVersion", "kind")} if secrets else obj


def secret_but_for_identity(obj: dict[str, Any]) -> dict[str, Any]:
    """Of an object from secret YAML. Its name is in its URN, which is never secret."""
    hidden: dict[str, Any] = map_leaves(obj, conceal)
    if isinstance(obj.get("metadata"), dict):
        hidden["metadata"] |= {key: obj["metadata"][key] for key in ("name", "namespace") if key in obj["metadata"]}
    return hidden | {key: obj[key] for key in ("apiVersion", "kind")}
