"""Runs the checks that the program will meet, so that it is written to pass them or the user is told why not."""

from __future__ import annotations

from collections.abc import Sequence

from .._tables import ObjectType, ResourceSpec, Table
from .._validation.findings import Finding, Path, Severity
from .._validation.kinds import explain_unknown_kind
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
_RESPELT_BY_PROVIDER = frozenset(
    f"x_kubernetes_{name}"
    for name in (
        *("embedded_resource", "int_or_string", "list_map_keys", "list_type", "map_type"),
        *("preserve_unknown_fields", "validations"),
    )
)


class _FileWalker(Walker):
    takes_python_names = False


class Checks:
    """Warns of what it finds."""

    def __init__(self, manifest: Manifest, type_: ObjectType) -> None:
        self._manifest = manifest
        self._walker = _FileWalker()
        self._wire = self._walker.walk_object(manifest.value, type_, ())
        self.refused: set[Path] = set()
        """The places where the schema would stop the program."""
        for finding in self._walker.findings:
            if finding.severity is Severity.ERROR:
                self.refused.add(finding.path)
            if finding.severity is not Severity.FATAL:  # mended or refused when the value is written
                self._warn(finding, "Kept, unchecked.")

    def apply_rules(self, spec: ResourceSpec, resource_name: str, unchecked: set[Path]) -> None:
        """The rules beyond the schema. They are the API server's own, so the program is not written around them."""
        self._walker.unchecked |= unchecked
        for finding in check_object(spec, self._wire, resource_name, None, self._walker):
            self._warn(finding, "The program will stop on this.")

    def is_misspelt_kind(self, packages: Sequence[Table]) -> bool:
        finding = explain_unknown_kind(packages, self._manifest.api_version, self._manifest.kind)
        if finding:
            self._manifest.warn(
                finding.path, f"{describe(finding, _EVERYTHING_IS_SECRET)} Written as a CustomResource."
            )
        return finding is not None

    def _warn(self, finding: Finding, outcome_of_error: str) -> None:
        outcome = "" if finding.severity is Severity.WARNING else outcome_of_error
        self._manifest.warn(finding.path, f"{describe(finding, _EVERYTHING_IS_SECRET)} {outcome}".strip())


def refuse_unsendable(manifest: Manifest, value: str | float, path: Path) -> None:
    """Raises for a value that no program could deliver unchanged."""
    if value in (_SIGNATURE_KEY, _UNKNOWN_TEXT):
        raise manifest.error(path, "Pulumi reserves this text for its own protocol, and would not send it as text")
    if finding := check_scalar(value, None, path):
        raise manifest.error(path, describe(finding, _EVERYTHING_IS_SECRET))


def refuse_unsendable_key(manifest: Manifest, key: str, parent: Path) -> None:
    if key in _RESPELT_BY_PROVIDER:
        cause = f"Pulumi's provider turns this key into {key.replace('_', '-')}. Spell it so, or rename it"
        raise manifest.error((*parent, key), cause)
    refuse_unsendable(manifest, key, (*parent, key))
