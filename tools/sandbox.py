"""A temporary folder and child processes that never outlive this process."""

import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from tools import reaper


class Sandbox:
    """Call `close()` when done. If this process is killed first, a watchdog cleans up instead."""

    def __init__(self, name: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=f"pulumi-k8s-{name}-")).resolve()
        self._children: list[subprocess.Popen[bytes]] = []
        self._reaper = subprocess.Popen(
            [sys.executable, "-I", "-S", reaper.__file__, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def spawn(
        self,
        command: Sequence[str | Path],
        *,
        output: IO[bytes] | int,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> subprocess.Popen[bytes]:
        """Start `command` in a session of its own, so that Ctrl-C reaches only us and we choose the order."""
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            env=env,
            cwd=cwd or self.folder,
            start_new_session=True,
        )
        self._children.append(child)
        self._tell_reaper(f"+{child.pid}")
        return child

    def kill(self, child: subprocess.Popen[bytes]) -> None:
        """End `child` and all that it started."""
        if child not in self._children:
            return
        reaper.kill_session(child.pid)
        child.wait()
        self._children.remove(child)
        self._tell_reaper(f"-{child.pid}")

    def close(self) -> None:
        for child in self._children[::-1]:
            self.kill(child)
        assert self._reaper.stdin is not None
        self._reaper.stdin.close()
        self._reaper.wait()

    def _tell_reaper(self, line: str) -> None:
        assert self._reaper.stdin is not None
        self._reaper.stdin.write(f"{line}\n".encode())
