"""Credentials and TLS settings, from the `kubernetes` package."""

from __future__ import annotations

import base64
import inspect
import math
import re
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

from ._connections import is_loopback, open_pool, proxy_of, tls_context
from ._errors import ConfigError
from ._extra import import_extra
from ._kubeconfig import Target

__tracebackhide__ = True  # pytest would print the arguments of these frames, and they hold secrets

_T = TypeVar("_T")

_REREAD_AFTER = 60.0
"""Seconds."""
_CHANGING = frozenset(("tokenFile", "client-certificate", "auth-provider"))
"""Files are rotated, and an auth-provider knows by itself when its token has expired."""
_EXPIRY_MARGIN = 10.0
_LOGIN_TIME = 300.0
"""Seconds that a person at a terminal gets to answer an exec plugin."""


@dataclass(frozen=True, repr=False)
class Access:
    """What one request needs."""

    pool: Any
    headers: tuple[tuple[str, str], ...]
    token: str
    certificates: tuple[bytes, ...]
    """What the pool was made with."""
    expires: float


class Credentials:
    """Loaded for the first request, and again when they expire or are refused. Safe to share between threads."""

    def __init__(self, target: Target, timeout: float) -> None:
        self._package = import_extra("kubernetes.config.kube_config")
        self._target = target
        self._timeout = timeout
        self._is_https = urlsplit(target.server).scheme == "https"
        # Like kubectl, send no credentials across a network in clear text.
        self._user = target.user if self._is_https or is_loopback(target.server) else {}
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
        return bool(self._user.keys() & {"exec", *_CHANGING})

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
        expires = time.time() + _REREAD_AFTER if user.keys() & _CHANGING else math.inf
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
        files = (settings.ssl_ca_cert, settings.cert_file) if self._is_https else ()
        certificates = self._guarded(
            "cannot read a certificate", lambda: tuple(Path(file).read_bytes() for file in files if file)
        )
        pool = previous.pool if previous and previous.certificates == certificates else self._new_pool(settings)
        return Access(pool, headers, authorization.partition(" ")[2], certificates, expires)

    def _new_pool(self, settings: Any) -> Any:
        """It reads the files now, and not for each connection: the package's are temporary, and get cleaned away."""
        tls = tls_context(verify=settings.verify_ssl)
        if self._is_https and settings.ssl_ca_cert:
            failure = "its certificate authority is not in PEM"
            self._guarded(failure, lambda: tls.load_verify_locations(settings.ssl_ca_cert))
        else:
            tls.load_default_certs()
        if self._is_https and settings.cert_file:
            failure = "its client certificate and key are not a matching pair in PEM, without a password"
            self._guarded(failure, lambda: tls.load_cert_chain(settings.cert_file, settings.key_file, password=""))
        failure = "cannot use its proxy"
        proxy = self._guarded(failure, partial(proxy_of, self._target))
        if proxy and proxy.startswith("socks") and not find_spec("socks"):
            raise self._error("its SOCKS proxy needs the PySocks package. Run pip install PySocks")
        return self._guarded(failure, partial(open_pool, tls, settings.tls_server_name, proxy))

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
