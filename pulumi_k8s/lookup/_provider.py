"""Which cluster a provider talks to."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pulumi

_RENDER_DIRECTORY = "renderYamlToDirectory"
_KEYS = ("kubeconfig", "context", "cluster", "namespace", _RENDER_DIRECTORY)
_VIEW = "_k8s_settings"


@dataclass(frozen=True)
class ProviderSettings:
    """None for what is not set."""

    kubeconfig: str | None = field(default=None, repr=False)
    context: str | None = None
    cluster: str | None = None
    namespace: str | None = None
    render_directory: str | None = None
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """Those of the values that are secret."""


SettingsSource = Callable[[], Awaitable[ProviderSettings | None]]
"""Gives None while a setting is unknown."""


def settings_of(provider: object, *, offline: bool) -> SettingsSource:
    if provider is None:
        return _default_settings
    if not (isinstance(provider, pulumi.ProviderResource) and provider.package == "kubernetes"):
        raise TypeError(f"provider must be a Kubernetes Provider, not {type(provider).__name__}")
    return partial(_explicit_settings, provider, offline)


async def _default_settings() -> ProviderSettings:
    disabled = json.loads(pulumi.runtime.get_config("pulumi:disable-default-providers") or "[]")
    if "kubernetes" in disabled or "*" in disabled:
        raise ValueError("the stack disables the default Kubernetes provider, so pass provider=")
    values = {key: pulumi.runtime.get_config(f"kubernetes:{key}") for key in _KEYS}
    return _settings(values, [key for key in _KEYS if pulumi.runtime.is_config_secret(f"kubernetes:{key}")])


async def _explicit_settings(provider: pulumi.ProviderResource, offline: bool) -> ProviderSettings | None:
    outputs = {"namespace": vars(provider)["namespace"]} if offline else await _state_of(provider)
    values, secret_keys = {}, []
    for key, output in outputs.items():
        # In a preview a setting that was never given is unknown too, but its value is None, not UNKNOWN.
        values[key] = await output.future(with_unknowns=True)
        if isinstance(values[key], type(pulumi.UNKNOWN)):
            return None
        if await output.is_secret():
            secret_keys.append(key)
    return _settings(values, secret_keys)


async def _state_of(provider: pulumi.ProviderResource) -> dict[str, pulumi.Output[Any]]:
    """Read from the engine, since a Provider of either SDK only keeps those settings whose name is one word."""
    urn = await provider.urn.future()
    if _VIEW not in vars(provider):
        options = pulumi.ResourceOptions(urn=urn)
        vars(provider)[_VIEW] = pulumi.ProviderResource("kubernetes", "settings", dict.fromkeys(_KEYS), options)
    return {key: vars(vars(provider)[_VIEW])[key] for key in _KEYS}


def _settings(values: dict[str, Any], secret_keys: list[str]) -> ProviderSettings:
    texts = {key: value if isinstance(value, str) else json.dumps(value) for key, value in values.items() if value}
    secrets = tuple(texts[key] for key in secret_keys if key in texts)
    kubeconfig, context, cluster, namespace, render_directory = map(texts.get, _KEYS)
    return ProviderSettings(kubeconfig, context, cluster, namespace, render_directory, secrets)
