"""List what changes in the API from OLD to NEW, breaking changes first.

Each is a Kubernetes release, CRDs (a file, a folder, a URL or -), an OpenAPI document or a schema file.
No cluster is needed.
"""

from __future__ import annotations

import argparse
import os
import sys

from pulumi_k8s_generator.diff import FORMATS, Report, comparable_part, compare
from pulumi_k8s_generator.model import Package
from pulumi_k8s_generator.model.snapshot import at_release, without_removed

from ._releases import known_release
from ._sources import builtin_package, load_sources, source_name
from .errors import CommandError, UsageError

EXAMPLE = """\
  pulumi-k8s diff 1.35 1.36
  pulumi-k8s diff old/crds new/crds --format markdown --fail-on-breaking"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="what you run now: a release such as 1.35, or a path")
    parser.add_argument("new", metavar="NEW", help="what you move to")
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")
    parser.add_argument("--fail-on-breaking", action="store_true", help="exit with 1 if a change is breaking")


def run(options: argparse.Namespace) -> int:
    if options.old == options.new == "-":
        raise UsageError("only one of OLD and NEW can be standard input")
    model = builtin_package()
    (old_name, all_old), (new_name, all_new) = _read(options.old, model), _read(options.new, model)
    old, new = comparable_part(all_old, all_new, model), comparable_part(all_new, all_old, model)
    if (all_old.kinds and not old.kinds) or (all_new.kinds and not new.kinds):
        raise CommandError(
            f"{old_name} and {new_name} cannot be compared: give Kubernetes' own kinds on both sides, or CRDs on both"
        )
    report = Report(old_name, new_name, compare(old, new, builtin=at_release(model, model.releases[-1])))
    sys.stdout.write(FORMATS[options.format](report))
    return 1 if options.fail_on_breaking and report.breaking else 0


def _read(argument: str, model: Package) -> tuple[str, Package]:
    # A path goes first, since folders of CRDs are often named for a version.
    if os.path.lexists(argument) or argument == "-" or "://" in argument:
        package = load_sources([argument], keep_builtin_kinds=True, allow_unserved=True)
        return source_name(argument), without_removed(package)
    if release := known_release(argument, model):
        return f"Kubernetes {release}", at_release(model, release)
    raise CommandError(
        f"{argument!r} is not a file, a folder or a known Kubernetes release; "
        f"the known releases are {', '.join(model.releases)}"
    )
