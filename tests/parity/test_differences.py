"""Each deliberate difference is still there, and is what the list says."""

import pytest

from tests.parity.differences import DIFFERENCES
from tests.parity.official import OURS, THEIRS


def outcome(difference, sdk):
    try:
        return difference.example(sdk)
    except (OURS.ValidationError, AssertionError) as error:
        return type(error).__name__


@pytest.mark.parametrize("difference", DIFFERENCES, ids=lambda difference: difference.name)
def test_difference(difference):
    assert difference.theirs != difference.ours
    assert outcome(difference, THEIRS) == difference.theirs
    assert outcome(difference, OURS) == difference.ours
