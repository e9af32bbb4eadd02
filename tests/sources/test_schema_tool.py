import copy
import functools
import gzip
import hashlib
import http.server
import json
import os
import threading

import pytest

from pulumi_k8s_generator.model import Lifespan, Token
from pulumi_k8s_generator.model.load import load_file
from tools.errors import ToolError
from tools.schema import __main__ as command
from tools.schema import added, package_index, pinned, pins
from tools.schema.documents import essence

GVK = "x-kubernetes-group-version-kind"
META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"


def kind(group, name):
    marker = {"group": group, "version": "v1", "kind": name}
    return {GVK: [marker], "properties": {"metadata": {"$ref": f"#/definitions/{META}"}}}


SWAGGER = {
    "info": {"version": "v1.99.2"},
    "definitions": {
        META: {"properties": {"name": {"type": "string", "description": "µ"}}},
        "io.k8s.api.core.v1.Pod": kind("", "Pod"),
        "io.k8s.networking.gateway.v1.Gateway": kind("gateway.networking.k8s.io", "Gateway"),
    },
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(added, "FOLDER", tmp_path / "releases")
    return added.FOLDER


@pytest.fixture
def site(tmp_path):
    """The URL of a web server for `tmp_path`."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def kept(path):
    return gzip.decompress(path.read_bytes())


def test_add_a_release_then_check(inputs, folder, tmp_path, monkeypatch, capsys):
    newest = list(inputs.releases)[-1]
    following = f"1.{int(newest.split('.')[1]) + 1}"
    (document,) = copy.deepcopy(inputs.releases[newest]).values()
    definitions = document.get("$defs") or document["definitions"]
    definitions["io.k8s.api.core.v1.Kite"] = kind("", "Kite")
    document["paths"] = {"/api/v1/kites": {"get": {GVK: kind("", "Kite")[GVK][0]}}}
    (tmp_path / "next.json").write_text(json.dumps(document))
    monkeypatch.setattr(command, "pinned_inputs", lambda: pinned.Inputs(dict(inputs.releases), inputs.servers))
    output = tmp_path / "schema.json"

    assert command.main(["--add", f"{following}={tmp_path / 'next.json'}", "--output", str(output)]) == 0
    assert f"{following} adds v1 Kite" in capsys.readouterr().out
    package = load_file(output)
    kite = package.kinds[Token("core/v1", "Kite")]
    assert (kite.lifespan, kite.namespaced) == (Lifespan(following), False)
    assert package.sources[-1].sha256 == hashlib.sha256(kept(folder / f"{following}.json.gz")).hexdigest()

    monkeypatch.setattr(command, "build", lambda *_: package)  # building takes seconds
    assert command.main(["--check", "--output", str(output)]) == 0
    output.write_text("{}")
    assert command.main(["--check", "--output", str(output)]) == 1
    assert "is not what its sources give" in capsys.readouterr().err
    assert output.read_text() == "{}"


def test_every_place_gives_the_same_release(tmp_path, site):
    (tmp_path / "openapi").mkdir()
    (tmp_path / "openapi" / "v2").write_text(json.dumps(SWAGGER))
    saved = tmp_path / "openapi" / "saved.json"
    saved.write_text(json.dumps(SWAGGER, indent=2, ensure_ascii=False), encoding="utf-16", newline="\r\n")
    places = (saved, saved.parent, site, f"{site}/?timeout=32s", f"{site}/openapi/v2")
    (content,) = {added.read("1.99", [str(place)]) for place in places}
    assert set(json.loads(content)["definitions"]) == {META, "io.k8s.api.core.v1.Pod"}


def test_add_from_a_cluster(api_server):
    content = added.read("1.34", [f"kubeconfig:{api_server.kubeconfig}"])
    deployment = "io.k8s.api.apps.v1.Deployment"
    served = api_server.get("/openapi/v2")["definitions"][deployment]
    assert json.loads(content)["definitions"][deployment] == served


@pytest.mark.parametrize(
    ("place", "text", "message"),
    [
        ("{file}", json.dumps(SWAGGER), "api.json describes Kubernetes 1.99, not 1.98"),
        ("{file}", "swagger: 2", "api.json:1:1: not JSON"),
        ("{file}", '{"definitions": {}}', "api.json: no built-in kind"),
        ("{file}.gone", "", "api.json.gone: cannot read it"),
        ("{site}", "", "/openapi/v2: cannot fetch it: HTTP Error 404"),
        ("http://[::1", "", "the URL's host is not valid"),
        ("kubeconfig:{file}.gone", "", "api.json.gone: kubectl failed"),
    ],
)
def test_bad_addition_keeps_nothing(folder, tmp_path, site, place, text, message, capsys):
    file = tmp_path / "api.json"
    file.write_text(text)
    output = tmp_path / "schema.json"
    assert command.main(["--add", f"1.98={place.format(file=file, site=site)}", "--output", str(output)]) == 1
    assert message in capsys.readouterr().err
    assert not folder.exists() and not output.exists()


@pytest.mark.parametrize(
    ("release", "group", "message"),
    [
        ("1.37", "", "--add 1.37: a pinned source already has 1.37"),
        ("1.83", "", "--add 1.83: the release after 1.38 is 1.39"),
        ("1.38", "apps", "--add 1.38: it lacks 1 of 1.37's stable kinds, such as v1 Pod"),
        ("1.38", "", "matches nothing; remove it"),
    ],
)
def test_release_that_does_not_build_leaves_the_kept_one(
    folder, tmp_path, monkeypatch, capsys, release, group, message
):
    previous = json.loads(essence({"api.json": SWAGGER}))
    monkeypatch.setattr(command, "pinned_inputs", lambda: pinned.Inputs({"1.37": {"pinned": previous}}))
    path = added.keep("1.38", json.dumps(SWAGGER).encode())
    definitions = {**SWAGGER["definitions"], "io.k8s.api.core.v1.Pod": kind(group, "Pod")}
    file, output = tmp_path / "api.json", tmp_path / "schema.json"
    file.write_text(json.dumps({"definitions": definitions}))
    assert command.main(["--add", f"{release}={file}", "--output", str(output)]) == 1
    assert message in capsys.readouterr().err
    assert list(folder.iterdir()) == [path] and not output.exists()
    assert json.loads(kept(path)) == SWAGGER


def test_checksum_is_verified_on_every_use(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    sha256 = hashlib.sha256(b"right").hexdigest()
    with pytest.raises(ToolError, match=f"pins.py has {sha256}"):
        pinned.cached("file", sha256, lambda: b"wrong")
    assert not list(tmp_path.rglob("file"))
    assert pinned.cached("file", sha256, lambda: b"right") == b"right"
    assert pinned.cached("file", sha256, pytest.fail) == b"right"
    next(tmp_path.rglob("file")).write_bytes(b"damaged")
    assert pinned.cached("file", sha256, lambda: b"right") == b"right"


def test_download_uses_the_configured_index(tmp_path, site, monkeypatch):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("PIP_INDEX_URL", f"{site}/simple/")
    (tmp_path / "simple" / pins.PROJECT).mkdir(parents=True)
    (tmp_path / "simple" / pins.PROJECT / "index.html").write_text('<a href="../../a-1.tar.gz#sha256=0">a</a>')
    (tmp_path / "a-1.tar.gz").write_bytes(b"archive")
    assert package_index.download(pins.PROJECT, "a-1.tar.gz") == b"archive"
    with pytest.raises(ToolError, match=r"cannot fetch a-2\.tar\.gz: 127\.0\.0\.1 does not list it"):
        package_index.download(pins.PROJECT, "a-2.tar.gz")
