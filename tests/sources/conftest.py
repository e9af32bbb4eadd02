from pathlib import Path

import pytest

from pulumi_k8s_generator.model.load import load_file


@pytest.fixture(scope="session")
def schema_path():
    return Path(__file__).resolve().parents[2] / "schema.json"


@pytest.fixture(scope="session")
def package(schema_path):
    return load_file(schema_path)


@pytest.fixture(scope="session")
def inputs():
    """The pinned sources and the added releases. Fetched once, then cached."""
    from tools.schema import added, pinned

    found = pinned.pinned_inputs()
    added.extend(found)
    return found
