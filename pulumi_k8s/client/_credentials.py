"""Credentials and TLS settings, from the `kubernetes` package.

It is imported by name, so that type checkers do not follow into it when they check a user's program.
"""

from __future__ import annotations

import base64
import inspect
import math
import re
import ssl
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from ipaddress import ip_address
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit
from urllib.request import getproxies

from ._errors import ConfigError
from ._kubeconfig import Target

__tracebackhide__ = True  # pytest would print the arguments of these frames, and they hold secrets

_T = TypeVar("_T")

_REREAD_AFTER = 60.0
"""Seconds. Token files are rotated, and an auth-provider knows by itself when its token has expired."""
_EXPIRY_MARGIN = 10.0
_IDLE_CONNECTIONS = 32
_LOGIN_TIME = 300.0
"""Seconds that a person at a terminal gets to answer an exec plugin."""


def import_extra(module: str) -> Any:
    try:
        import_module(module.partition(".")[0])  # first, or two threads could each hold a lock that the other needs
        return import_module(module)
    except ModuleNotFoundError as error:
        missing = error.name
    raise ConfigError(
        f"talking to a cluster needs the kubernetes package (there is no module {missing!r}). "
        "Run pip install 'kubernetes>=31', or install this project with its [client] extra"
    )


@dataclass(frozen=True, repr=False)
class Access:
    """What one request needs."""

    pool: Any
    headers: tuple[tuple[str, str], ...]
    token: str
    tls_files: tuple[str | None, ...]
    expires: float


