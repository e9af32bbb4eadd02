"""mypy and pyright take the generated stubs, and report only the wrong lines of a program that uses them."""

import pytest

from tests.support.crds import AWKWARD, DATA, LEGACY, generate
from tests.typing.test_checkers import mypy, pyright


@pytest.mark.parametrize("check", [lambda *arguments: mypy(*arguments)[0], pyright], ids=["mypy", "pyright"])
def test_only_the_wrong_lines_are_reported(tmp_path, check):
    assert generate(tmp_path, "crds", AWKWARD, LEGACY) == 0
    program = (DATA / "typed_program.txt").read_text()
    (tmp_path / "program.py").write_text(program)
    wrong = {("program.py", number) for number, line in enumerate(program.splitlines(), 1) if line.endswith("# wrong")}
    stubs = [stub.relative_to(tmp_path) for stub in tmp_path.rglob("*.pyi")]
    assert check(tmp_path, "program.py", *stubs) == wrong
