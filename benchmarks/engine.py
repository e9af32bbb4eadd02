"""`pulumi preview` with the real engine and provider, against a throw-away API server."""

import time
from contextlib import ExitStack
from functools import partial

from tools.control_plane import ControlPlane
from tools.stack import Stack

from .measure import OFFICIAL, OURS, Bench, Cost, program_for, show

# Python's CPU from the program's first line to the end of its process. The engine and the provider are other ones.
_COUNT_CPU = """
import atexit, pathlib, time
_started = time.process_time()
atexit.register(lambda: pathlib.Path("cpu").write_text(str(time.process_time() - _started)))
"""


def preview(bench: Bench) -> None:
    with ControlPlane() as cluster:
        for count, program in ((3, "three"), (300, "deployments_as_dicts")):
            with ExitStack() as stacks:
                contenders = {}
                for sdk in (OURS, OFFICIAL):
                    stack = stacks.enter_context(Stack(None, cluster.kubeconfig, env={"COUNT": str(count)}))
                    stack.write("__main__.py", _COUNT_CPU + program_for(sdk, program))
                    contenders[sdk] = partial(_preview, stack, count)
                costs = bench.medians(contenders)
            show(f"{count} resources: wall", "s", {sdk: cost.wall for sdk, cost in costs.items()}, digits=2)
            show(f"{count} resources: Python's CPU", "s", {sdk: cost.cpu for sdk, cost in costs.items()}, digits=2)
            shares = {sdk: 100 * cost.cpu / cost.wall for sdk, cost in costs.items()}
            show(f"{count} resources: its share of the wall", "%", shares, ratio=False)


def _preview(stack: Stack, count: int) -> Cost:
    started = time.perf_counter()
    changes = stack.preview().changes
    wall = time.perf_counter() - started
    assert changes == {"create": count + 1}, changes  # the stack itself counts
    return Cost(float((stack.folder / "cpu").read_text()), 0, wall)
