"""Which kinds two packages can be compared in: a release is silent about custom kinds, and CRDs about built-in ones."""

from __future__ import annotations

from dataclasses import replace

from ..model import Package, Token
from ..model.tokens import STATUS
from ..sources.kinds import builtin_groups, is_left_out


def comparable_part(package: Package, other: Package, model: Package) -> Package:
    """`package` without the kinds of which `other` says nothing. `model` has Kubernetes' own, of all releases."""
    groups = builtin_groups(model)
    # Kubernetes' groups may hold CRDs too, so it takes one of its kinds to tell that a package describes it.
    has_builtin, other_has_builtin = (bool(p.kinds.keys() & model.kinds.keys() - {STATUS}) for p in (package, other))

    def is_comparable(token: Token) -> bool:
        if token.group not in groups:
            return not other.releases
        # The document of any group may have a Status and a Scale.
        return token != STATUS and not is_left_out(token) and (other_has_builtin or not has_builtin)

    return replace(package, kinds={token: kind for token, kind in package.kinds.items() if is_comparable(token)})
