import base64
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The program's working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        login = self.headers.get("Authorization")
        self.server.logins[self.path] = login and base64.b64decode(login.split()[1]).decode()
        if self.path == "/slow":
            self.server.closing.wait(10)
            return
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Serves `server.pages`, from a path to (status, headers, body), at `server.url`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as httpd:
        httpd.pages, httpd.logins, httpd.closing = {}, {}, threading.Event()
        httpd.url = f"http://127.0.0.1:{httpd.server_port}"
        thread = threading.Thread(target=httpd.serve_forever, args=(0.01,))
        thread.start()
        yield httpd
        httpd.closing.set()
        httpd.shutdown()
        thread.join()
