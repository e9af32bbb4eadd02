"""Proxies and certificates. The proxy is a stand-in that leads every tunnel to one loopback port."""

import base64
import json
import select
import shutil
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from pulumi_k8s import client as api
from pulumi_k8s.client import Client, _connections, _credentials
from pulumi_k8s.client._kubeconfig import Target
from pulumi_k8s.core.v1 import ConfigMap, Namespace
from tests.support.mock_api import MockApi, kubeconfig, listing


class Tunnel(socketserver.StreamRequestHandler):
    def handle(self):
        head = b"".join(iter(self.rfile.readline, b"\r\n"))
        status = self.server.refusals.pop(0) if self.server.refusals else 200
        if b"Basic " + base64.b64encode(b"me:p@ss") not in head:
            status = 407
        self.wfile.write(b"HTTP/1.1 %d -\r\n\r\n" % status)
        if status != 200:
            return
        with socket.create_connection(("127.0.0.1", self.server.leads_to)) as far:
            other = {far: self.request, self.request: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)


@pytest.fixture
def proxy(api_server):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as server:
        server.daemon_threads, server.refusals, server.leads_to = True, [], urlsplit(api_server.url).port
        config = json.loads(api_server.kubeconfig.read_text())

        def client(start):
            config["clusters"][0]["cluster"]["proxy-url"] = f"{start}127.0.0.1:{server.server_address[1]}"
            return Client(config)

        server.client = client
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("start", ["http://me:p%40ss@", "me:p%40ss@"])
def test_a_proxy_gets_its_password(proxy, start):
    with proxy.client(start) as client:
        assert client.read(Namespace, "default").metadata.name == "default"


def test_a_proxy_that_refuses_is_named(proxy):
    with pytest.raises(api.ConfigError, match="the proxy answered 407") as caught:
        proxy.client("http://me:wrong@").read(Namespace, "default")
    assert "wrong" not in str(caught.value)


def test_a_write_that_got_no_tunnel_is_repeated(proxy, ns):
    with proxy.client("http://me:p%40ss@") as client:
        assert client.list(ConfigMap, namespace=ns) == []
        client.close()
        proxy.refusals.append(503)
        assert client.create(ConfigMap, {"metadata": {"name": "a"}}, namespace=ns).metadata.name == "a"
    assert proxy.refusals == []


def test_a_socks_proxy_says_what_to_install(proxy, monkeypatch):
    monkeypatch.setitem(sys.modules, "socks", None)
    with pytest.raises(api.ConfigError, match="pip install PySocks"):
        proxy.client("socks5://").read(Namespace, "default")


@pytest.mark.parametrize(
    ("host", "proxied"),
    [
        ("a.example.com", True),
        ("a.corp.example", False),
        ("192.0.2.7", False),
        ("198.51.100.7", True),
        ("[::1]", False),
    ],
)
def test_the_environment_chooses_the_proxy(monkeypatch, host, proxied):
    """Nothing is contacted."""
    monkeypatch.setenv("https_proxy", "127.0.0.1:3128")
    monkeypatch.setenv("no_proxy", ".corp.example, 192.0.2.0/24")
    chosen = _connections.proxy_of(Target("it", "default", {"server": f"https://{host}:6443"}, {}))
    assert chosen == ("http://127.0.0.1:3128" if proxied else None)


@pytest.fixture
def issue(tmp_path):
    """Makes NAME.pem and NAME.key, with no key identifiers, as older clusters have them."""
    if not shutil.which("openssl"):
        pytest.skip("openssl makes the certificates")
    (tmp_path / "empty.cnf").touch()

    def make(name, by=None, extension="basicConstraints=critical,CA:TRUE"):
        command = (
            f"openssl req -x509 -config empty.cnf -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name}"
        )
        command += f" -keyout {name}.key -out {name}.pem -addext {extension}"
        command += " -addext subjectKeyIdentifier=none -addext authorityKeyIdentifier=none"
        command += f" -CA {by}.pem -CAkey {by}.key" if by else ""
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
        return tmp_path / f"{name}.pem", tmp_path / f"{name}.key"

    return make


@contextmanager
def serving(pair, clients_of=None):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=clients_of)
    tls.load_cert_chain(*pair)
    tls.verify_flags, tls.verify_mode = ssl.VERIFY_DEFAULT, ssl.CERT_REQUIRED if clients_of else ssl.CERT_NONE
    server = MockApi()
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    server.script(listing())
    with server:
        yield server.url.replace("http", "https")


def trusting(url, authority, user=None, **cluster):
    config = kubeconfig(url, user)
    config["clusters"][0]["cluster"] |= {"certificate-authority": authority and str(authority), **cluster}
    return Client(config, retries=0)


def test_it_trusts_what_kubectl_trusts(issue):
    (root, _), (middle, _), (stranger, _) = issue("root"), issue("middle", "root"), issue("stranger")
    named = {"tls-server-name": "api.example"}
    with serving(issue("server", "middle", "subjectAltName=DNS:api.example")) as url:
        assert trusting(url, middle, **named).list(ConfigMap) == []
        for client in (trusting(url, middle), *(trusting(url, each, **named) for each in (root, stranger, None))):
            with pytest.raises(api.ConfigError, match="is not trusted"):
                client.list(ConfigMap)


def test_a_client_outlives_its_files(issue):
    authority, _ = issue("root")
    with serving(issue("server", "root", "subjectAltName=IP:127.0.0.1")) as url, trusting(url, authority) as client:
        assert client.list(ConfigMap) == []
        authority.unlink()
        client.close()
        assert client.list(ConfigMap) == []


def test_a_rotated_client_certificate_is_used(issue, monkeypatch):
    monkeypatch.setattr(_credentials, "_REREAD_AFTER", 0)
    authority, _ = issue("root")
    certificate, key = issue("user")
    with serving(issue("server", "root", "subjectAltName=IP:127.0.0.1"), clients_of=authority) as url:
        client = trusting(url, authority, {"client-certificate": str(certificate), "client-key": str(key)})
        with pytest.raises(api.ConnectionFailed):
            client.list(ConfigMap)
        issue("user", "root")
        assert client.list(ConfigMap) == []
