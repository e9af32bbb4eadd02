"""Fetches a manifest. Apart from the rest, as urllib is slow to import."""

from __future__ import annotations

import base64
import http.client
import netrc
import os
import ssl
import string
import urllib.error
import urllib.request
from importlib import import_module
from importlib.util import find_spec
from urllib.parse import SplitResult, quote, unquote, urlsplit

from .._runtime.caller import find_caller
from .errors import ManifestError

TIMEOUT_SECONDS = 60.0


def download(url: str) -> tuple[bytes, str | None]:
    """The body, and the charset that the server names."""
    try:
        parts = urlsplit(url)
        address = quote(parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(), safe=string.punctuation)
        request = urllib.request.Request(address, headers={"User-Agent": "pulumi-k8s"})
        if login := _login(parts):
            # A redirect may lead to another host.
            request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(login.encode()).decode()}")
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS, context=_trust()) as response:
            return response.read(), response.headers.get_content_charset()
    except urllib.error.HTTPError as error:
        error.close()
        problem = f"the server answered {error.code} {error.reason}"
    except (http.client.InvalidURL, ValueError):  # their messages quote the URL
        problem = "it is not a valid URL"
    except (OSError, http.client.HTTPException) as error:
        reason = error.reason if isinstance(error, urllib.error.URLError) else error
        problem = f"no answer in {TIMEOUT_SECONDS:g} s" if isinstance(reason, TimeoutError) else str(reason)
    raise ManifestError(f"{find_caller()}: cannot read {without_credentials(url)}: {problem}")


def without_credentials(url: str) -> str:
    """For messages. A query often holds a token."""
    scheme, _, rest = url.partition("://")
    host, slash, path = rest.partition("?")[0].partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"


def _login(parts: SplitResult) -> str | None:
    if parts.username is not None:
        return f"{unquote(parts.username)}:{unquote(parts.password or '')}"
    try:
        entry = netrc.netrc(os.environ.get("NETRC")).authenticators(parts.hostname or "")
    except (OSError, netrc.NetrcParseError):
        return None
    return f"{entry[0]}:{entry[2]}" if entry else None


def _trust() -> ssl.SSLContext:
    """The system's authorities, and those of `requests`, which pulumi_kubernetes downloads with."""
    context = ssl.create_default_context()
    bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    if not bundle and find_spec("certifi"):  # some builds of Python have no others
        bundle = import_module("certifi").where()
    if bundle and os.path.exists(bundle):
        context.load_verify_locations(*((None, bundle) if os.path.isdir(bundle) else (bundle, None)))
    return context
