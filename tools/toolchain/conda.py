"""The control plane and the Kubernetes command-line tools, from conda-forge."""

import asyncio
import sys
from pathlib import Path

from tools.errors import ToolError
from tools.toolchain import cache

KUBERNETES_VERSION = "1.34.3"
PACKAGES = (
    f"kubernetes-server=={KUBERNETES_VERSION}",
    f"kubernetes-client=={KUBERNETES_VERSION}",
    "etcd==3.4.16",
    "kubernetes-helm==3.19.0",  # the major version that the provider embeds
    "kustomize==5.8.1",
)


def kubernetes_bin() -> Path:
    """The folder with etcd, kube-apiserver, kube-controller-manager, kubectl, helm and kustomize."""
    folder = cache.entry("kubernetes", [*cache.PLATFORM, *PACKAGES])

    def fill(staging: Path) -> None:
        cache.say(f"installing {', '.join(PACKAGES)} from conda-forge")
        try:
            asyncio.run(_install(staging, folder))
        except Exception as error:  # rattler's errors share no base class
            raise ToolError(f"cannot install the control plane from conda-forge: {error}") from error

    return cache.ensure(folder, fill) / "bin"


async def _install(staging: Path, destination: Path) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], PACKAGES, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, staging, alternative_target_prefix=destination, show_progress=sys.stderr.isatty())
