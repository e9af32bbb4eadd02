"""A cache of installed tools, outside the checkout and safe to share between processes."""

import fcntl
import hashlib
import os
import platform
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

PLATFORM = (sys.platform, platform.machine())


def say(message: str) -> None:
    print(f"toolchain: {message}", file=sys.stderr, flush=True)


def root() -> Path:
    base = os.environ.get("XDG_CACHE_HOME", "")
    # The XDG specification says to ignore a relative path.
    return (Path(base) if os.path.isabs(base) else Path.home() / ".cache") / "pulumi-k8s-tools"


def entry(name: str, pins: Iterable[str]) -> Path:
    """The folder of `name` at these pins. It exists only once it is complete."""
    return root() / f"{name}-{hashlib.sha256(repr(list(pins)).encode()).hexdigest()[:12]}"


def ensure(folder: Path, fill: Callable[[Path], None]) -> Path:
    """Return `folder`, first making it with `fill(empty_folder)` if it is missing."""
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(folder.with_name(f"{folder.name}.lock"), "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"waiting for another process to install {folder.name}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.is_dir():
            staging = folder.with_name(f"{folder.name}.partial")
            shutil.rmtree(staging, ignore_errors=True)  # left by a killed install
            staging.mkdir()
            try:
                fill(staging)
                staging.rename(folder)
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    return folder
