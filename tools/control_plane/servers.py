"""Starts and stops etcd, the API server and the controller manager."""

import base64
import contextlib
import json
import os
import secrets
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from typing_extensions import Self

from tools.control_plane.client import CONNECTION_ERRORS, JSON, Client
from tools.control_plane.node import StandInNode
from tools.errors import ToolError
from tools.sandbox import Sandbox
from tools.toolchain import kubernetes_bin

UNPRIVILEGED_USER = "unprivileged"
_START_TIMEOUT = 180


class ControlPlane:
    """A context manager: etcd and an API server that serves every API version, with RBAC on.

    `controllers=True` adds the controller manager and a stand-in node, which `pulumi up` and `destroy` need.
    """

    url: str
    kubeconfig: Path
    """An administrator's kubeconfig."""
    unprivileged_kubeconfig: Path
    """The kubeconfig of `UNPRIVILEGED_USER`, who has no role bindings."""

    def __init__(self, *, controllers: bool = False) -> None:
        self._controllers = controllers
        self._cleanup = contextlib.ExitStack()
        self._servers: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        try:
            self._start()
        except BaseException:
            self._cleanup.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def request(self, method: str, path: str, body: object = None, content_type: str = JSON) -> tuple[int, Any]:
        """Call the API as the administrator, and return the status and the parsed JSON (else the text).

        `body` is sent as JSON, unless it is bytes.
        """
        return self._client.request(method, path, body, content_type)

    def get(self, path: str) -> Any:
        """The object at `path`, which must exist."""
        status, body = self.request("GET", path)
        if status != 200:
            raise ToolError(f"GET {path} gave {status}: {body}")
        return body

    def kubectl(self, *args: str | Path, input: str = "", check: bool = True) -> subprocess.CompletedProcess[str]:
        """Run kubectl as the administrator."""
        result = subprocess.run(
            [self._bin / "kubectl", f"--cache-dir={self._folder / 'kubectl-cache'}", *args],
            env={**os.environ, "KUBECONFIG": str(self.kubeconfig), "KUBERC": "off"},
            input=input,
            capture_output=True,
            encoding="utf-8",
        )
        if check and result.returncode:
            raise ToolError(f"kubectl failed: {result.stderr.strip()}")
        return result

    def create_namespace(self, prefix: str = "test-") -> str:
        """Create a namespace that is ready for Pods, and return its unique name."""
        status, body = self.request("POST", "/api/v1/namespaces", {"metadata": {"generateName": prefix}})
        if status != 201:
            raise ToolError(f"cannot create a namespace: {body}")
        name: str = body["metadata"]["name"]
        if self._controllers:
            self._wait_for_service_account(name)
        return name

    def restart_api_server(self) -> None:
        """Replace the API server's process. The port, the credentials and the data stay."""
        self._sandbox.kill(self._servers.pop("kube-apiserver"))
        self._launch_api_server()
        self._wait_for_api_server()

    def log(self, server: str) -> str:
        """The output so far of `etcd`, `kube-apiserver` or `kube-controller-manager`."""
        return (self._folder / f"{server}.log").read_text(errors="replace")

    def _start(self) -> None:
        self._bin = kubernetes_bin()
        self._sandbox = self._cleanup.enter_context(contextlib.closing(Sandbox("cluster")))
        self._folder = self._sandbox.folder
        self._certificate = self._folder / "apiserver.crt"
        self._port, self._etcd_port, peer_port = _free_ports(3)
        self.url = f"https://127.0.0.1:{self._port}"
        admin_token, unprivileged_token = secrets.token_hex(16), secrets.token_hex(16)
        (self._folder / "tokens.csv").write_text(
            f"{admin_token},admin,1,system:masters\n{unprivileged_token},{UNPRIVILEGED_USER},2\n"
        )

        self._launch_etcd(peer_port)
        self._launch_api_server()
        # The API server writes its certificate before it listens.
        self._wait_until("the API server to listen", lambda: _is_listening(self._port))
        self._client = self._cleanup.enter_context(
            contextlib.closing(Client(self._port, self._certificate, admin_token))
        )
        self.kubeconfig = self._write_kubeconfig("admin", admin_token)
        self.unprivileged_kubeconfig = self._write_kubeconfig(UNPRIVILEGED_USER, unprivileged_token)
        self._wait_for_api_server()

        if self._controllers:
            self._launch_controller_manager()
            node = StandInNode(self._client)
            self._cleanup.callback(node.stop)
            node.start()
            self._wait_for_service_account("default")

    def _launch_etcd(self, peer_port: int) -> None:
        clients, peers = f"http://127.0.0.1:{self._etcd_port}", f"http://127.0.0.1:{peer_port}"
        self._launch(
            "etcd",
            "--data-dir=etcd",
            f"--listen-client-urls={clients}",
            f"--advertise-client-urls={clients}",
            f"--listen-peer-urls={peers}",
            f"--initial-advertise-peer-urls={peers}",
            f"--initial-cluster=default={peers}",
            "--unsafe-no-fsync",
            "--heartbeat-interval=20",
            "--election-timeout=100",
        )
        self._wait_until("etcd to listen", lambda: _is_listening(self._etcd_port))

    def _launch_api_server(self) -> None:
        # These two admission plugins rely on controllers that we do not run.
        unserved = "TaintNodesByCondition" if self._controllers else "TaintNodesByCondition,ServiceAccount"
        self._launch(
            "kube-apiserver",
            f"--etcd-servers=http://127.0.0.1:{self._etcd_port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self._port}",
            "--endpoint-reconciler-type=none",
            "--cert-dir=.",
            # The key that it has just made for TLS also signs tokens, so we need no tool to make another.
            "--service-account-key-file=apiserver.key",
            "--service-account-signing-key-file=apiserver.key",
            f"--service-account-issuer={self.url}",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--allow-privileged",
            "--runtime-config=api/all=true",
            "--feature-gates=AllAlpha=true,AllBeta=true",
            f"--disable-admission-plugins={unserved}",
        )

    def _launch_controller_manager(self) -> None:
        self._launch(
            "kube-controller-manager",
            f"--kubeconfig={self.kubeconfig}",
            "--secure-port=0",
            "--leader-elect=false",
            "--controllers=*,-node-lifecycle-controller",  # the stand-in node sends no heartbeat
            "--service-account-private-key-file=apiserver.key",
            "--root-ca-file=apiserver.crt",
            "--flex-volume-plugin-dir=volume-plugins",  # it creates this folder, by default under /usr
            "--kube-api-qps=500",
            "--kube-api-burst=1000",
        )

    def _launch(self, server: str, *flags: str) -> None:
        with open(self._folder / f"{server}.log", "ab") as log:
            # No inherited settings (ETCD_*, proxies). GOGC trades memory for a quicker start.
            self._servers[server] = self._sandbox.spawn([self._bin / server, *flags], output=log, env={"GOGC": "200"})

    def _wait_for_api_server(self) -> None:
        self._wait_until(
            "the API server to be ready", lambda: self._serves("/readyz") and self._serves("/api/v1/namespaces/default")
        )

    def _wait_for_service_account(self, namespace: str) -> None:
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/default"
        self._wait_until("the controller manager", lambda: self._serves(path))

    def _serves(self, path: str) -> bool:
        try:
            return self.request("GET", path)[0] == 200
        except CONNECTION_ERRORS:
            return False

    def _wait_until(self, goal: str, reached: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_TIMEOUT
        while not reached():
            for server, process in self._servers.items():
                if process.poll() is not None:
                    raise ToolError(f"{server} exited with status {process.returncode}:\n{self.log(server)[-3000:]}")
            if time.monotonic() > deadline:
                newest = list(self._servers)[-1]
                raise ToolError(f"waited {_START_TIMEOUT} s for {goal}; {newest} said:\n{self.log(newest)[-3000:]}")
            time.sleep(0.1)

    def _write_kubeconfig(self, user: str, token: str) -> Path:
        authority = base64.b64encode(self._certificate.read_bytes()).decode()
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "local", "cluster": {"server": self.url, "certificate-authority-data": authority}}],
            "users": [{"name": user, "user": {"token": token}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": user}}],
            "current-context": "local",
        }
        path = self._folder / f"{user}.kubeconfig"
        path.touch(mode=0o600)
        path.write_text(json.dumps(config, indent=2))
        return path


def _free_ports(count: int) -> list[int]:
    with contextlib.ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
