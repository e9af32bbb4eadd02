"""Run as a script: `launcher.py PORT PROGRAM`. Runs a program as Pulumi's launcher does, and prints its CPU."""

import asyncio
import sys
import time
from pathlib import Path

import pulumi

if __name__ == "__main__":
    address, program = f"127.0.0.1:{sys.argv[1]}", Path(sys.argv[2])
    code = compile(program.read_text(), program, "exec")
    started = time.process_time()
    pulumi.runtime.configure(
        pulumi.runtime.Settings(project="project", stack="stack", monitor=address, engine=address, dry_run=False)
    )
    asyncio.run(pulumi.runtime.run_in_stack(lambda: exec(code, {"__name__": "__main__"})))
    print(time.process_time() - started)
