"""What `pulumi_kubernetes` has, read from its own classes, so that no test here rests on our schema."""

import importlib
import inspect
import pkgutil
import types
import typing
from collections.abc import Awaitable
from functools import cache
from typing import NamedTuple

import pulumi
import pulumi_kubernetes
import typing_extensions
from pulumi import _types

import pulumi_k8s

THEIRS, OURS = pulumi_kubernetes, pulumi_k8s


class Field(NamedTuple):
    name: str
    wire: str
    forms: tuple
    """The types that a value may have, without Input, Output and Optional."""
    required: bool


@cache
def modules():
    """Every module, by its dotted path below the package."""
    names = [found.name for found in pkgutil.walk_packages(THEIRS.__path__, f"{THEIRS.__name__}.")]
    modules = {}
    for name in (THEIRS.__name__, *names):
        module = modules[name.partition(".")[2]] = importlib.import_module(name)
        hasattr(module, "anything")  # loads a lazy package, whose first submodule would else hide its class
    return modules


@cache
def generated_resources():
    """The resource classes that are not written by hand."""
    found = {value for module in modules().values() for value in vars(module).values() if inspect.isclass(value)}
    generated = [cls for cls in found if issubclass(cls, pulumi.Resource) and "_internal_init" in vars(cls)]
    return sorted((cls for cls in generated if "pulumi_type" in vars(cls)), key=lambda cls: cls.pulumi_type)


def module_of(sdk, path):
    return importlib.import_module(f"{sdk.__name__}.{path}" if path else sdk.__name__)


def twin(sdk, cls):
    """The class that `sdk` has at the same import path."""
    return getattr(module_of(sdk, cls.__module__.partition(".")[2]), cls.__name__)


def args_class(resource):
    module = inspect.getmodule(resource)
    return next(getattr(module, name) for name in module.__all__ if name.endswith("Args"))


def positional_fields(resource):
    return list(inspect.signature(resource._internal_init).parameters)[3:-1]


def is_object(form):
    return _types.is_input_type(form) or _types.is_output_type(form)


@cache
def fields(cls):
    """Of an Args class or an output class; of a resource, its outputs."""
    if issubclass(cls, pulumi.Resource):
        hints, required = _types.resource_types(cls), ()
    else:
        hints = _types.input_type_types(cls) if _types.is_input_type(cls) else _types.output_type_types(cls)
        required = required_keywords(cls)
    wires = {name: member.fget._pulumi_name for name, member in vars(cls).items() if isinstance(member, property)}
    return tuple(Field(name, wire, forms_of(hints[wire]), name in required) for name, wire in wires.items())


@cache
def required_keywords(cls):
    parameters = list(inspect.signature(cls.__init__).parameters.values())[1:]
    return {each.name for each in parameters if each.default is each.empty and each.kind is each.KEYWORD_ONLY}


def forms_of(hint):
    origin = typing.get_origin(hint)
    if origin in (typing.Union, types.UnionType):
        return tuple(form for member in typing.get_args(hint) for form in forms_of(member))
    is_plumbing = origin in (Awaitable, pulumi.Output) or hint in (pulumi.Output, type(None))
    return () if is_plumbing or isinstance(hint, typing.ForwardRef) or typing_extensions.is_typeddict(hint) else (hint,)
