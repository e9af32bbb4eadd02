"""Downloads a source. A URL may hold a password or a token, so messages use only `shown(url)`."""

from __future__ import annotations

import base64
import time
import urllib.error
import urllib.request
from http.client import HTTPException, HTTPResponse, InvalidURL
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from pulumi_k8s_generator.yamlio import MAX_BYTES

from .errors import CommandError

SILENCE_SECONDS = 30.0
TOTAL_SECONDS = 300.0


def shown(url: str) -> str:
    """Without the user, the password and the query."""
    scheme, _, rest = url.partition("://")
    before_query = rest.partition("?")[0].partition("#")[0]
    if "@" in rest[len(before_query) :]:  # either a password with `?` in it, or a query with `@`: show neither
        return f"{scheme}://..."
    login, _, address = before_query.rpartition("@")
    # With a slash before it, the `@` is in the path, or the password has a slash.
    return f"{scheme}://{'...@' * ('/' in login)}{address}"


def fetch(url: str) -> bytes:
    try:
        with urllib.request.build_opener(_Redirects).open(_request(url), timeout=SILENCE_SECONDS) as response:
            if response.headers.get_content_type() == "text/html":
                raise _RefusedError("it is a web page; give the URL of the raw file")
            return _read(response)
    except urllib.error.HTTPError as error:
        error.close()
        cause = f"the server answered with status {error.code}"
    except (ValueError, InvalidURL):  # their messages quote the URL
        cause = "it is not a valid URL"
    except HTTPException:
        cause = "the answer was cut short, or is not HTTP"
    except (OSError, _RefusedError) as error:
        reason = error.reason if isinstance(error, urllib.error.URLError) else error
        cause = f"no answer for {SILENCE_SECONDS:g} s" if isinstance(reason, TimeoutError) else str(reason)
    raise CommandError(f"{shown(url)}: cannot be downloaded: {cause}")


class _RefusedError(Exception):
    pass


class _Redirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, req: urllib.request.Request, *details: Any) -> urllib.request.Request | None:
        following = super().redirect_request(req, *details)
        if following and following.type not in ("https", req.type):
            raise _RefusedError(f"it redirects from {req.type} to {following.type}")
        return following


def _request(url: str) -> urllib.request.Request:
    parts = urlsplit(url)
    user, _, host = parts.netloc.rpartition("@")
    request = urllib.request.Request(parts._replace(netloc=host, path=quote(parts.path, safe="/%:@+,;=")).geturl())
    if user:  # a redirect may lead to another host, which must not see it
        pair = unquote(user if ":" in user else f"{user}:").encode()
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(pair).decode()}")
    return request


def _read(response: HTTPResponse) -> bytes:
    deadline, content = time.monotonic() + TOTAL_SECONDS, bytearray()
    while chunk := response.read1(2**20):
        content += chunk
        if len(content) > MAX_BYTES:
            raise _RefusedError(f"it is larger than the limit of {MAX_BYTES // 2**20} MiB")
        if time.monotonic() > deadline:
            raise _RefusedError(f"it takes longer than {TOTAL_SECONDS:g} s")
    if response.length:  # half a bundle may well be valid YAML
        raise _RefusedError("the answer was cut short")
    return bytes(content)
