"""The watchdog of a `Sandbox`. Run as a script: `reaper.py FOLDER`.

Reads `+PID` and `-PID` lines. Its input ends when the parent does, however that happens; it then kills the
sessions still listed and removes FOLDER.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time


def kill_session(leader: int) -> None:
    """Kill `leader` and all that it started. Its process group is not enough: Pulumi gives each plugin its own."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
    for pid in _process_ids():
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if os.getsid(pid) == leader:
                os.kill(pid, signal.SIGKILL)


def _process_ids() -> list[int]:
    if os.path.isdir("/proc/self"):
        return [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return [int(pid) for pid in subprocess.check_output(["ps", "-A", "-o", "pid="]).split()]


def main(folder: str) -> None:
    leaders: set[int] = set()
    for line in sys.stdin:
        (leaders.add if line[0] == "+" else leaders.discard)(int(line[1:]))
    for leader in leaders:
        kill_session(leader)
    for _ in range(20):  # a process may write once more as it dies
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            break
        time.sleep(0.1)


if __name__ == "__main__":
    main(sys.argv[1])
