"""A minimal JSON client for the local API server."""

import http.client
import json
import select
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

JSON = "application/json"
MERGE_PATCH = "application/merge-patch+json"
CONNECTION_ERRORS = (OSError, http.client.HTTPException)


class Client:
    """Thread-safe. Connections are kept open, as a TLS handshake costs more than a dry run."""

    def __init__(self, port: int, certificate: Path, token: str) -> None:
        self._port = port
        self._tls = ssl.create_default_context(cafile=certificate)
        self._headers = {"Authorization": f"Bearer {token}", "Accept": f"{JSON}, */*"}
        self._idle: list[http.client.HTTPSConnection] = []
        self._lock = threading.Lock()

    def request(self, method: str, path: str, body: object = None, content_type: str = JSON) -> tuple[int, Any]:
        payload = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = self._headers if payload is None else {**self._headers, "Content-Type": content_type}
        connection = self._take_connection()
        try:
            connection.request(method, path, payload, headers)
            response = connection.getresponse()
            content = response.read()
        except BaseException:
            connection.close()
            raise
        with self._lock:
            self._idle.append(connection)
        if content and response.headers.get_content_type() == JSON:
            return response.status, json.loads(content)
        return response.status, content.decode(errors="replace")

    def watch(self, path: str) -> Iterator[Any]:
        """Yield each object of a collection, then each one that is added or changed, until the server hangs up."""
        with closing(self._connect(timeout=None)) as connection:
            connection.request("GET", f"{path}?watch=true&resourceVersion=0", headers=self._headers)
            for line in connection.getresponse():
                event = json.loads(line) if line.endswith(b"\n") else {}
                if event.get("type") in ("ADDED", "MODIFIED"):
                    yield event["object"]

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def _take_connection(self) -> http.client.HTTPSConnection:
        with self._lock:
            while self._idle:
                connection = self._idle.pop()
                # An idle socket is readable only when the server has closed it.
                if connection.sock is not None and not select.select([connection.sock], [], [], 0)[0]:
                    return connection
                connection.close()
        return self._connect(timeout=120)

    def _connect(self, timeout: float | None) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection("127.0.0.1", self._port, context=self._tls, timeout=timeout)
