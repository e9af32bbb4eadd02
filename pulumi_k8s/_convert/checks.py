"""Runs the checks that the program will meet, so that it is written to pass them or the user is told why not."""

from __future__ import annotations

from .._tables import ObjectType, ResourceSpec
from .._validation.findings import Finding, Path, Severity
from .._validation.messages import describe
from .._validation.objects import check_object
from .._validation.scalars import check_scalar
from .._validation.walker import Walker
from .manifest import Manifest

_EVERYTHING_IS_SECRET = ((),)
# Pulumi's protocol gives these a meaning: a mapping with the key is a secret, a file or a resource, and the text is a
# value that is not known yet.
_SIGNATURE_KEY = "4dabf18193072939515e22adb298388d"
_UNKNOWN_TEXT = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"


class _FileWalker(Walker):
    takes_python_names = False


def find_misfits(manifest: Manifest, type_: ObjectType, spec: ResourceSpec | None) -> set[Path]:
    """Reports what is wrong with the object, and returns the places that the schema refuses."""
    walker = _FileWalker()
    wire = walker.walk_object(manifest.value, type_, ())
    misfits = set()
    for finding in walker.findings:
        if finding.severity is Severity.ERROR:
            misfits.add(finding.path)
            _warn(manifest, finding, "Kept, unchecked.")
        elif finding.severity is Severity.WARNING:
            _warn(manifest, finding, "")
    for finding in check_object(spec, wire, None, None) if spec and manifest.name else ():
        _warn(manifest, finding, "" if finding.severity is Severity.WARNING else "The program will stop on this.")
    return misfits


def refuse_unsendable(manifest: Manifest, value: str | float, path: Path) -> None:
    """Raises for a value or a key that no program could deliver unchanged."""
    if value in (_SIGNATURE_KEY, _UNKNOWN_TEXT):
        raise manifest.error(path, "Pulumi reserves this text for its own protocol, and would not send it as text")
    if finding := check_scalar(value, None, path):
        raise manifest.error(path, describe(finding, _EVERYTHING_IS_SECRET))


def _warn(manifest: Manifest, finding: Finding, outcome: str) -> None:
    manifest.warn(finding.path, f"{describe(finding, _EVERYTHING_IS_SECRET)} {outcome}".strip())
