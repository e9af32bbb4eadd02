"""Pulumi type tokens: `kubernetes:<group>/<version>:<Name>`."""

from __future__ import annotations

import re
from typing import NamedTuple

PACKAGE = "kubernetes"
CORE_GROUP = "core"
INDEX = "index"


class Token(NamedTuple):
    module: str
    """`<group>/<version>`, with `core` for the empty group; or `index` for the provider's own types."""
    name: str

    @classmethod
    def of(cls, group: str, version: str, name: str) -> Token:
        return cls(f"{group or CORE_GROUP}/{version}", name)

    @classmethod
    def parse(cls, text: str) -> Token:
        parts = text.split(":")
        if len(parts) != 3 or parts[0] != PACKAGE or not all(parts):
            raise ValueError(f"{text!r} is not a token of the form {PACKAGE}:<group>/<version>:<Name>")
        return cls(parts[1], parts[2])

    @property
    def group(self) -> str:
        return self.module.partition("/")[0]

    @property
    def version(self) -> str:
        return self.module.partition("/")[2]

    @property
    def api_version(self) -> str:
        return self.version if self.group == CORE_GROUP else self.module

    @property
    def maturity(self) -> tuple[int, ...]:
        """Kubernetes' own order of versions: stable over beta over alpha, then the higher numbers."""
        parts = re.fullmatch(r"v([0-9]+)(?:(alpha|beta)([0-9]+))?", self.version)
        return (("alpha", "beta", None).index(parts[2]), int(parts[1]), int(parts[3] or 0)) if parts else ()

    def named(self, name: str) -> Token:
        return Token(self.module, name)

    def __str__(self) -> str:
        return f"{PACKAGE}:{self.module}:{self.name}"


PROVIDER = Token(INDEX, "Provider")
OBJECT_META = Token("meta/v1", "ObjectMeta")
LIST_META = Token("meta/v1", "ListMeta")
STATUS = Token("meta/v1", "Status")
