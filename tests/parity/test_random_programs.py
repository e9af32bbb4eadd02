"""Random programs give the same requests and the same outputs with either SDK. PARITY_SEED picks other programs."""

import os
import re
from functools import cache

import pytest

from tests.parity import official
from tests.parity.differences import unexplained
from tests.parity.official import OURS, THEIRS
from tests.parity.random_programs import observe_program

SEED = os.environ.get("PARITY_SEED", "1")
MODES = pytest.mark.parametrize("preview", [False, True], ids=["update", "preview"])


@pytest.fixture(autouse=True, scope="module")
def _forget_the_runs():
    yield
    theirs.cache_clear()


@cache
def theirs(preview):
    return observe_program(SEED, official.generated_resources(), sdk=THEIRS, preview=preview)


def assert_same(expected, seen):
    assert expected.keys() == seen.keys()
    found = unexplained(expected, seen)
    assert not found, f"with PARITY_SEED={SEED}, {len(found)} places differ:\n" + "\n".join(found[:20])


def assert_same_for_some(start, preview, **options):
    """A resource's case depends on no other, so a share of them can be compared with the run of all."""
    some = official.generated_resources()[start::9]
    seen = observe_program(SEED, some, preview=preview, **options)
    assert len(seen) > len(some)
    assert_same({name: theirs(preview)[name] for name in seen}, seen)


@MODES
def test_every_resource(preview):
    resources = official.generated_resources()
    assert len(resources) == 549 + len(("Provider", "Release")) + 4
    assert_same(theirs(preview), observe_program(SEED, resources, sdk=OURS, preview=preview))


@MODES
def test_warnings_change_nothing_that_is_sent(preview):
    assert_same_for_some(0 + preview, preview, sdk=OURS, validation="warn")


@MODES
def test_we_take_their_args_and_their_provider(preview):
    assert_same_for_some(2 + preview, preview, sdk=OURS, args_from=THEIRS)


@MODES
def test_they_take_our_args_and_our_provider(preview):
    assert_same_for_some(4 + preview, preview, sdk=THEIRS, args_from=OURS)


@pytest.mark.parametrize("round_", range(4))
def test_the_resources_that_are_like_no_other_in_depth(round_):
    pattern = re.compile(r"CustomResourceDefinition|Secret|helm|providers|yaml|kustomize")
    unusual = [cls for cls in official.generated_resources() if pattern.search(cls.pulumi_type)]
    options = {"preview": bool(round_ % 2), "depth": 8}
    assert_same(*(observe_program(f"{SEED}.{round_}", unusual, sdk=sdk, **options) for sdk in (THEIRS, OURS)))


def test_the_programs_reach_what_they_are_meant_to():
    text = repr(theirs(True))
    for sign in ("'known': False", "'secret': True", "'transformations'", "'export'", " read'", " copy'", "'urns'"):
        assert text.count(sign) > 20, sign
