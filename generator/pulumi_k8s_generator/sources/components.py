"""The components that run in the provider."""

from __future__ import annotations

from ..model import ListOf, ObjectType, Property, Ref, Resource, Role, Scalar, Token
from .helm import CHART_OPTIONS, repository_options
from .written import BOOLEAN, FILE, STRING, by_name

_HELM = "helm.sh/v4"
_REPOSITORY = repository_options(_HELM, FILE)
_POST_RENDERER = ObjectType(
    Token(_HELM, "PostRenderer"),
    by_name(
        Property("args", ListOf(STRING), "The program's arguments."),
        Property("command", STRING, "The program: a path, or a name on PATH.", required=True),
    ),
    "A program that reads the rendered manifests on standard input and prints the ones to deploy.",
)


def _component(module: str, name: str, description: str, *inputs: Property) -> Resource:
    prefix = Property(
        "resourcePrefix",
        STRING,
        "Children are named `<prefix>:[namespace/]name`. By default the prefix is the component's name; an empty "
        "one also drops the colon.",
    )
    skip_await = Property("skipAwait", BOOLEAN, "Do not wait for the objects to become ready.")
    resources = Property("resources", ListOf(Scalar("any")), "The child resources, one for each object.")
    return Resource(
        Token(module, name), Role.COMPONENT, by_name(*inputs, prefix, skip_await), (resources,), description
    )


TYPES = (_REPOSITORY, _POST_RENDERER)
RESOURCES = (
    _component(
        "yaml/v2",
        "ConfigFile",
        "Deploys each object of one manifest file as a child resource.",
        Property("file", STRING, "The file's path or URL.", required=True),
    ),
    _component(
        "yaml/v2",
        "ConfigGroup",
        "Deploys each object of several manifests as a child resource. Files, text and objects can be combined.",
        Property("files", ListOf(STRING), "Paths, glob patterns or URLs of manifest files."),
        Property("objs", ListOf(Scalar("any")), "Objects, with their keys as Kubernetes spells them."),
        Property("yaml", STRING, "The text of a manifest, with one document or several."),
    ),
    _component(
        "kustomize/v2",
        "Directory",
        "Builds a kustomization, and deploys each object as a child resource.",
        Property("directory", STRING, "The kustomization's folder: a local path or a git URL.", required=True),
        Property("namespace", STRING, "The namespace of objects that name none. By default, the provider's."),
    ),
    _component(
        _HELM,
        "Chart",
        "Renders a chart, as `helm template` does, and deploys each object as a child resource. Helm records no "
        "release and runs no hooks; for those, use `helm.v3.Release`.",
        *CHART_OPTIONS,
        Property("includeHooks", BOOLEAN, "With the provider's `renderYamlToDirectory`: also write the hooks."),
        Property("keyring", FILE, "The public keys for `verify`."),
        Property("name", STRING, "The release name that the templates see. By default, the component's name."),
        Property("namespace", STRING, "The namespace that the templates see, and that of objects that name none."),
        Property("plainHttp", BOOLEAN, "Fetch the chart over HTTP, without TLS."),
        Property("postRenderer", Ref(_POST_RENDERER.token), _POST_RENDERER.description),
        Property("repositoryOpts", Ref(_REPOSITORY.token), _REPOSITORY.description),
    ),
)
