"""Python names for fields, classes and modules. Whatever the input, the result is an ASCII identifier."""

from __future__ import annotations

import keyword
import re
from collections.abc import Collection, Iterable
from functools import cache

# `exec` and `print` were keywords in Python 2, and Pulumi's SDKs still escape them.
_KEYWORDS = frozenset((*keyword.kwlist, "exec", "print", "self"))
_ILLEGAL = re.compile(r"[^A-Za-z0-9_]")
# A capital after a small letter or a digit; or the last of several capitals, unless a plural `s` follows.
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-rt-z])")

RESOURCE_MEMBERS = frozenset(
    {
        *("resource_name", "opts", "args"),
        *("id", "urn", "get", "get_provider", "expand", "pulumi_type", "pulumi_resource_name", "pulumi_resource_type"),
        *("translate_input_property", "translate_output_property"),
    }
)
"""Constructor arguments and attributes of every resource, which a top-level field must not hide."""


@cache
def snake_case(name: str) -> str:
    words = _WORD_START.sub("_", _ILLEGAL.sub("_", name)).lower()
    if words.startswith("__"):  # Python would mangle it
        words = "_" + words.lstrip("_")
    if not words or words[0].isdigit():
        words = "_" + words
    return words + "_" if words in _KEYWORDS else words


def field_names(wire_names: Iterable[str], *, on_resource: bool = False) -> dict[str, str]:
    """Distinct names that do not depend on order. None is another field's wire name, as dicts take both."""
    wires = set(wire_names)
    taken = set(RESOURCE_MEMBERS) if on_resource else set()
    names = {}
    for wire in sorted(wires, key=lambda wire: (wire != snake_case(wire), wire)):
        name = snake_case(wire)
        if on_resource and name.startswith("_"):  # Pulumi keeps its own state in such attributes
            name = "field" + name
        while name in taken or (name != wire and name in wires):
            name = "field_" if name == "_" else name + "_"
        taken.add(name)
        names[wire] = name
    return names


def class_name(name: str) -> str:
    """Starts with a capital, so it is never a field's name or one of the stubs' `_Helper` imports."""
    text = "".join(part[:1].upper() + part[1:] for part in _ILLEGAL.split(name))
    text = text if text[:1].isalpha() else "X" + text
    # A resource gets a module of its name, and `outputs` is one already.
    return text + "_" if keyword.iskeyword(text) or text.lower() == "outputs" else text


def member_name(value: str) -> str:
    """Of an enum."""
    return snake_case(value).upper()


def module_name(label: str) -> str:
    text = _ILLEGAL.sub("_", label).lower()
    text = text if text[:1].isalpha() else "x" + text
    return text + "_" if keyword.iskeyword(text) else text


def unused(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name
