"""The text of a .km file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from ..model import ListOf, MapOf, Package, Ref, Scalar, Shape, refs_in
from .history import JSON
from .names import INT_OR_STRING, field_names, table_names
from .tables import Tables, tables_at

_HEADER = "karmem kubernetes;\n"
_PRIMITIVES = {
    Scalar("boolean"): "bool",
    Scalar("integer", "int32"): "int32",
    Scalar("integer", "int64"): "int64",
    Scalar("number"): "float64",
}
_SLICES = {Scalar("string"): ("String", "[]char"), Scalar("string", "byte"): ("Bytes", "[]byte")}
_INT_OR_STRING = Scalar("int-or-string")


def export(roots: Iterable[Ref], builtin: Package, crds: Package, release: str) -> str:
    """`builtin` is the model of all releases, and `roots` are what `find_kind` gives."""
    roots = list(roots)
    names = table_names(builtin, crds)
    writer = _Writer(tables_at(roots, builtin, crds, release), names)
    for root in sorted(roots, key=lambda root: names[root]):
        writer.declare_tables(root)
    return "\n".join((_HEADER, *writer.structs.values()))


class _Writer:
    """Declares each struct once, before its first use."""

    def __init__(self, tables: Tables, names: Mapping[Ref, str]) -> None:
        self._tables = tables
        self._names = names
        self.structs: dict[str, str] = {}

    def declare_tables(self, root: Ref) -> None:
        pending = [root]
        while pending:
            slots = self._tables[pending[-1]]
            used = (ref for slot in slots for ref in refs_in(slot.shape))
            if missing := next((ref for ref in used if self._names[ref] not in self.structs), None):
                pending.append(missing)
            else:
                types = [self._type(slot.shape) for slot in slots]
                self._declare(self._names[pending.pop()], "table", zip(field_names(slots), types, strict=True))

    def _type(self, shape: Shape) -> str:
        if shape == JSON:
            return "[]byte"
        if isinstance(shape, ListOf):
            if shape.item in _PRIMITIVES or shape.item == _INT_OR_STRING:
                return f"[]{self._type(shape.item)}"
            return "[]" + self._declare(f"ItemOf{self._word(shape.item)}", "inline", [("Data", self._type(shape.item))])
        if isinstance(shape, MapOf):
            fields = [("Name", "[]char"), ("Value", self._type(shape.item))]
            return "[]" + self._declare(f"EntryOf{self._word(shape.item)}", "inline", fields)
        if isinstance(shape, Ref):
            return self._names[shape]
        assert isinstance(shape, Scalar)
        if shape == _INT_OR_STRING:
            fields = [("IsString", "bool"), ("IntValue", "int64"), ("StringValue", "[]char")]
            return self._declare(INT_OR_STRING, "inline", fields)
        return _PRIMITIVES.get(shape) or _SLICES[shape][1]

    def _word(self, shape: Shape) -> str:
        """How a wrapper's name tells what it holds."""
        if isinstance(shape, ListOf | MapOf):
            return ("ListOf" if isinstance(shape, ListOf) else "MapOf") + self._word(shape.item)
        if isinstance(shape, Scalar) and shape in _SLICES:
            return _SLICES[shape][0]
        return self._type(shape).capitalize() if shape in _PRIMITIVES else self._type(shape)

    def _declare(self, name: str, layout: str, fields: Iterable[tuple[str, str]]) -> str:
        body = "".join(f"    {field} {type_};\n" for field, type_ in fields)
        self.structs.setdefault(name, f"struct {name} {layout} {{\n{body}}}\n")
        return name
