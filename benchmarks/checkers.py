"""mypy and pyright on the three-resource program, with no cache."""

import sys
from functools import partial

from .measure import OFFICIAL, OURS, Bench, Cost, program_for, run, show

_COMMANDS = {
    "mypy": ["mypy", "--strict", "--config-file="],
    "pyright": ["pyright", "--pythonpath", sys.executable],
}


def checkers(bench: Bench) -> None:
    def check(command: list[str], sdk: str) -> Cost:
        folder = bench.folder()
        (folder / "program.py").write_text(program_for(sdk, "three"))
        return run([sys.executable, "-m", *command, "program.py"], cwd=folder)[0]

    for name, command in _COMMANDS.items():
        costs = bench.medians({sdk: partial(check, command, sdk) for sdk in (OURS, OFFICIAL)})
        show(f"{name}: CPU", "s", {sdk: cost.cpu for sdk, cost in costs.items()}, digits=1)
        show(f"{name}: wall", "s", {sdk: cost.wall for sdk, cost in costs.items()}, digits=1)
        show(f"{name}: memory", "MB", {sdk: cost.memory for sdk, cost in costs.items()})
