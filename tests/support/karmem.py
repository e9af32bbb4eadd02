"""Reads a .km file and holds it to Karmem's rules. A stand-in for the compiler; it shares no code with the export."""

import re

PRIMITIVES = {"bool", "byte", "char", "float32", "float64"} | {
    f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
GO_METHODS = {"Reset", "Read", "ReadAsRoot", "Write", "WriteAsRoot", "PacketIdentifier"}

_NAME = "[A-Z][A-Za-z0-9]*"
_HEADER = re.compile(r"karmem [A-Za-z]+;\s*")
_STRUCT = re.compile(rf"struct ({_NAME}) (table|inline) \{{([^{{}}]*)\}}\s*")
_FIELD = re.compile(rf"\s*({_NAME}) (\[\])?([A-Za-z][A-Za-z0-9]*)")


def parse(text):
    """{struct: (layout, [(field, type), ...])}"""
    header = _HEADER.match(text)
    assert header, "no header"
    structs, go_names, position = {}, {"PacketIdentifier"}, header.end()
    while position < len(text):
        struct = _STRUCT.match(text, position)
        assert struct, f"not a struct: {text[position : position + 60]!r}"
        name, layout, body = struct.groups()
        declared = {name, f"{name}Viewer", f"New{name}", f"New{name}Viewer", f"PacketIdentifier{name}"}
        assert go_names.isdisjoint(declared), f"{name} is declared twice"
        go_names |= declared
        structs[name] = layout, _fields(body, structs)
        position = struct.end()
    return structs


def _fields(body, earlier):
    *lines, rest = body.split(";")
    assert not rest.strip(), f"no semicolon: {rest!r}"
    assert lines, "empty struct"
    fields = {}
    for line in lines:
        field = _FIELD.fullmatch(line)
        assert field, f"not a field: {line!r}"
        name, brackets, type_ = field.groups("")
        assert name not in fields, f"{name} is given twice"
        assert name not in GO_METHODS, f"{name} is a method"
        if type_ not in PRIMITIVES:
            assert type_ in earlier, f"{type_} is not declared yet"
            assert not brackets or earlier[type_][0] == "inline", f"slice of the table {type_}"
        fields[name] = brackets + type_
    return list(fields.items())


def assert_only_appends(older, newer):
    """Of the structs that both have. Equal types make those all that a shared kind reaches."""
    for name in older.keys() & newer.keys():
        (layout, fields), (new_layout, new_fields) = older[name], newer[name]
        assert layout == new_layout, name
        assert fields == (new_fields if layout == "inline" else new_fields[: len(fields)]), name
