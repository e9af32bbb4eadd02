"""What one Pulumi command did."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tools.errors import ToolError


class Step(NamedTuple):
    op: str
    urn: str


@dataclass
class Result:
    ok: bool
    output: str
    """All that Pulumi and the program printed."""
    changes: dict[str, int]
    """Resources per operation, such as `{"create": 2, "same": 1}`. The stack itself counts; default providers don't."""
    steps: list[Step]
    outputs: dict[str, Any] = field(default_factory=dict, repr=False)
    """The stack's outputs after an `up` or a `refresh` that succeeded, with secrets in clear text."""


class PulumiError(ToolError):
    def __init__(self, command: str, result: Result) -> None:
        super().__init__(f"pulumi {command} failed:\n{result.output}")
        self.result = result


def read_event_log(path: Path) -> tuple[dict[str, int], list[Step]]:
    """The change summary and the steps in the engine's event log. A command that fails early writes none."""
    changes: dict[str, int] = {}
    steps = []
    for line in path.read_bytes().splitlines() if path.exists() else []:
        event = json.loads(line)
        if "summaryEvent" in event:
            changes = event["summaryEvent"]["resourceChanges"] or {}
        elif "resourcePreEvent" in event:
            step = event["resourcePreEvent"]["metadata"]
            steps.append(Step(step["op"], step["urn"]))
    return changes, steps
