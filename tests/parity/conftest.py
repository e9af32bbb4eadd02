import gc

import pytest


@pytest.fixture(autouse=True)
def _rare_garbage_collection():
    """With both SDKs loaded whole, full collections would take half of the time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 100, 100)
    yield
    gc.set_threshold(*thresholds)
