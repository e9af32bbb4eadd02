"""Deploy an example to a throw-away local control plane, then destroy it."""

import argparse
import os
import sys
from pathlib import Path

from tools.control_plane import ControlPlane
from tools.errors import ToolError
from tools.stack import Stack
from tools.toolchain import provider_plugin

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"


def deploy(project: Path) -> bool:
    provider_plugin()  # a first install is slow, so it comes before the servers start
    _announce("Starting a local control plane (its node is a stand-in: no container runs)")
    with ControlPlane(controllers=True) as cluster, Stack(project, cluster.kubeconfig, on_output=_relay) as stack:
        _announce(f"pulumi up: {project.name}")
        if not stack.up(check=False).ok:
            return False
        _announce("pulumi destroy")
        return stack.destroy(check=False).ok


def _announce(step: str) -> None:
    _relay(f"==> {step}\n")


def _relay(line: str) -> None:
    try:
        print(line, end="", flush=True)
    except BrokenPipeError:  # as under `| head`: Pulumi goes on to its end, unseen
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: list[str] | None = None) -> int:
    known = sorted(path.parent.name for path in EXAMPLES.glob("*/Pulumi.yaml"))
    parser = argparse.ArgumentParser(prog="python -m tools.deploy", description=__doc__)
    parser.add_argument("example", help=f"one of: {', '.join(known)}")
    example = parser.parse_args(argv).example
    if example not in known:
        parser.error(f"there is no example {example!r}; choose from: {', '.join(known)}")
    try:
        return 0 if deploy(EXAMPLES / example) else 1
    except ToolError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted. The control plane and the stack are removed.", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
