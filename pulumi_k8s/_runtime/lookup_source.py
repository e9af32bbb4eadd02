"""Where look-ups get their answers when a program runs without a cluster, as in `render` and in unit tests."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Query:
    """One look-up, with its arguments resolved."""

    api_version: str
    kind: str
    namespaced: bool
    name: str | None = None
    """None asks for every object that matches."""
    namespace: str | None = None
    """Of a namespaced kind, None means all namespaces. A query with a name always has its namespace."""
    label_selector: str | None = None
    field_selector: str | None = None


OFFLINE: ContextVar[Callable[[Query], list[dict[str, Any]]] | None] = ContextVar("pulumi_k8s_offline", default=None)
"""When set, look-ups call it and the client sends nothing. It gives the matching objects, in Kubernetes' spelling."""
