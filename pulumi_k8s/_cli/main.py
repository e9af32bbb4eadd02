"""Picks the command, and turns its errors into a message and an exit status."""

from __future__ import annotations

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .errors import CommandError, UsageError

_COMMANDS = {
    "validate": "check manifests, with no cluster",
    "render": "print the manifests that a Pulumi program gives",
    "convert": "turn manifests into a Python program",
    "generate": "write a package of typed classes for CRDs",
    "diff": "list what changes in the API between two releases or two sets of CRDs",
    "export": "print the schema of some kinds in another language",
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # YAML, JSON and Python are UTF-8 whatever the locale
    options = parse_arguments(sys.argv[1:] if argv is None else argv)
    try:
        status: int = options.run(options)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not (isinstance(error, BrokenPipeError) or error.errno == errno.ENOSPC):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python fails again, flushing at its exit
        if isinstance(error, BrokenPipeError):  # as under `| head`
            return 141
        print(f"error: the output is incomplete: {error.strerror}", file=sys.stderr)
        return 1
    except Exception as error:
        if not _is_about_input(error):
            raise
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    chosen = arguments[0] if arguments else ""
    parser = argparse.ArgumentParser(
        prog="pulumi-k8s",
        description="Tools for Kubernetes objects in Pulumi programs.",
        epilog="`pulumi-k8s COMMAND --help` shows a command's options and an example.",
    )
    parser.add_argument("--version", action="version", version=_version() if chosen == "--version" else "")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter)
        if name == chosen:  # the others are never imported
            module = import_module(f"{__package__}.{name}")
            command.description = module.__doc__
            command.epilog = f"example:\n{module.EXAMPLE}"
            command.set_defaults(run=module.run)
            module.configure(command)
    return parser.parse_args(arguments)


def _version() -> str:
    from importlib.metadata import version

    return f"pulumi-k8s {version('pulumi-k8s')}"


def _is_about_input(error: Exception) -> bool:
    from pulumi_k8s_generator.errors import GeneratorError
    from pulumi_k8s_generator.yamlio import YamlError

    return isinstance(error, CommandError | GeneratorError | YamlError)
