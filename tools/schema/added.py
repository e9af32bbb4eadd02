"""Releases that a maintainer adds from a file or a server. They are kept in the repository, so the build repeats."""

import gzip
import hashlib
import http.client
import os
import re
import subprocess
import urllib.request
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from pulumi_k8s_generator.model import Source, Token, release_key
from pulumi_k8s_generator.model.load import parse_json
from pulumi_k8s_generator.model.node import Node
from pulumi_k8s_generator.sources.build import Documents
from pulumi_k8s_generator.sources.kinds import is_left_out
from pulumi_k8s_generator.sources.openapi import read_openapi
from tools.errors import ToolError
from tools.schema.documents import essence, write_atomically
from tools.schema.pinned import Inputs
from tools.toolchain import kubernetes_bin

FOLDER = Path(__file__).with_name("releases")
RELEASE = re.compile(r"[0-9]+\.[0-9]+")
_SUFFIX = ".json.gz"
_KUBECONFIG = "kubeconfig:"
_ENDPOINT = "/openapi/v2"


def read(release: str, places: Sequence[str]) -> bytes:
    """The release as it would be kept. A place is a file, a folder, a URL or `kubeconfig:PATH`."""
    documents: dict[str, object] = {}
    for place in places:
        documents |= {source: parse_json(content, source) for source, content in _read(place).items()}
    for source, document in documents.items():
        stated = RELEASE.search(Node(document, source)["info"]["version"].text())
        if stated and stated[0] != release:
            raise ToolError(f"{source} describes Kubernetes {stated[0]}, not {release}")
    read_openapi(documents)  # so that a fault is reported under the name of its file
    content = essence(documents)
    if not read_openapi({release: parse_json(content, release)}).kinds:
        raise ToolError(f"{', '.join(documents)}: no built-in kind of Kubernetes is defined")
    return content


def keep(release: str, content: bytes) -> Path:
    write_atomically(_path(release), gzip.compress(content, mtime=0))
    return _path(release)


def extend(inputs: Inputs, new: Mapping[str, bytes] | None = None) -> None:
    """Put the kept releases into `inputs`, and the `new` ones, which take the place of kept ones."""
    new = new or {}
    kept = filter(RELEASE.fullmatch, (path.name.removesuffix(_SUFFIX) for path in FOLDER.glob(f"*{_SUFFIX}")))
    for release in sorted({*kept, *new}, key=release_key):
        path = _path(release)
        name, remedy = (f"--add {release}", "") if release in new else (str(path), "; delete this file")
        if release in inputs.releases:
            raise ToolError(f"{name}: a pinned source already has {release}{remedy}")
        previous = max(inputs.releases, key=release_key)
        major, minor = release_key(previous)
        if release != f"{major}.{minor + 1}":
            raise ToolError(f"{name}: the release after {previous} is {major}.{minor + 1}{remedy}")
        content = new[release] if release in new else _read_kept(path)
        inputs.releases[release] = {name: parse_json(content, name)}
        if missing := sorted(_stable_kinds(inputs.releases[previous]) - _stable_kinds(inputs.releases[release])):
            raise ToolError(
                f"{name}: it lacks {len(missing)} of {previous}'s stable kinds, such as {missing[0].api_version} "
                f"{missing[0].name}; give the whole API, and for OpenAPI v3 the folder with every group's file"
            )
        gives = f"definitions of Kubernetes {release}"
        inputs.sources.append(Source(f"OpenAPI ({path.name})", release, hashlib.sha256(content).hexdigest(), gives))


def _path(release: str) -> Path:
    return FOLDER / f"{release}{_SUFFIX}"


def _stable_kinds(documents: Documents) -> set[Token]:
    """Kubernetes removes none of these within a major version."""
    kinds = read_openapi(documents).kinds
    return {token for token in kinds if re.fullmatch(r"v[0-9]+", token.version) and not is_left_out(token)}


def _read_kept(path: Path) -> bytes:
    try:
        return gzip.decompress(path.read_bytes())
    except (OSError, EOFError, zlib.error) as error:
        raise ToolError(f"{path}: cannot read it: {error}") from None


def _read(place: str) -> dict[str, bytes]:
    if place.startswith(("http://", "https://")):
        return _read_url(place)
    if place.startswith(_KUBECONFIG):
        return {place: _read_cluster(Path(place.removeprefix(_KUBECONFIG)).expanduser())}
    path = Path(place).expanduser()
    files = sorted(path.glob("*.json")) if path.is_dir() else [path]
    if not files:
        raise ToolError(f"{path}: the folder has no .json file")
    try:
        return {str(file): file.read_bytes() for file in files}
    except OSError as error:
        raise ToolError(f"{error.filename}: cannot read it: {error.strerror}") from None


def _read_url(url: str) -> dict[str, bytes]:
    try:
        parts = urlsplit(url)
    except ValueError:  # its message may quote a password
        raise ToolError("the URL's host is not valid") from None
    if "@" in parts.netloc:
        raise ToolError(f"a URL cannot carry credentials; use {_KUBECONFIG}PATH")
    if parts.path in ("", "/"):
        url = parts._replace(path=_ENDPOINT).geturl()
    source = url.partition("?")[0]  # a query may hold a token
    request = urllib.request.Request(url, headers={"Accept": "application/json"})
    try:
        with urllib.request.urlopen(request, timeout=120) as response:
            return {source: response.read()}
    except (OSError, http.client.HTTPException) as error:
        raise ToolError(f"{source}: cannot fetch it: {error}") from None


def _read_cluster(kubeconfig: Path) -> bytes:
    # Given an empty kubeconfig, kubectl would try a default server.
    kubectl = [str(kubernetes_bin() / "kubectl"), f"--kubeconfig={kubeconfig}"]
    for arguments in (["config", "view", "--minify"], ["get", "--raw", _ENDPOINT]):
        result = subprocess.run([*kubectl, *arguments], env={**os.environ, "KUBERC": "off"}, capture_output=True)
        if result.returncode:
            raise ToolError(f"{kubeconfig}: kubectl failed: {result.stderr.decode(errors='replace').strip()}")
    return result.stdout
