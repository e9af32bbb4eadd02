"""Kubernetes releases, written `1.34`, and the stretch of them in which something exists."""

from __future__ import annotations

from dataclasses import dataclass


def release_key(release: str) -> tuple[int, ...]:
    return tuple(int(part) for part in release.split("."))


@dataclass(frozen=True)
class Lifespan:
    since: str | None = None
    """The first release that has it. None: as old as its owner, or as the oldest release known."""
    removed: str | None = None
    """The first release that no longer has it. None: it lasts as long as its owner."""
    absent: tuple[str, ...] = ()
    """Releases in between that lack it."""

    def includes(self, release: str) -> bool:
        key = release_key(release)
        return (
            (self.since is None or release_key(self.since) <= key)
            and (self.removed is None or key < release_key(self.removed))
            and release not in self.absent
        )
