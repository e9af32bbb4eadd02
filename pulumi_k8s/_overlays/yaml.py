"""Deploys the objects in YAML files and strings."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence

import pulumi

from .._runtime.caller import find_caller
from .._runtime.errors import wrong_call
from .documents import Source
from .group import ObjectGroup, child_options, component_name
from .manifests import Manifest, Transformation
from .reading import matching, read

_DECODE = "kubernetes:yaml:decode"


class ConfigFile(ObjectGroup):
    """The objects in one YAML or JSON file, each deployed as a resource of its own."""

    def __init__(
        self,
        name: str,
        file: str | os.PathLike[str] | None = None,
        opts: pulumi.ResourceOptions | None = None,
        transformations: Sequence[Transformation] | None = None,
        resource_prefix: str | None = None,
        file_id: str | None = None,
        skip_await: bool | None = None,
    ) -> None:
        """
        :param name: The name of the component in the stack.
        :param file: A path, or an http or https URL.
        :param opts: Options that control how Pulumi treats the component.
        :param transformations: Functions of `(obj)` or `(obj, opts)` that change each object in place.
        :param resource_prefix: Put, with a dash, before the names of the component and its resources in the stack.
        :param file_id: An old name for `file`.
        :param skip_await: Do not wait for the objects to become ready.
        """
        name = component_name("ConfigFile", name, resource_prefix, opts)
        if file_id is not None:
            warnings.warn("file_id is deprecated: use file", DeprecationWarning, stacklevel=2)
        location = _location("ConfigFile", file if file_id is None else file_id)
        super().__init__("kubernetes:yaml:ConfigFile", name, {}, opts)
        source = read(location)  # only now: a stack whose program catches the error has the empty component
        manifest = Manifest(source, child_options(self, opts), transformations, resource_prefix, skip_await)
        self._k8s_finish([manifest.deploy(_DECODE, {"text": source.text})])


class ConfigGroup(ObjectGroup):
    """The objects in several files and strings, each deployed as a resource of its own."""

    def __init__(
        self,
        name: str,
        files: Sequence[str | os.PathLike[str]] | None = None,
        yaml: Sequence[pulumi.Input[str]] | None = None,
        opts: pulumi.ResourceOptions | None = None,
        transformations: Sequence[Transformation] | None = None,
        resource_prefix: str | None = None,
        skip_await: bool | None = None,
    ) -> None:
        """
        :param name: The name of the component in the stack.
        :param files: Paths, globs, and http or https URLs. Each file becomes a ConfigFile named after its path.
        :param yaml: Strings of YAML.
        :param opts: Options that control how Pulumi treats the component.
        :param transformations: Functions of `(obj)` or `(obj, opts)` that change each object in place.
        :param resource_prefix: Put, with a dash, before the names of the component and its resources in the stack.
        :param skip_await: Do not wait for the objects to become ready.
        """
        name = component_name("ConfigGroup", name, resource_prefix, opts)
        patterns = [files] if files and isinstance(files, str | os.PathLike | pulumi.Output) else files or ()
        texts = [yaml] if yaml and isinstance(yaml, str | pulumi.Output) else yaml or ()
        paths = dict.fromkeys(path for pattern in patterns for path in matching(_location("ConfigGroup", pattern)))
        super().__init__("kubernetes:yaml:ConfigGroup", name, {}, opts)
        for_children = child_options(self, opts)
        parts = [
            ConfigFile(path, path, for_children, transformations, resource_prefix, skip_await=skip_await).resources
            for path in paths
        ]
        for index, text in enumerate(texts):
            place = f"{find_caller()}: ConfigGroup {name!r}, yaml[{index}]"
            source = Source(place, text if isinstance(text, str) else None)
            manifest = Manifest(source, for_children, transformations, resource_prefix, skip_await)
            parts.append(manifest.deploy(_DECODE, {"text": text}))
        self._k8s_finish(reversed(parts))  # the order of `resources` in pulumi_kubernetes


def _location(owner: str, file: object) -> str:
    if not (file and isinstance(file, str | os.PathLike)):
        raise wrong_call(owner, "needs a path or a URL, as a plain string")
    return os.fsdecode(file)
