"""The command line behind `python -m generator`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from .disk import find_changes, write_changes
from .errors import GeneratorError
from .model.load import load_file
from .python import emit_package

_SHOWN_PATHS = 20


def main(checkout: Path, argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m generator", description="Generate the SDK from schema.json.")
    parser.add_argument("--schema", type=Path, default=checkout / "schema.json", help="default: schema.json")
    parser.add_argument("--out", type=Path, default=checkout / "pulumi_k8s", help="default: pulumi_k8s/")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if the output is out of date")
    options = parser.parse_args(argv)
    try:
        return _generate(options.schema, options.out, check=options.check)
    except GeneratorError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


def _generate(schema: Path, out: Path, *, check: bool) -> int:
    package = load_file(schema)
    if not package.kinds:
        raise GeneratorError(f"{schema}: resources: no kind is defined")
    try:
        files = emit_package(package)
    except GeneratorError as error:
        raise GeneratorError(f"{schema}: {error}") from None
    changes = find_changes(out, files)
    if "provider.py" in changes.remove:
        raise GeneratorError(
            f"{schema}: provider: it is missing, and {out} needs it; for a package of CRDs, use `pulumi-k8s generate`"
        )
    if check and changes:
        shown = "".join(f"\n  {path}" for path in changes.paths()[:_SHOWN_PATHS])
        raise GeneratorError(f"{len(changes.paths())} files in {out} are out of date; run `make generate`:{shown}")
    write_changes(out, changes)
    print(f"{out}: {len(files)} generated files, {len(changes.write)} written, {len(changes.remove)} removed")
    return 0
