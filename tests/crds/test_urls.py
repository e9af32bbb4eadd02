"""Sources that are URLs, against a server on loopback."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pulumi_k8s._cli import _fetch
from tests.support.crds import crd, generate

BODY = json.dumps(crd()).encode()
LOGIN = "Basic " + base64.b64encode(b"me:hunter2@").decode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        self.server.seen.append((self.path, self.headers["Authorization"]))
        if path == "/silent":
            self.server.done.wait()
            return
        self.send_response({"/missing": 404, "/moved": 302, "/to-ftp": 302}.get(path, 200))
        body = b"a: [" if path == "/broken" else BODY
        self.send_header("Location", "ftp://127.0.0.1:1/crd" if path == "/to-ftp" else "/crd")
        self.send_header("Content-Type", "text/html" if path == "/page" else "text/plain")
        self.send_header("Content-Length", str(len(body) + (path == "/short")))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.done = [], threading.Event()
        server.address = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.done.set()
        server.shutdown()


def test_a_login_is_sent_but_not_shown_and_does_not_follow_a_redirect(server, tmp_path, capsys):
    assert generate(tmp_path, "crds", f"http://me:hunter2%40@{server.address}/moved?token=hunter2") == 0
    assert server.seen == [("/moved?token=hunter2", LOGIN), ("/crd", None)]
    assert capsys.readouterr().err == f"downloading http://{server.address}/moved\n"
    assert (tmp_path / "crds" / "example" / "v1" / "Widget.py").is_file()


@pytest.mark.parametrize(
    ("path", "limits", "cause"),
    [
        ("/missing", {}, "answered 404"),
        ("/page", {}, "give the URL of the raw file"),
        ("/short", {}, "cut short"),
        ("/broken", {}, "/broken:"),
        ("/to-ftp", {}, "redirects from http to ftp"),
        ("/silent", {"silence_seconds": 0.1}, "no answer in 0.1 s"),
        ("/crd", {"total_seconds": -1}, "takes longer than"),
        ("/crd", {"size": 10}, "larger than the limit"),
    ],
)
def test_failures(server, tmp_path, capsys, monkeypatch, path, limits, cause):
    monkeypatch.setattr(_fetch, "LIMITS", _fetch.LIMITS._replace(**limits))
    assert generate(tmp_path, "crds", f"http://me:hunter2@{server.address}{path}?token=hunter2") == 1
    error = capsys.readouterr().err
    assert f"error: http://{server.address}{path}" in error and cause in error
    assert "hunter2" not in error


@pytest.mark.parametrize("separator", "/?#")
def test_a_password_that_is_not_escaped_is_not_shown(tmp_path, capsys, separator):
    assert generate(tmp_path, "crds", f"http://127.0.0.1:hunter{separator}hunter@127.0.0.1/crd") == 1
    error = capsys.readouterr().err
    assert "not a valid URL" in error and "hunter" not in error
