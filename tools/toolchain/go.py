"""Builds a binary from one of the pinned modules in `tools/go/`."""

import os
import shutil
import subprocess
import time
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from tools.errors import ToolError
from tools.toolchain import cache

_MODULES = Path(__file__).resolve().parent.parent / "go"
# Without inlining and debug data, the compiler has much less to do.
_FLAGS = ("-trimpath", "-buildvcs=false", "-gcflags=all=-l -dwarf=false")
_REPORT_EVERY = 15


@dataclass(frozen=True)
class GoBinary:
    name: str
    module: str
    package: str
    stamp: str
    """`VARIABLE=VALUE`, for the linker to set."""

    @property
    def folder(self) -> Path:
        sources = [path for path in sorted((_MODULES / self.module).iterdir()) if path.suffix in (".go", ".mod")]
        pins = [*cache.PLATFORM, self.package, self.stamp, *_FLAGS, *(path.read_text("utf-8") for path in sources)]
        return cache.entry(f"{self.name}-built", pins)

    def ensure(self) -> Path:
        return cache.ensure(self.folder, self._build) / self.name

    def _build(self, staging: Path) -> None:
        go = shutil.which("go")
        if go is None:
            raise ToolError(f"{self.name} was not downloaded, and building it needs Go, which is not on PATH")
        cache.say(f"building {self.name} with Go; this takes some minutes, once")
        started = reported = time.monotonic()
        lines: deque[str] = deque(maxlen=30)
        with subprocess.Popen(
            [go, "build", "-v", *_FLAGS, f"-ldflags=-s -w -X {self.stamp}", "-o", staging / self.name, self.package],
            cwd=_MODULES / self.module,
            env={"GOGC": "400", **os.environ, "CGO_ENABLED": "0", "GOWORK": "off"},
            stderr=subprocess.PIPE,
            text=True,
        ) as build:
            assert build.stderr is not None
            for line in build.stderr:
                lines.append(line)
                if time.monotonic() - reported > _REPORT_EVERY:
                    reported = time.monotonic()
                    cache.say(f"{self.name}, {reported - started:.0f} s: {line.strip()}")
        if build.returncode:
            raise ToolError(f"cannot build {self.name}:\n{''.join(lines)}")
        cache.say(f"built {self.name} in {time.monotonic() - started:.0f} s")
