"""The base classes of resources, and how a resource class is built from its table entry."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import pulumi

from .._tables import Field, ResourceSpec
from .args import refuse_unknown_keywords
from .caller import find_caller
from .docs import ClassDoc
from .encoder import is_pulumi_args
from .errors import ValidationError
from .inputs import Inputs, confirm_encoded, encode_last
from .members import as_init, field_property, other_keywords
from .outputs import OutputObject, TypedOnRead
from .references import plugin_version

if TYPE_CHECKING:
    from typing_extensions import Self

ObjectT_co = TypeVar("ObjectT_co", bound=OutputObject, covariant=True)


class GeneratedResource(pulumi.Resource):
    """What all generated resources share. Subclasses say which of Pulumi's constructors to call.

    Programs subclass resources too, so private names begin with `_k8s_`, here and in the overlays.
    """

    _SPEC: ClassVar[ResourceSpec]

    def _k8s_register(self, name: str, props: Any, opts: pulumi.ResourceOptions) -> None:
        raise NotImplementedError

    def _k8s_prepare(self, fields: dict[str, Any]) -> None:
        """Adjusts the inputs, given by Python name, before transformations see them."""
        for field in self._SPEC.inputs.fields:
            if field.const:
                fields[field.name] = field.const
            elif field.secret and fields.get(field.name) is not None:
                fields[field.name] = pulumi.Output.secret(fields[field.name])

    def _k8s_new_inputs(self, name: str) -> Inputs | None:
        """None sends the prepared inputs as they are."""
        return Inputs(self._SPEC, name, find_caller())


class ManagedResource(GeneratedResource, pulumi.CustomResource):
    """A resource that the provider creates and can read."""

    def _k8s_register(self, name: str, props: Any, opts: pulumi.ResourceOptions) -> None:
        pulumi.CustomResource.__init__(self, self._SPEC.token, name, props, opts)

    @classmethod
    def get(cls, resource_name: str, id: pulumi.Input[str], opts: pulumi.ResourceOptions | None = None) -> Self:
        """Read an existing resource, without managing it.

        :param resource_name: The name of the resource in the stack.
        :param id: `namespace/name`, or `name` for a cluster-scoped object.
        :param opts: Options that control how Pulumi treats the resource.
        """
        resource = cls.__new__(cls)  # a subclass's constructor may take other arguments
        generated: Any = resource_class(cls._SPEC)
        generated.__init__(resource, resource_name, pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(id=id)))
        return resource


class KindResource(ManagedResource, Generic[ObjectT_co]):
    """A whole Kubernetes object. The type argument is its output class, which the client returns."""


class RemoteComponent(GeneratedResource, pulumi.ComponentResource):
    """A component that runs in the provider."""

    def _k8s_register(self, name: str, props: Any, opts: pulumi.ResourceOptions) -> None:
        if opts.id is not None:
            raise ValueError(f"{self._SPEC.name} is a component, and components do not support opts.id")
        pulumi.ComponentResource.__init__(self, self._SPEC.token, name, props, opts, remote=True)


@cache
def resource_class(spec: ResourceSpec) -> type[GeneratedResource]:
    module, _, base = spec.base.partition(":")
    namespace: dict[str, Any] = {field.name: _output_property(field) for field in spec.outputs.fields}
    namespace |= {
        "__module__": spec.table.module,
        "__doc__": ClassDoc(),
        "__init__": as_init(_init(spec), spec.name, _signature(spec)),
        "_SPEC": spec,
    }
    return pulumi.type_token(spec.token)(type(spec.name, (getattr(import_module(module), base),), namespace))


def _init(spec: ResourceSpec) -> Callable[..., None]:
    props_class = _props_class(spec)
    no_values = dict.fromkeys([*spec.inputs.by_name, *spec.outputs.by_name])
    defaults = pulumi.ResourceOptions(version=plugin_version())
    aliases = [pulumi.Alias(type_=alias) for alias in spec.aliases]
    to_type = {f.name: f.shape for f in spec.outputs.fields if f.shape.kind not in ("string", "boolean", "any")}
    secret_outputs = [field.sent for field in spec.outputs.fields if field.secret]

    # Pulumi finds the user's line by counting frames named `__init__`, so this one must have that name in its code.
    def __init__(self: GeneratedResource, /, resource_name: str, *positional: Any, **keywords: Any) -> None:
        given_opts, fields = _bind(spec, positional, keywords)
        # A merge also makes `depends_on` a list of our own, which transformations append to.
        opts = pulumi.ResourceOptions.merge(defaults, given_opts)
        if aliases:
            opts.aliases = [*(opts.aliases or ()), *aliases]
        if secret_outputs:
            opts.additional_secret_outputs = [*(opts.additional_secret_outputs or ()), *secret_outputs]
        props = props_class()
        if opts.id is None:
            self._k8s_prepare(fields)
            vars(props).update(no_values | fields)
        else:
            vars(props).update(dict.fromkeys(spec.outputs.by_name))
        if (inputs := self._k8s_new_inputs(resource_name)) is not None:
            if opts.id is None and opts.urn is None:
                inputs.refuse_missing(fields)
            encode_last(self, inputs, opts)
        self._k8s_register(resource_name, props, opts)
        confirm_encoded(self, vars(props))
        self.__dict__ = TypedOnRead(vars(self), to_type)

    return __init__


def _bind(
    spec: ResourceSpec, positional: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[pulumi.ResourceOptions | None, dict[str, Any]]:
    """Sorts out the two call forms: `(name, opts, **fields)` and `(name, args, opts)`."""

    def refuse(cause: str) -> ValidationError:
        return ValidationError(f"{find_caller()}: {spec.name}() {cause}")

    def is_opts(value: object) -> bool:
        return isinstance(value, pulumi.ResourceOptions)

    if positional:
        first, second = (*positional, None)[:2]
        if first is None and is_opts(second):
            # To obey them could move or replace a resource that exists; to drop them could reach the wrong cluster.
            raise refuse(
                "got options after args=None. pulumi_kubernetes silently ignores those: "
                "leave them out to keep the resource as it is, or pass them as opts=... to apply them"
            )
        has_args = not is_opts(first) and (first is not None or "opts" in keywords)
        names = ["args", "opts"] if has_args else ["opts", *spec.inputs.by_name]
        if len(positional) > len(names):
            raise refuse(f"takes at most {len(names) + 1} positional arguments in this form")
        for name, value in zip(names, positional, strict=False):
            if name in keywords:
                raise refuse(f"got multiple values for argument {name!r}")
            keywords[name] = value
    opts, args = keywords.pop("opts", None), keywords.pop("args", None)
    if not (opts is None or is_opts(opts)):
        raise refuse(f"needs a pulumi.ResourceOptions as its options, not {type(opts).__name__}")
    if args is not None:
        if not is_pulumi_args(args):
            raise refuse(f"takes a pulumi.ResourceOptions or a {spec.args_name} here, not {type(args).__name__}")
        if keywords:
            raise refuse(f"takes its fields in {spec.args_name} or as keywords, not both: {', '.join(keywords)}")
        keywords = {name: value for name, value in vars(args).items() if value is not None}
    if not keywords.keys() <= spec.inputs.by_name.keys():
        refuse_unknown_keywords(spec.inputs, spec.name, keywords)
        for name in keywords.keys() - spec.inputs.by_name.keys():
            if name.startswith("_") or callable(getattr(ManagedResource, name, None)):
                mend = "Use apiextensions.CustomResource, with other_fields."
                raise refuse(f"cannot take the field {name!r}, as Pulumi uses that name on every resource. {mend}")
    return opts, keywords


def _props_class(spec: ResourceSpec) -> type:
    """An input type that gives Pulumi the top-level wire names. It has no types, so Pulumi leaves values alone."""
    properties = {field.name: field_property(field, lambda self: self) for field in spec.inputs.fields}
    return pulumi.input_type(type(spec.args_name, (), {"__init__": object.__init__, **properties}))


def _signature(spec: ResourceSpec) -> Signature:
    optional = ("opts", *spec.inputs.by_name)
    parameters = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in ("self", "resource_name")]
    parameters += [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=None) for name in optional]
    parameters += [Parameter("args", Parameter.KEYWORD_ONLY, default=None)]
    return Signature(parameters + other_keywords(spec.inputs.open))


def _output_property(field: Field) -> property:
    name = field.name
    return field_property(field, lambda self: self.__dict__.get(name))
