"""Run as a script: `account.py COMMAND...`. Runs the command, then prints its CPU, peak memory and wall time.

A process starts with its parent's peak memory as its own, so the parent has to be a small one like this.
"""

import os
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"\n{usage.ru_utime + usage.ru_stime} {megabytes} {time.perf_counter() - started}")
    sys.exit(os.waitstatus_to_exitcode(status))
