"""Deploys the objects of a kustomization."""

from __future__ import annotations

import os
from collections.abc import Sequence

import pulumi

from .._runtime.caller import find_caller
from .documents import Source
from .group import ObjectGroup, child_options, component_name
from .manifests import Manifest, Transformation


class Directory(ObjectGroup):
    """The objects that Kustomize builds from a folder, each deployed as a resource of its own."""

    def __init__(
        self,
        name: str,
        directory: pulumi.Input[str] | os.PathLike[str],
        opts: pulumi.ResourceOptions | None = None,
        transformations: Sequence[Transformation] | None = None,
        resource_prefix: str | None = None,
    ) -> None:
        """
        :param name: The name of the component in the stack.
        :param directory: The folder with `kustomization.yaml`: a path, or the URL of a folder in a Git repository.
        :param opts: Options that control how Pulumi treats the component.
        :param transformations: Functions of `(obj)` or `(obj, opts)` that change each object in place.
        :param resource_prefix: Put, with a dash, before the names of the component and its resources in the stack.
        """
        name = component_name("Directory", name, resource_prefix, opts)
        super().__init__("kubernetes:kustomize:Directory", name, {}, opts)
        directory = os.fspath(directory) if isinstance(directory, os.PathLike) else directory
        place = f"{find_caller()}: Directory {name!r}"
        if isinstance(directory, str) and "://" not in directory:  # a URL may hold credentials
            place += f" ({directory})"
        manifest = Manifest(Source(place), child_options(self, opts), transformations, resource_prefix)
        self._k8s_finish([manifest.deploy("kubernetes:kustomize:directory", {"directory": directory})])
