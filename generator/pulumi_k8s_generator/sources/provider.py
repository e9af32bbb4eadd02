"""The provider and its settings."""

from __future__ import annotations

from ..model import ObjectType, Property, Ref, Resource, Role, Token
from ..model.tokens import INDEX, PROVIDER
from .written import BOOLEAN, INTEGER, NUMBER, STRING, by_name

_HELM_SETTINGS = ObjectType(
    Token(INDEX, "HelmReleaseSettings"),
    by_name(
        Property(
            "driver",
            STRING,
            "Where Helm records releases: `secret`, `configmap`, `memory` or `sql`.",
            env="PULUMI_K8S_HELM_DRIVER",
        ),
        Property("pluginsPath", STRING, "The folder of Helm's plugins.", env="PULUMI_K8S_HELM_PLUGINS_PATH"),
        Property(
            "registryConfigPath",
            STRING,
            "The file with Helm's OCI registry logins.",
            env="PULUMI_K8S_HELM_REGISTRY_CONFIG_PATH",
        ),
        Property(
            "repositoryCache",
            STRING,
            "The folder where Helm keeps the repository indexes that it has fetched.",
            env="PULUMI_K8S_HELM_REPOSITORY_CACHE",
        ),
        Property(
            "repositoryConfigPath",
            STRING,
            "The file that maps Helm's repository names to URLs.",
            env="PULUMI_K8S_HELM_REPOSITORY_CONFIG_PATH",
        ),
    ),
    "How the provider runs Helm for `helm.v3.Release`.",
)

_CLIENT_SETTINGS = ObjectType(
    Token(INDEX, "KubeClientSettings"),
    by_name(
        Property("burst", INTEGER, "How many requests may go at once, above `qps`.", env="PULUMI_K8S_CLIENT_BURST"),
        Property("qps", NUMBER, "The sustained limit on requests per second.", env="PULUMI_K8S_CLIENT_QPS"),
        Property("timeout", INTEGER, "Seconds after which a request is given up.", env="PULUMI_K8S_CLIENT_TIMEOUT"),
    ),
    "Limits on the provider's requests to the API server.",
)


def _switch(name: str, variable: str, description: str) -> Property:
    return Property(name, BOOLEAN, description, env=f"PULUMI_K8S_{variable}")


_INPUTS = by_name(
    Property("alwaysRender", BOOLEAN, "With `renderYamlToDirectory`: write every file on each run, changed or not."),
    Property("cluster", STRING, "The kubeconfig's cluster to use, in place of the context's."),
    Property(
        "clusterIdentifier",
        STRING,
        "Your own name for the cluster. While it stays the same, no other setting replaces the provider and its "
        "resources; when it changes, they are replaced.",
    ),
    Property("context", STRING, "The kubeconfig's context to use, in place of its current one."),
    _switch(
        "deleteUnreachable",
        "DELETE_UNREACHABLE",
        "When the cluster cannot be reached, drop its resources from the state. The objects are not deleted.",
    ),
    _switch(
        "enableConfigMapMutable",
        "ENABLE_CONFIGMAP_MUTABLE",
        "Update a ConfigMap in place when its data changes. By default it is replaced.",
    ),
    _switch(
        "enablePatchForce",
        "ENABLE_PATCH_FORCE",
        "Win every server-side apply conflict, as the annotation `pulumi.com/patchForce` does for one object.",
    ),
    _switch(
        "enableSecretMutable",
        "ENABLE_SECRET_MUTABLE",
        "Update a Secret in place when its data changes. By default it is replaced.",
    ),
    _switch(
        "enableServerSideApply",
        "ENABLE_SERVER_SIDE_APPLY",
        "Use server-side apply, which Patch resources need. On by default.",
    ),
    Property("helmReleaseSettings", Ref(_HELM_SETTINGS.token), _HELM_SETTINGS.description),
    Property("kubeClientSettings", Ref(_CLIENT_SETTINGS.token), _CLIENT_SETTINGS.description),
    Property("kubeconfig", STRING, "A kubeconfig: its path, or its text.", env="KUBECONFIG"),
    Property("namespace", STRING, "The namespace of objects that name none. It wins over the context's."),
    Property(
        "renderYamlToDirectory",
        STRING,
        "Write manifests into this folder and contact no cluster. Secrets are written in clear text.",
    ),
    _switch(
        "skipUpdateUnreachable",
        "SKIP_UPDATE_UNREACHABLE",
        "When the cluster cannot be reached, leave its resources as they are and carry on.",
    ),
    _switch(
        "suppressDeprecationWarnings", "SUPPRESS_DEPRECATION_WARNINGS", "Do not warn about deprecated API versions."
    ),
    _switch(
        "suppressHelmHookWarnings",
        "SUPPRESS_HELM_HOOK_WARNINGS",
        "Do not warn about Helm hooks, which Chart resources do not run.",
    ),
    _switch(
        "upsertExistingObjects",
        "UPSERT_EXISTING_OBJECTS",
        "Take over an object that already exists, where creating it would fail. Deleting the resource deletes it.",
    ),
)

TYPES = (_HELM_SETTINGS, _CLIENT_SETTINGS)
RESOURCES = (
    Resource(
        PROVIDER,
        Role.PROVIDER,
        _INPUTS,
        (),
        "A connection to one cluster. A resource that is given no provider uses a default one, which reads the "
        "stack's `kubernetes:` configuration.",
    ),
)
