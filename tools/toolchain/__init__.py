"""Installs the pinned tools on first use. `python -m tools.toolchain` does it ahead of time."""

from tools.toolchain.conda import KUBERNETES_VERSION, kubernetes_bin

__all__ = ["KUBERNETES_VERSION", "kubernetes_bin"]