class Credentials:
    """Loaded for the first request, and again when they expire or are refused. Safe to share between threads."""

    def __init__(self, target: Target, timeout: float) -> None:
        self._package = import_extra("kubernetes.config.kube_config")
        self._target = target
        self._timeout = timeout
        url = urlsplit(target.server)
        self._is_local = _is_loopback(url.hostname or "")
        self._scheme = url.scheme
        # Like kubectl, send no credentials across a network in clear text.
        self._user = target.user if url.scheme == "https" or self._is_local else {}
        self._lock = threading.Lock()
        self._access: Access | None = None
        self._refused: Access | None = None
        self._loading: Future[Access] | None = None

    def current(self) -> Access:
        with self._lock:
            if self._access and self._access is not self._refused and time.time() < self._access.expires:
                return self._access
            if self._loading is None or self._loading.done():
                self._loading = Future()
                # The package sets no time limit on an exec plugin or an auth-provider, and cannot be interrupted.
                threading.Thread(target=self._load_into, args=(self._loading,), daemon=True).start()
            loading = self._loading
        at_terminal = "exec" in self._user and sys.stdout is not None and sys.stdout.isatty()
        limit = max(self._timeout, _LOGIN_TIME) if at_terminal else self._timeout
        if not wait([loading], limit).done:
            raise self._error(f"no credentials came within {limit:g} s. Is its exec plugin waiting for a login?")
        return loading.result()

    def renew(self, refused: Access) -> bool:
        """Whether loading them again could give other credentials."""
        self._refused = refused
        return bool(self._user.keys() & {"exec", "tokenFile", "auth-provider"})

    def close(self) -> None:
        if self._access:
            self._access.pool.clear()

    def _load_into(self, loading: Future[Access]) -> None:
        try:
            self._access = self._load(self._access)
        except Exception as error:
            loading.set_exception(error)
        else:
            loading.set_result(self._access)

    def _load(self, previous: Access | None) -> Access:
        user = dict(self._user)
        expires = time.time() + _REREAD_AFTER if user.keys() & {"tokenFile", "auth-provider"} else math.inf
        if "tokenFile" in user:
            user.pop("token", None)  # the file is the fresher of the two
        plugin = user.pop("exec", None)
        if plugin and not user.keys() & {"token", "tokenFile"}:
            granted, expires = self._run_plugin(plugin)
            user |= granted
        settings = self._guarded("cannot load the credentials", partial(self._settings, user))
        # The key depends on the package's version. A token file may end in a line break.
        authorization = (settings.api_key.get("BearerToken") or settings.api_key.get("authorization") or "").strip()
        if not authorization and user.keys() & {"tokenFile", "auth-provider"}:
            raise self._error("its tokenFile or auth-provider gave no token")
        headers = (*([("Authorization", authorization)] if authorization else []), *_impersonation(user))
        if not re.fullmatch(r"[ -~]*", authorization):
            raise self._error("its token has a line break or another character that cannot be sent")
        tls_files = (settings.ssl_ca_cert, settings.cert_file, settings.key_file)
        if previous and previous.tls_files == tls_files:
            pool = previous.pool
        else:
            if self._scheme == "https":
                self._check_tls_files(*tls_files)
            rest = import_extra("kubernetes.client.rest")
            pool = self._guarded("cannot set up the connection", lambda: rest.RESTClientObject(settings).pool_manager)
        return Access(pool, headers, authorization.partition(" ")[2], tls_files, expires)

    def _check_tls_files(self, authority: str | None, certificate: str | None, key: str | None) -> None:
        """urllib3 reads them only once it has connected, so a bad one would pass for a lost connection."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if authority:
            self._guarded("its certificate authority is not in PEM", lambda: context.load_verify_locations(authority))
        if certificate:
            failure = "its client certificate and key are not a matching pair in PEM, without a password"
            self._guarded(failure, lambda: context.load_cert_chain(certificate, key, password=""))

    def _settings(self, user: dict[str, Any]) -> Any:
        cluster = self._target.cluster | {"server": self._target.server}
        kubeconfig = {
            "current-context": "it",
            "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
            "clusters": [{"name": "it", "cluster": cluster}],
            "users": [{"name": "it", "user": user}],
        }
        settings = self._package.Configuration()
        self._package.load_kube_config_from_dict(kubeconfig, client_configuration=settings, persist_config=False)
        # Releases of the package differ in which proxy settings they heed. These are kubectl's rules.
        proxies = {} if self._is_local or "proxy-url" in cluster else getproxies()
        settings.proxy = cluster.get("proxy-url") or proxies.get(self._scheme)
        settings.no_proxy = proxies.get("no")
        settings.connection_pool_maxsize = _IDLE_CONNECTIONS
        return settings

    def _run_plugin(self, plugin: Any) -> tuple[dict[str, str], float]:
        """Apart from the package's loader, which only logs a failure and goes on without credentials."""
        node, runner = self._package.ConfigNode, self._package.ExecProvider
        name = f"the exec plugin {plugin.get('command')!r}" if isinstance(plugin, dict) else "the exec plugin"
        takes_cluster = "cluster" in inspect.signature(runner).parameters
        cluster = [node("cluster", dict(self._target.cluster))] if takes_cluster else []

        def run() -> tuple[dict[str, str], float]:
            status = runner(node("exec", plugin), None, *cluster).run()
            granted = {"token": status["token"]} if status.get("token") else {}
            if status.get("clientCertificateData") and status.get("clientKeyData"):
                granted["client-certificate-data"] = base64.b64encode(status["clientCertificateData"].encode()).decode()
                granted["client-key-data"] = base64.b64encode(status["clientKeyData"].encode()).decode()
            expiry = status.get("expirationTimestamp")
            return granted, self._package.parse_rfc3339(expiry).timestamp() - _EXPIRY_MARGIN if expiry else math.inf

        granted, expires = self._guarded(f"{name} failed", run)
        if not granted:
            raise self._error(f"{name} gave neither a token nor a certificate with its key")
        return granted, expires

    def _guarded(self, failure: str, action: Callable[[], _T]) -> _T:
        """Raises outside the handler, as the package's exceptions and their frames may hold credentials."""
        try:
            return action()
        except Exception as error:
            cause = self._safe_cause(error)
        raise self._error(f"{failure}: {cause}")

    def _safe_cause(self, error: Exception) -> str:
        if isinstance(error, OSError) and error.filename:
            return f"{error.filename}: {error.strerror}"
        if isinstance(error, AttributeError) and error.name == "strip" and error.obj is None:
            # At a terminal the package leaves standard error to the plugin, and then trips over not having it.
            return "it exited with a failure; its message is on standard error"
        if not isinstance(error, self._package.ConfigException):
            return f"a value is malformed or cannot be used ({type(error).__name__})"
        if exited := re.match(r"(?:exec|cmd-path): process returned (-?\d+)(?:\. (.*))?", str(error), re.DOTALL):
            if exited[2]:  # meant for the person at the terminal, where kubectl shows it too, and not for logs
                print(exited[2], file=sys.stderr)
            return f"it exited with status {exited[1]}" + "; its message is on standard error" * bool(exited[2])
        return str(error)

    def _error(self, problem: str) -> ConfigError:
        return ConfigError(f"context {self._target.context!r}: {problem}")


def _impersonation(user: dict[str, Any]) -> list[tuple[str, str]]:
    """The package ignores these keys, and so would act with other rights than kubectl does."""
    headers = [(f"Impersonate-{name}", user[key]) for key, name in (("as", "User"), ("as-uid", "Uid")) if key in user]
    headers += [("Impersonate-Group", group) for group in user.get("as-groups", ())]
    for key, values in user.get("as-user-extra", {}).items():
        headers += [(f"Impersonate-Extra-{quote(key, safe='')}", value) for value in values]
    return [(name, str(value)) for name, value in headers]


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
