"""Run as a script in a project's folder: `inline.py PULUMI ARGS...`.

Runs that Pulumi command with the folder's `__main__.py` as an Automation API inline program, so no language host is
needed. It imports only the standard library and `pulumi`, so that any environment with the SDK can run it.
"""

import os
import runpy
import subprocess
import sys
from collections.abc import Callable, Mapping
from typing import Any

from pulumi import automation


class _OneCommand(automation.PulumiCommand):
    """Runs our command in place of the API's `up`, and exits.

    The API would start the CLI five more times around it, for answers that we do not need.
    """

    def __init__(self, command_line: list[str]) -> None:
        self._command_line = command_line
        self.command = command_line[0]
        self.version = None

    def run(
        self,
        args: list[str],
        cwd: str,
        additional_env: Mapping[str, str],
        on_output: Callable[[str], Any] | None = None,
        on_error: Callable[[str], Any] | None = None,
    ) -> automation.CommandResult:
        program_address = [arg for arg in args if arg.startswith("--client=")]
        if not program_address:
            return automation.CommandResult("", "", 0)
        raise SystemExit(subprocess.call([*self._command_line, *program_address]))


def _program() -> None:
    runpy.run_path(os.path.abspath("__main__.py"), run_name="__main__")


def main() -> None:
    command = _OneCommand(sys.argv[1:])
    del sys.argv[1:]
    sys.path[0] = os.getcwd()  # the program imports its own neighbours, not ours
    workspace = automation.LocalWorkspace(work_dir=os.getcwd(), program=_program, pulumi_command=command)
    automation.Stack.select("unused", workspace).up()


if __name__ == "__main__":
    main()
