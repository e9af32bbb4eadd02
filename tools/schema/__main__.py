"""`python -m tools.schema`"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pulumi_k8s_generator.errors import GeneratorError
from pulumi_k8s_generator.model import Package
from pulumi_k8s_generator.model.dump import dumps
from pulumi_k8s_generator.sources.build import build
from tools.errors import ToolError
from tools.schema import added
from tools.schema.documents import write_atomically
from tools.schema.pinned import pinned_inputs

SCHEMA = Path(__file__).resolve().parents[2] / "schema.json"


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.schema", description="Build schema.json.")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="write nothing; fail if the file is out of date")
    mode.add_argument(
        "--add",
        action="append",
        default=[],
        type=_addition,
        metavar="RELEASE=PLACE",
        help="first add a release, from an OpenAPI file, a folder of them, a URL or kubeconfig:PATH",
    )
    parser.add_argument("--output", type=Path, default=SCHEMA, help="the file to write or check")
    options = parser.parse_args(argv)
    try:
        _run(options.output, options.check, options.add)
    except (GeneratorError, ToolError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


def _addition(text: str) -> tuple[str, str]:
    release, _, place = text.partition("=")
    if not added.RELEASE.fullmatch(release) or not place:
        raise argparse.ArgumentTypeError("RELEASE=PLACE is needed, such as 1.38=swagger.json")
    return release, place


def _run(output: Path, check: bool, additions: Sequence[tuple[str, str]]) -> None:
    new_releases = {
        release: added.read(release, [place for name, place in additions if name == release])
        for release in dict(additions)
    }
    inputs = pinned_inputs()
    added.extend(inputs, new_releases)
    package = replace(build(inputs.releases, inputs.servers), sources=tuple(inputs.sources))
    content = dumps(package).encode()
    if check:
        # git may have checked it out with CRLF.
        if not output.is_file() or output.read_bytes().replace(b"\r\n", b"\n") != content:
            raise ToolError(f"{output} is not what its sources give; run `python -m tools.schema`")
    else:
        write_atomically(output, content)
    # Only now: a release that does not build would break every later build.
    for release, essence in new_releases.items():
        print(f"kept {added.keep(release, essence)}")
        _show_changes(package, release)
    print(f"{output}: {len(package.kinds)} kinds, Kubernetes {package.releases[0]} to {package.releases[-1]}")


def _show_changes(package: Package, release: str) -> None:
    """A server with some APIs switched off seems to have removed them; this is where a maintainer sees that."""
    for token, kind in sorted(package.kinds.items()):
        if release in (kind.lifespan.since, kind.lifespan.removed):
            print(
                f"{release} {'adds' if kind.lifespan.since == release else 'removes'} {token.api_version} {token.name}"
            )


if __name__ == "__main__":
    sys.exit(main())
