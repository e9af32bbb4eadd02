"""The pool of connections to one server: whom it trusts, and which proxy it goes through, by kubectl's rules."""

from __future__ import annotations

import ssl
from base64 import b64encode
from ipaddress import ip_address
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies

from ._extra import import_extra
from ._kubeconfig import Target

__tracebackhide__ = True  # pytest would print the arguments of these frames, and they hold secrets

_IDLE_CONNECTIONS = 32


def is_loopback(server: str) -> bool:
    host = urlsplit(server).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def tls_context(*, verify: bool) -> ssl.SSLContext:
    """Without any certificates yet."""
    context: ssl.SSLContext = import_extra("urllib3.util.ssl_").create_urllib3_context(
        cert_reqs=ssl.CERT_REQUIRED if verify else ssl.CERT_NONE
    )
    # As in kubectl, on every Python: the authority may be an intermediate one, and may lack the key identifiers.
    context.verify_flags = context.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


def proxy_of(target: Target) -> str | None:
    """Its URL, which may hold a password."""
    proxy = target.cluster.get("proxy-url")
    if not proxy and not is_loopback(target.server):
        proxies = getproxies()
        proxy = proxies.get(urlsplit(target.server).scheme)
        bypasses = import_extra("kubernetes.client.rest").should_bypass_proxies
        if proxy and bypasses(target.server, no_proxy=proxies.get("no", "")):
            return None
    return (proxy if "://" in proxy else f"http://{proxy}") if proxy else None


def open_pool(tls: ssl.SSLContext, server_name: str | None, proxy: str | None) -> Any:
    urllib3 = import_extra("urllib3")
    options = {"ssl_context": tls, "cert_reqs": tls.verify_mode, "maxsize": _IDLE_CONNECTIONS}
    options |= {"server_hostname": server_name} if server_name else {}
    if proxy is None:
        return urllib3.PoolManager(**options)
    url = urlsplit(proxy)
    address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}"
    user, password = unquote(url.username or ""), unquote(url.password or "")
    if url.scheme.startswith("socks"):
        address = address.replace("socks5:", "socks5h:")  # the proxy resolves the name, which is often private
        manager = import_extra("urllib3.contrib.socks").SOCKSProxyManager
        return manager(address, user or None, password or None, **options)
    headers = {"Proxy-Authorization": f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}"} if user else {}
    return urllib3.ProxyManager(address, proxy_headers=headers, proxy_ssl_context=tls, **options)
