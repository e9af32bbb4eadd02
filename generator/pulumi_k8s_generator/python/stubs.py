"""The .pyi files: what editors and type checkers read, and where `help()` finds its text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..model import NamedEnum, Ref, Role, Token, refs_in
from .annotations import Annotations
from .plan import Field, Module, Plan, PlannedResource, PlannedType
from .tables import enum_members
from .writer import Writer
from .written import SDK

_NAME_DOC = ":param resource_name: The name of the resource in the stack."
_OPTS_DOC = ":param opts: Options that control how Pulumi treats the resource."
_UNDESCRIBED = "`{}`. The API does not describe it."
_DICT_METHODS = frozenset(dir(dict))


def module_stub(plan: Plan, module: Module, submodules: Iterable[str]) -> str:
    writer = Writer()
    for name in submodules:
        writer.add_import(f"from . import {name} as {name}")
    for export in module.exports:
        for name in export.names:
            writer.add_import(f"from {export.source} import {name} as {name}")
    classes = _InputClasses(writer, Annotations(plan, module, writer, in_outputs=False))
    for name, enum in module.enums.items():
        classes.enum(name, enum)
    for type_ in _dependencies_first(module):
        if type_.is_input:
            classes.args(f"{type_.name}Args", _type_doc(type_), type_.fields, type_.model.open)
            classes.typed_dict(type_)
            _other_names(writer, module, type_, "Args", "ArgsDict")
    for resource in module.resources:
        classes.args(resource.args_name, f"The arguments of {resource.name}.", resource.inputs, resource.open)
        classes.resource(resource)
    return writer.text()


def outputs_stub(plan: Plan, module: Module) -> str:
    writer = Writer()
    types = Annotations(plan, module, writer, in_outputs=True)
    kinds = {resource.model.kind.type for resource in module.resources if resource.model.kind}
    in_every_reply = ("metadata", "spec", "status") if plan.is_sdk else ("metadata",)
    for type_ in _dependencies_first(module):
        if not type_.is_output:
            continue
        types.enter_class(type_.fields)
        expected = {*_once_required(type_), *(in_every_reply if type_.model.token in kinds else ())}
        fields = [(f, types.output(f.prop, expected=f.prop.name in expected)) for f in _required_first(type_.fields)]
        writer.line()
        with writer.block(f"class {type_.name}({writer.name(f'{SDK}._runtime.outputs', 'OutputObject')}):"):
            writer.docstring(_type_doc(type_))
            parameters = [f"{field.name}: {text}{_default(field)}" for field, text in fields]
            writer.line(f"def __init__({', '.join(_keyword_only(parameters))}) -> None: ...")
            for field, text in fields:
                hides = "  # type: ignore[assignment, misc, unused-ignore]" if field.name in _DICT_METHODS else ""
                writer.line(f"{field.name}: {writer.name('typing', 'Final')}[{text}]{hides}")
                writer.docstring(_field_doc(field))
        _other_names(writer, module, type_, "")
    return writer.text()


def _once_required(type_: PlannedType) -> list[str]:
    """Programs written for pulumi_kubernetes read these fields with no test for None."""
    properties = () if type_.model.patch_of else type_.model.properties
    return [prop.name for prop in properties if any(form.required for form in prop.past)]


def _dependencies_first(module: Module) -> list[PlannedType]:
    """One forward reference makes mypy analyse the whole module again. A Patch type stays beside its plain type."""
    families: dict[Token, list[PlannedType]] = {}
    for type_ in module.types:
        families.setdefault(type_.model.patch_of or type_.model.token, []).append(type_)
    ordered: list[PlannedType] = []
    # No recursion: a chain of types may be longer than Python's stack.
    waiting: list[Token | list[PlannedType]] = list(reversed(families))
    while waiting:
        step = waiting.pop()
        if isinstance(step, list):
            ordered += step
        elif family := families.pop(step, None):
            waiting += [family, *(ref.token for field in family[0].fields for ref in refs_in(field.prop.shape))]
    return ordered


def _other_names(writer: Writer, module: Module, type_: PlannedType, *suffixes: str) -> None:
    for name in module.other_names.get(type_.name, ()):
        for suffix in suffixes:
            writer.line(f"{name}{suffix} = {type_.name}{suffix}")


class _InputClasses:
    def __init__(self, writer: Writer, types: Annotations) -> None:
        self._writer = writer
        self._types = types

    def enum(self, name: str, enum: NamedEnum) -> None:
        writer = self._writer
        writer.line()
        with writer.block(f"class {name}(str, {writer.name('enum', 'Enum')}):"):
            writer.docstring(enum.description)
            for member, value in enum_members(enum.values).items():
                writer.line(f"{member} = {value!a}")

    def args(self, name: str, description: str, fields: Sequence[Field], is_open: bool) -> None:
        writer = self._writer
        self._types.enter_class(fields)
        typed = [(f, self._types.input(f.prop, optional=not f.prop.required)) for f in _required_first(fields)]
        writer.line()
        with writer.block(f"class {name}({writer.name(f'{SDK}._runtime.args', 'Args')}):"):
            writer.docstring(description)
            parameters = _keyword_only([f"{field.name}: {text}{_default(field)}" for field, text in typed])
            self._init(parameters + self._others(is_open), description, map(_parameter_doc, fields))
            for field, text in typed:
                writer.line(f"{field.name}: {text}")
                writer.docstring(_field_doc(field))

    def typed_dict(self, type_: PlannedType) -> None:
        writer = self._writer
        self._types.enter_class(type_.fields)
        writer.line()
        with writer.block(f"class {type_.name}ArgsDict({writer.name('typing', 'TypedDict')}, total=False):"):
            writer.docstring(_type_doc(type_))
            for field in _required_first(type_.fields):
                text = self._types.input(field.prop, optional=not field.prop.required)
                if field.prop.required:
                    text = f"{writer.name('typing_extensions', 'Required')}[{text}]"
                writer.line(f"{field.name}: {text}")
                writer.docstring(_field_doc(field))

    def resource(self, resource: PlannedResource) -> None:
        writer, types, model = self._writer, self._types, resource.model
        description = model.description or _UNDESCRIBED.format(resource.name)
        types.enter_class(resource.outputs)
        base = writer.name(*resource.base.split(":"))
        if model.role is Role.KIND and model.kind:
            base += f"[{types.output_class(Ref(model.kind.type))}]"
        elif model.role is Role.LIST and model.kind:
            base += f"[{types.list_arguments(model.kind)}]"
        first = ["self", f"resource_name: {types.builtin('str')}"]
        opts = f"opts: {writer.name('pulumi', 'ResourceOptions')} | None = None"
        needs_args = any(field.prop.required for field in resource.inputs)
        args = f"args: {resource.args_name}{'' if needs_args else ' | None = None'}"
        keywords = [f"{field.name}: {types.input(field.prop, optional=True)} = None" for field in resource.inputs]
        writer.line()
        with writer.block(f"class {resource.name}({base}):"):
            writer.docstring(description)
            writer.line(f"@{writer.name('typing', 'overload')}")
            self._init(
                [*first, opts, *keywords, *self._others(resource.open)],
                description,
                [_NAME_DOC, _OPTS_DOC, *map(_parameter_doc, resource.inputs)],
            )
            writer.line(f"@{writer.name('typing', 'overload')}")
            self._init([*first, args, opts], description, [_NAME_DOC, ":param args: Its fields.", _OPTS_DOC])
            for field in resource.outputs:
                writer.line(f"@{types.builtin('property')}")
                output = f"{writer.name('pulumi', 'Output')}[{types.output(field.prop)}]"
                with writer.block(f"def {field.name}(self) -> {output}:"):
                    writer.docstring(_field_doc(field))

    def _init(self, parameters: Sequence[str], description: str, parameter_docs: Iterable[str]) -> None:
        with self._writer.block(f"def __init__({', '.join(parameters)}) -> None:"):
            self._writer.docstring("\n".join([description, "", *parameter_docs]))

    def _others(self, is_open: bool) -> list[str]:
        return [f"**Other: {self._types.any()}"] if is_open else []  # capitalised, so never a field's name


def _required_first(fields: Iterable[Field]) -> list[Field]:
    return sorted(fields, key=lambda field: not field.prop.required)


def _keyword_only(parameters: list[str]) -> list[str]:
    return ["self", "*", *parameters] if parameters else ["self"]


def _default(field: Field) -> str:
    return "" if field.prop.required else " = None"


def _parameter_doc(field: Field) -> str:
    return f":param {field.name}: " + _field_doc(field).replace("\n", "\n    ")


def _field_doc(field: Field) -> str:
    return field.prop.description.strip() or _UNDESCRIBED.format(field.prop.name)


def _type_doc(type_: PlannedType) -> str:
    return type_.model.description or _UNDESCRIBED.format(type_.name)
