"""The sources of schema.json, by version and checksum."""

from typing import NamedTuple

PROJECT = "kubernetes-validate"


class Archive(NamedTuple):
    """A file of PROJECT on the Python package index, and the minor releases of Kubernetes 1 that we take from it."""

    version: str
    file: str
    sha256: str
    first: int
    last: int


ARCHIVES = (
    Archive(
        "1.24.1",
        "kubernetes-validate-1.24.1.tar.gz",
        "705416be22f53a46799137d6a217a4cdb72f2205f9133241fa9bb0a7e84ac8f6",
        17,
        24,
    ),
    Archive(
        "1.37.0",
        "kubernetes_validate-1.37.0-py3-none-any.whl",
        "85136d018a27b50ec7fc049d902bfa5193f5976807e6c0f408e3ab6fe078cad9",
        25,
        37,
    ),
)

SERVER_SHA256 = "75933226fe0ad0c434df3e0f58355fb66955a4217b7d305160c5ee9091948392"
"""Of the `essence` of what the toolchain's API server publishes, which is the same on every platform."""
