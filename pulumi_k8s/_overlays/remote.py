"""What is added to the components that run in the provider: `yaml.v2`, `kustomize.v2` and `helm.v4.Chart`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import pulumi

from .._runtime.caller import Caller, find_caller
from .._runtime.encoder import Encoder
from .._runtime.inputs import Inputs
from .._runtime.references import register_module
from .._runtime.resources import RemoteComponent, resource_class
from .._validation.findings import Finding, Path, Severity
from . import integers
from .errors import ManifestError
from .keys import key_of, no_such_key
from .secret_data import mark_secret_data


class RemoteGroup(RemoteComponent):
    """A component, run in the provider, whose children are Kubernetes objects."""

    _prefix: pulumi.Input[str] | None = None

    def _prepare(self, fields: dict[str, Any]) -> None:
        super()._prepare(fields)
        self._prefix = fields.get("resource_prefix")

    def _inputs(self, name: str) -> Inputs:
        return _RemoteInputs(self._SPEC, name, find_caller())

    def get_resource(
        self, group_version_kind: str, name: pulumi.Input[str], namespace: pulumi.Input[str] | None = None
    ) -> pulumi.Output[pulumi.CustomResource]:
        """One of the objects. It is an error if there is no such object.

        :param group_version_kind: Such as `apps/v1/Deployment` or `v1/Service`.
        :param name: The object's name.
        :param namespace: Its namespace. It can be left out if only one object of the kind has that name.
        """
        caller = find_caller()
        api_version = group_version_kind.rpartition("/")[0]
        if "/" in api_version:
            register_module(api_version)
        prefix = self.pulumi_resource_name if self._prefix is None else self._prefix
        return pulumi.Output.all(key_of(group_version_kind, name, namespace), prefix).apply(
            lambda given: self._find(self, caller, *given)
        )

    def _find(self, component: pulumi.Resource, caller: Caller, key: str, prefix: str) -> pulumi.Output[Any]:
        def among(children: Any) -> Any:
            if not isinstance(children, list):  # unknown, or absent under mocks
                if children is not None:
                    return children
                children = []
            by_key = {_key(child, prefix): child for child in children if isinstance(child, pulumi.Resource)}
            if found := _matching(by_key, key):
                return found
            ids = [child for child in children if not isinstance(child, pulumi.Resource)]
            if ids and component is self:  # they may have arrived before the module was registered
                read_again: Any = resource_class(self._SPEC)
                return self.urn.apply(
                    lambda urn: self._find(
                        read_again(self.pulumi_resource_name, pulumi.ResourceOptions(urn=urn)), caller, key, prefix
                    )
                )
            others = [f"{id_} (a custom resource of another API version)" for id_ in ids if isinstance(id_, str)]
            raise no_such_key(caller, self, key, [*by_key, *others])

        # With unknowns, as in a preview the id of a new custom resource is one.
        found: pulumi.Output[Any] = vars(component)["resources"].apply(among, run_with_unknowns=True)
        return found


def _key(child: pulumi.Resource, prefix: str) -> str:
    _, module, kind = child.pulumi_resource_type.split(":", 2)
    name = child.pulumi_resource_name
    return f"{module.removeprefix('core/')}/{kind}:{name.removeprefix(f'{prefix}:') if prefix else name}"


def _matching(by_key: Mapping[str, pulumi.Resource], key: str) -> pulumi.Resource | None:
    """The provider fills in a namespace that the manifest leaves out, so a program may not know it."""
    if key in by_key:
        return by_key[key]
    kind, _, name = key.partition(":")
    found = [child for each, child in by_key.items() if each.startswith(f"{kind}:") and each.endswith(f"/{name}")]
    return found[0] if len(found) == 1 and "/" not in name else None


class _RemoteInputs(Inputs):
    def _apply_rules(self, encoder: Encoder) -> None:
        super()._apply_rules(encoder)
        objects = self._wire.get("objs")
        for index, obj in enumerate(objects if isinstance(objects, list) else ()):
            mark_secret_data(obj, encoder, ("objs", index))
        for path, place, text in self._yaml_texts():
            encoder.findings += [
                Finding(path, f"{place}{line}: {integers.PROBLEM}", mend=integers.MEND, severity=Severity.FATAL)
                for line, _ in integers.written_in(text)
            ]

    def _yaml_texts(self) -> list[tuple[Path, str, str]]:
        """The YAML that is at hand. URLs, and files that cannot be read, are left to the provider."""
        from glob import glob

        from .reading import is_url, read

        wire = self._wire
        texts: list[tuple[Path, str, str]] = []
        if isinstance(wire.get("yaml"), str):
            texts.append((("yaml",), "line ", wire["yaml"]))
        files = wire["files"] if isinstance(wire.get("files"), list) else []
        patterns: list[tuple[Path, Any]] = [(("files", index), each) for index, each in enumerate(files)]
        for path, pattern in [*patterns, (("file",), wire.get("file"))]:
            for file in glob(pattern) if isinstance(pattern, str) and not is_url(pattern) else ():
                try:
                    texts.append((path, f"{file}:", read(file).text or ""))
                except ManifestError:
                    continue
        return texts
