"""The packages of the `client` extra.

They are imported by name, so that type checkers do not follow into them when they check a user's program.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

from ._errors import ConfigError


def import_extra(module: str) -> Any:
    try:
        import_module(module.partition(".")[0])  # first, or two threads could each hold a lock that the other needs
        return import_module(module)
    except ModuleNotFoundError as error:
        missing = error.name
    raise ConfigError(
        f"talking to a cluster needs the kubernetes package (there is no module {missing!r}). "
        "Run pip install 'kubernetes>=31', or install this project with its [client] extra"
    )
