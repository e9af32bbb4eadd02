import pytest

from tests.support.crds import AWKWARD, LEGACY, generate_and_import


@pytest.fixture(scope="session")
def awkward(tmp_path_factory):
    """The package for data/awkward.yaml and data/legacy.yaml, imported."""
    out = tmp_path_factory.mktemp("awkward")
    return generate_and_import(out, "awkward_crds", AWKWARD, LEGACY, "--module", "shop.example.com=store")
