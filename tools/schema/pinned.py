"""Fetches the pinned sources into the tools' cache, and checks them on every use."""

import hashlib
import io
import re
import tarfile
import time
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from pulumi_k8s_generator.model import Source
from pulumi_k8s_generator.model.load import parse_json
from pulumi_k8s_generator.sources.build import Documents
from tools.control_plane import ControlPlane
from tools.errors import ToolError
from tools.schema import package_index, pins
from tools.schema.documents import essence, write_atomically
from tools.toolchain import KUBERNETES_VERSION, cache

_DEFINITIONS = re.compile(r".*/kubernetes-json-schema/v(1\.[0-9]+)\.0-local/_definitions\.json")
_SETTLING_SECONDS = 20


@dataclass
class Inputs:
    releases: dict[str, Documents] = field(default_factory=dict)
    servers: dict[str, Documents] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)


def pinned_inputs() -> Inputs:
    inputs = Inputs()
    for archive in pins.ARCHIVES:
        inputs.releases |= _releases(archive)
        gives = f"definitions of Kubernetes 1.{archive.first} to 1.{archive.last}"
        inputs.sources.append(Source(f"{pins.PROJECT} ({archive.file})", archive.version, archive.sha256, gives))
    name = f"kubernetes-server-{KUBERNETES_VERSION}.json"
    served = parse_json(cached(name, pins.SERVER_SHA256, _ask_server), name)
    inputs.servers[KUBERNETES_VERSION.rpartition(".")[0]] = {name: served}
    inputs.sources.append(
        Source("kubernetes-server (/openapi/v2)", KUBERNETES_VERSION, pins.SERVER_SHA256, "enums and scopes")
    )
    return inputs


def cached(name: str, sha256: str, fetch: Callable[[], bytes]) -> bytes:
    path = cache.root() / "schema-sources" / name
    if path.is_file() and _sha256(content := path.read_bytes()) == sha256:
        return content
    cache.say(f"fetching {name}")
    content = fetch()
    if _sha256(content) != sha256:
        raise ToolError(f"{name} has the sha256 {_sha256(content)}, but tools/schema/pins.py has {sha256}")
    write_atomically(path, content)
    return content


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _releases(archive: pins.Archive) -> dict[str, Documents]:
    content = cached(archive.file, archive.sha256, lambda: package_index.download(pins.PROJECT, archive.file))
    wanted = [f"1.{minor}" for minor in range(archive.first, archive.last + 1)]
    releases: dict[str, Documents] = {}
    for member, read in _members(archive.file, content):
        if (match := _DEFINITIONS.fullmatch(member)) and match[1] in wanted:
            source = f"{archive.file}/{member}"
            releases[match[1]] = {source: parse_json(read(member), source)}
    if missing := [release for release in wanted if release not in releases]:
        raise ToolError(f"{archive.file} has no definitions of Kubernetes {', '.join(missing)}")
    return {release: releases[release] for release in wanted}


def _members(file: str, content: bytes) -> Iterator[tuple[str, Callable[[str], bytes]]]:
    """Each member's name, and a function that reads it from that name. Nothing is unpacked to disk."""
    if file.endswith(".whl"):
        with zipfile.ZipFile(io.BytesIO(content)) as wheel:
            yield from ((name, wheel.read) for name in wheel.namelist())
        return
    with tarfile.open(fileobj=io.BytesIO(content)) as sdist:

        def read(name: str) -> bytes:
            stream = sdist.extractfile(name)
            return stream.read() if stream else b""

        yield from ((name, read) for name in sdist.getnames())


def _ask_server() -> bytes:
    with ControlPlane() as plane:
        # The server gathers the document from its parts in the background, so an early answer can lack some.
        deadline = time.monotonic() + _SETTLING_SECONDS
        while True:
            content = essence({"/openapi/v2": plane.get("/openapi/v2")})
            if _sha256(content) == pins.SERVER_SHA256 or time.monotonic() > deadline:
                return content
            time.sleep(1)
