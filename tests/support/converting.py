"""Converts manifests as a user would, and judges the programs."""

import contextlib
import io
import json
import os
import resource
import subprocess
import sys
from typing import NamedTuple

from pulumi_k8s._cli.main import main

STYLES = ("dicts", "args")
_MEMORY_CAP = 3 * 2**30


class Result(NamedTuple):
    status: int
    program: str
    messages: str


def run_convert(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(["convert", *map(str, arguments)])
    return Result(status, out.getvalue(), err.getvalue())


def rendered(program, validation="error"):
    from pulumi_k8s.testing import render

    code = compile(program, "converted.py", "exec")
    return list(render(lambda: exec(code, {}), config={"pulumi-k8s:validation": validation}).objects)


def exact(objects):
    """Tells true from 1, and ignores the order of objects and of keys."""
    return sorted(json.dumps(each, sort_keys=True, indent=1) for each in objects)


def assert_ruff_is_content(folder):
    for command in (["format", "--diff"], ["check"]):
        _run(["ruff", *command, "--isolated", "--no-cache", "."], folder)


def assert_mypy_is_content(folder, cache):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_CAP, _MEMORY_CAP))

    _run(["mypy", "--strict", "--config-file=", "--cache-dir", cache, *_programs(folder)], folder, preexec_fn=cap)


def assert_pyright_is_content(folder):
    # Node reserves more addresses than any cap allows, so its heap is capped instead.
    environment = os.environ | {"NODE_OPTIONS": f"--max-old-space-size={_MEMORY_CAP // 2**20}"}
    _run(["pyright", "--pythonpath", sys.executable, *_programs(folder)], folder, env=environment)


def _programs(folder):
    return sorted(path.name for path in folder.glob("*.py"))


def _run(arguments, folder, **options):
    result = subprocess.run([sys.executable, "-m", *arguments], cwd=folder, capture_output=True, text=True, **options)
    assert result.returncode == 0, (result.stdout + result.stderr)[:4000]
