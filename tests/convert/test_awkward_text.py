"""Seeded random objects: whatever the strings and keys, they come back, and ruff has nothing to change."""

import json
import random

import pytest

from tests.support.converting import assert_ruff_is_content, exact, rendered, run_convert

PIECES = [
    *["\n", "\n", "\n", "\n\n", " \n", "\r\n", "\r", "\t", " ", "  ", '"', '"', "'", '"""', "'''", "\\", "\\\n", "\\n"],
    *["\0", "\x1b", "\x0c", "\x7f", "\x85", "\xa0", "\xad", "\u2028", "\u202e", "\u200b", "\ufeff", "\U000e0001"],
    *["\xe9", "e\u0301", "\u65e5\u672c\u8a9e", "\U0001f600", "\u2764\ufe0f", "\u17d8", "\ufb01", "\u0644\u0627"],
    *["{x}", "%s", "${HOME}", "\\N{BULLET}", "\\xAB", "# fmt: off", "# noqa", "# type: ignore", "# coding: rot13"],
    *['"); raise SystemExit("', '""" + str(1 / 0) + """', "word", "some more words", "x" * 30, "y", "089", "null"],
]
NAMES = [
    *[
        "self",
        "from",
        "None",
        "class",
        "match",
        "print",
        "__debug__",
        "__class__",
        "_TYPE",
        "_private",
        "items",
        "keys",
    ],
    *["get", "id", "urn", "args", "opts", "k8s", "host_network", "image_pull_policy", "newField", "a.b", "2fa", ""],
    *["resource_name", "api_version", "binary_data", "other_fields", "__name__", "__opts__", "_providers", "_SPEC"],
]
NUMBERS = [0, -1, 2**53, -(2**53), 0.5, -1e-7, 1.5e-300, 1e21, 1.25e100, 123456.789, True, False, None]


class Maker(random.Random):
    def text(self):
        return "".join(self.choices(PIECES, k=self.choice([0, 1, 2, 3, 5, 8, 13, 30])))

    def key(self):
        return self.choice(NAMES) if self.random() < 0.5 else self.text()

    def mapping(self, make):
        return {self.key(): make() for _ in range(self.randrange(4))}

    def value(self, depth=0):
        choice = self.randrange(6 if depth < 4 else 3)
        if choice < 3:
            return self.text() if choice else self.choice(NUMBERS)
        if choice == 3:
            return [self.value(depth + 1) for _ in range(self.randrange(4))]
        return self.mapping(lambda: self.value(depth + 1))

    def objects(self, name, with_top_level_keys):
        metadata = {"name": name, "annotations": {"note": self.text()}}
        container = {"name": "c", "image": "i", "command": [self.text(), self.text()]}
        unknown = {key: value for key, value in self.mapping(self.value).items() if key not in ("args", "items")}
        pod = {"containers": [container | unknown], **self.mapping(self.value)}
        objects = [
            {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"a.txt": self.text()}},
            {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": pod},
            {"apiVersion": "example.com/v1", "kind": "Thing", "metadata": metadata, "spec": {"a": self.value()}},
        ]
        return [each | self.mapping(lambda: [self.value()]) for each in objects] if with_top_level_keys else objects


def objects_for(seed):
    maker = Maker(seed)
    return [each for number in range(40) for each in maker.objects(f"n{number}", with_top_level_keys=seed % 2 == 0)]


def program_for(objects, style, folder):
    (folder / "in.json").write_text("\n".join(map(json.dumps, objects)))
    result = run_convert(folder / "in.json", "--style", style)
    assert result.status == 0, result.messages
    assert result.messages.replace("\n", "").isprintable()
    return result.program


@pytest.mark.parametrize("seed", range(4))
def test_objects_come_back(seed, style, tmp_path):
    objects = objects_for(seed)
    program = program_for(objects, style, tmp_path)
    # `render` holds a CustomResource of a built-in kind to that kind's schema.
    validation = "warn" if 'api_version="v1"' in program else "error"
    assert exact(rendered(program, validation)) == exact(objects)


def test_the_programs_need_no_formatting(tmp_path, style):
    for seed in range(10):
        (tmp_path / f"program_{seed}.py").write_text(program_for(objects_for(seed), style, tmp_path), encoding="utf-8")
    assert_ruff_is_content(tmp_path)


def test_every_width_around_the_line_length(tmp_path, style):
    spec = {}
    for size in range(30, 95):
        for name, unit in {"a": "x", "b": "\u65e5", "c": '"', "d": "e\u0301"}.items():
            text = unit * size
            spec[f"{name}{size}"] = [{"k": text}, f" \n{text}", {text: []}, {"k": f"' \n{text}\n"}]
    thing = {"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": spec}
    (tmp_path / "program.py").write_text(program_for([thing], style, tmp_path), encoding="utf-8")
    assert_ruff_is_content(tmp_path)
