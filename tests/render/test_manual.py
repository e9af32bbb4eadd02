"""The samples in docs/rendering.md define tests, which running a sample does not call."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "rendering.md").read_text()


@pytest.mark.parametrize("sample", re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), ids=lambda _: "sample")
def test_a_samples_test_passes(sample):
    names = {}
    exec(sample, names)
    (test,) = [value for name, value in names.items() if name.startswith("test_")]
    test()
