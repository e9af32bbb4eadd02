"""One GET, with its redirects."""

from __future__ import annotations

import base64
import gzip
import io
import math
import os
import ssl
import string
import time
import urllib.error
import urllib.request
import zlib
from http.client import HTTPException, HTTPResponse, InvalidURL
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple
from urllib.parse import SplitResult, quote, urlsplit

from .logins import login_for


class Limits(NamedTuple):
    silence_seconds: float
    total_seconds: float = math.inf
    size: float = math.inf
    may_leave_https: bool = False
    """Whether a redirect may lead from https to http."""
    logs_in_after_redirects: bool = False
    """If so, the same server gets the same login, and another gets its own from `.netrc`."""


class Download(NamedTuple):
    body: bytes
    content_type: str
    charset: str | None


class DownloadError(Exception):
    """Its text is the cause alone, never the URL, which may hold a password or a token."""


def download(url: str, limits: Limits) -> Download:
    try:
        opener = urllib.request.build_opener(_Redirects(limits), urllib.request.HTTPSHandler(context=_trust()))
        with opener.open(_request(url), timeout=limits.silence_seconds) as response:
            headers = response.headers
            return Download(_body(response, limits), headers.get_content_type(), headers.get_content_charset())
    except urllib.error.HTTPError as error:
        error.close()
        cause = f"the server answered {error.code} {error.reason}"
    except (ValueError, InvalidURL):  # their messages quote the URL
        cause = "it is not a valid URL"
    except (HTTPException, EOFError, zlib.error):
        cause = "the answer was cut short, or is not HTTP"
    except OSError as error:
        reason = error.reason if isinstance(error, urllib.error.URLError) else error
        cause = f"no answer in {limits.silence_seconds:g} s" if isinstance(reason, TimeoutError) else str(reason)
    raise DownloadError(cause)


class _Redirects(urllib.request.HTTPRedirectHandler):
    def __init__(self, limits: Limits) -> None:
        self._limits = limits

    http_error_308 = urllib.request.HTTPRedirectHandler.http_error_302  # Python 3.10 lacks it

    def redirect_request(self, req: urllib.request.Request, *details: Any) -> urllib.request.Request:
        following = _request(details[-1])
        if following.type not in ("https", "http" if self._limits.may_leave_https else req.type):
            raise DownloadError(f"it redirects from {req.type} to {following.type}")
        login = req.get_header("Authorization")
        if not self._limits.logs_in_after_redirects:
            following.remove_header("Authorization")
        elif login and _is_same_server(urlsplit(req.full_url), urlsplit(following.full_url)):
            following.add_unredirected_header("Authorization", login)
        return following


def _is_same_server(old: SplitResult, new: SplitResult) -> bool:
    is_upgrade = (old.scheme, old.port, new.scheme, new.port) == ("http", None, "https", None)
    return old.hostname == new.hostname and (is_upgrade or (old.scheme, old.port) == (new.scheme, new.port))


def _request(url: str) -> urllib.request.Request:
    parts = urlsplit(url)
    address = quote(parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl(), safe=string.punctuation)
    request = urllib.request.Request(address, headers={"User-Agent": "pulumi-k8s"})
    if login := login_for(parts):  # urllib would show an ordinary header to any host that a redirect names
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(login.encode()).decode()}")
    return request


def _trust() -> ssl.SSLContext:
    """The system's authorities, and those of `requests`, which pulumi_kubernetes downloads with."""
    context = ssl.create_default_context()
    bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    if not bundle and find_spec("certifi"):  # some builds of Python have no others
        bundle = import_module("certifi").where()
    if bundle and os.path.exists(bundle):
        context.load_verify_locations(*((None, bundle) if os.path.isdir(bundle) else (bundle, None)))
    return context


def _body(response: HTTPResponse, limits: Limits) -> bytes:
    body = _read(response, limits)
    if response.length:  # half a bundle may well be valid YAML
        raise DownloadError("the answer was cut short")
    # Object stores send a file as it was uploaded, whatever the client accepts.
    is_compressed = response.headers.get("Content-Encoding", "").lower() == "gzip"
    return _read(gzip.GzipFile(fileobj=io.BytesIO(body)), limits) if is_compressed else body


def _read(stream: io.BufferedIOBase, limits: Limits) -> bytes:
    deadline, content = time.monotonic() + limits.total_seconds, bytearray()
    while chunk := stream.read1(2**20):
        content += chunk
        if len(content) > limits.size:
            raise DownloadError(f"it is larger than the limit of {limits.size / 2**20:g} MiB")
        if time.monotonic() > deadline:
            raise DownloadError(f"it takes longer than {limits.total_seconds:g} s")
    return bytes(content)
