import textwrap

import pytest

from tests.support.converting import STYLES, run_convert
from tests.yamlio.conftest import kubectl_reads  # noqa: F401 (a fixture)


@pytest.fixture(params=STYLES)
def style(request):
    return request.param


@pytest.fixture
def convert(tmp_path, monkeypatch):
    """Converts some text, saved as `in.yaml` in the current folder."""
    monkeypatch.chdir(tmp_path)

    def run(text, *options):
        (tmp_path / "in.yaml").write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return run_convert("in.yaml", *options)

    return run


@pytest.fixture(scope="session")
def mypy_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("mypy")
