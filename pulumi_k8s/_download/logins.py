"""The login for a URL, and the URL without it."""

from __future__ import annotations

import netrc
import os
from urllib.parse import SplitResult, unquote


def without_credentials(url: str) -> str:
    """For messages: no user, no password, and no query, which often holds a token."""
    scheme, _, rest = url.partition("://")
    before_query = rest.partition("?")[0].partition("#")[0]
    if "@" in rest[len(before_query) :]:  # either a password with `?` in it, or a query with `@`: show neither
        return f"{scheme}://..."
    login, _, address = before_query.rpartition("@")
    # With a slash before it, the `@` is in the path, or the password has a slash.
    return f"{scheme}://{'...@' * ('/' in login)}{address}"


def login_for(url: SplitResult) -> str | None:
    """`user:password`, from the URL or else from `.netrc`."""
    if url.username is not None:
        return f"{unquote(url.username)}:{unquote(url.password or '')}"
    try:
        entry = netrc.netrc(os.environ.get("NETRC")).authenticators(url.hostname or "")
    except (OSError, netrc.NetrcParseError):
        return None
    return f"{entry[0]}:{entry[2]}" if entry else None
