"""The watchdog of a `Sandbox`. Run as a script: `reaper.py FOLDER`.

Reads `+PID` and `-PID` lines. Its input ends when the parent does, however that happens; it then kills the process
groups still listed and removes FOLDER.
"""

import contextlib
import os
import shutil
import signal
import sys
import time


def main(folder: str) -> None:
    groups: set[int] = set()
    for line in sys.stdin:
        (groups.add if line[0] == "+" else groups.discard)(int(line[1:]))
    for group in groups:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)
    for _ in range(20):  # a process may write once more as it dies
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            break
        time.sleep(0.1)


if __name__ == "__main__":
    main(sys.argv[1])
