"""The wheel, and what pip makes of it. Sizes are sums of file lengths, .pyc files included."""

import sys
from collections.abc import Iterable
from pathlib import Path

from .measure import OFFICIAL, OURS, ROOT, Bench, run, show

_PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--quiet"]


def size(bench: Bench) -> None:
    wheels, installed = {}, {}
    for sdk, source in ((OURS, str(ROOT)), (OFFICIAL, "pulumi-kubernetes==4.34.2")):
        folder = bench.folder()
        run([*_PIP, "wheel", "--no-deps", "--no-build-isolation", source], cwd=folder)
        wheel = next(folder.glob("*.whl"))
        run([*_PIP, "install", "--no-deps", "--target", "installed", wheel], cwd=folder)
        wheels[sdk], installed[sdk] = _megabytes([wheel]), _megabytes((folder / "installed").rglob("*"))
    show("wheel", "MB", wheels, digits=2)
    show("installed", "MB", installed, digits=1)


def _megabytes(paths: Iterable[Path]) -> float:
    return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6
