"""One change, and where it shows."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ..model import Token

What: TypeAlias = Literal[
    "kind-added",
    "kind-removed",
    "scope-changed",
    "field-added",
    "required-field-added",
    "field-removed",
    "now-required",
    "now-optional",
    "type-changed",
    "enum-added",
    "enum-removed",
    "enum-values-added",
    "enum-values-removed",
    "limit-changed",
    "unknown-fields-kept",
    "unknown-fields-refused",
]
Value: TypeAlias = str | float | bool
Detail: TypeAlias = Value | tuple[Value, ...] | None

EACH_ITEM = "[]"
EACH_VALUE = ".*"


@dataclass(frozen=True)
class Difference:
    """What differs in one kind, or in one pair of types."""

    what: What
    breaking: bool
    field: str = ""
    """Steps from the type, such as `.ports[]`. Empty for the type or kind itself."""
    old: Detail = None
    new: Detail = None
    limit: str | None = None
    replacement: Token | str | None = None
    """A kind of the new package, or advice in words."""


@dataclass(frozen=True)
class Reach:
    kind: Token
    paths: tuple[str, ...] = ()
    """From the top of the object, shortest first."""


@dataclass(frozen=True)
class Change:
    difference: Difference
    kinds: tuple[Reach, ...]
    type: Token | None = None
    """The type that changed, if Kubernetes names it. The names of a CRD's types are ours, and mean nothing to users."""


def step(field: str) -> str:
    """A path's step into a field. A name that could pass for several steps is quoted."""
    return f".{field}" if re.fullmatch(r"[\w$-]+", field) else f"[{json.dumps(field, ensure_ascii=False)}]"
