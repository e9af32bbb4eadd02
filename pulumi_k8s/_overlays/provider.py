"""The Provider's settings: defaults from the environment, and the JSON text in which the engine takes them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import pulumi

from .._runtime.args import default_from_env
from .._runtime.resources import GeneratedResource
from .._tables import Shape


class ProviderBase(GeneratedResource, pulumi.ProviderResource):
    def _register(self, name: str, props: Any, opts: pulumi.ResourceOptions) -> None:
        pulumi.ProviderResource.__init__(self, "kubernetes", name, props, opts)

    def _inputs(self, name: str) -> None:
        return None

    def _prepare(self, fields: dict[str, Any]) -> None:
        for field in self._SPEC.inputs.fields:
            value = fields.get(field.name)
            value = default_from_env(field) if value is None else value
            if value is not None and field.shape.kind != "string":
                value = pulumi.Output.from_input(value).apply(partial(_json_text, field.shape))
            fields[field.name] = value


def _json_text(shape: Shape, value: Any) -> str:
    """The spacing and the order of keys are those of pulumi_kubernetes: other text would show as a change."""
    if shape.kind == "object" and isinstance(value, Mapping):
        fields = shape.type.by_name
        value = {fields[key].wire if key in fields else key: item for key, item in value.items()}
    return pulumi.runtime.to_json(value)
