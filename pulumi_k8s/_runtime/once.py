"""One class for each table entry, also where the Automation API runs programs in several threads."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

_Build = TypeVar("_Build", bound=Callable[..., type])


def once(build: _Build) -> _Build:
    """With `cache` alone, threads that ask at the same time would each get a class of their own."""
    built: dict[tuple[Any, ...], type] = {}

    @wraps(build)
    def first_built(*key: Any) -> type:
        return built.setdefault(key, build(*key))

    return cast("_Build", cache(first_built))
