"""Helm's Release, and the options that it shares with the Chart component."""

from __future__ import annotations

from ..model import ListOf, MapOf, ObjectType, Property, Ref, Resource, Role, Shape, Token
from .written import BOOLEAN, FILE, FREE_MAP, INTEGER, STRING, by_name

_MODULE = "helm.sh/v3"

CHART_OPTIONS = (
    Property(
        "chart",
        STRING,
        "The chart: a name in `repositoryOpts.repo`, `repository/name`, a local path, a URL or an `oci://` reference.",
        required=True,
    ),
    Property("dependencyUpdate", BOOLEAN, "Fetch the chart's dependencies first, as `helm dependency update` does."),
    Property("devel", BOOLEAN, "Consider pre-release versions too. It has no effect when `version` is given."),
    Property("skipCrds", BOOLEAN, "Leave out the chart's `crds` folder."),
    Property("valueYamlFiles", ListOf(FILE), "YAML files of values. Later files win, and `values` wins over all."),
    Property("values", FREE_MAP, "Values for the chart's templates. The keys are sent as written."),
    Property("verify", BOOLEAN, "Check the chart's signature against `keyring`, and fail if it is bad."),
    Property("version", STRING, "The chart's version, or a range of versions. By default, the newest."),
)


def repository_options(module: str, file: Shape) -> ObjectType:
    """`file` is how this module's resource takes a file."""
    return ObjectType(
        Token(module, "RepositoryOpts"),
        by_name(
            Property("caFile", file, "The certificates of the authorities to trust for the repository."),
            Property("certFile", file, "The client certificate to show to the repository."),
            Property("keyFile", file, "The private key of `certFile`.", secret=True),
            Property("password", STRING, "The password of `username`.", secret=True),
            Property("repo", STRING, "The repository's URL."),
            Property("username", STRING, "The user to log in as, by HTTP basic authentication."),
        ),
        "The repository that holds a chart, and how to log in to it.",
    )


_REPOSITORY = repository_options(_MODULE, STRING)

_STATUS = ObjectType(
    Token(_MODULE, "ReleaseStatus"),
    by_name(
        Property("appVersion", STRING, "The `appVersion` in the chart's Chart.yaml."),
        Property("chart", STRING, "The chart's name."),
        Property("name", STRING, "The release's name."),
        Property("namespace", STRING, "The release's namespace."),
        Property("revision", INTEGER, "The release's revision: 1 at first, and one more with each upgrade."),
        Property("status", STRING, "Helm's word for the release's state, such as `deployed`.", required=True),
        Property("version", STRING, "The chart's version."),
    ),
    "What Helm has recorded about a release.",
)

_OPTIONS = (
    *CHART_OPTIONS,
    Property("allowNullValues", BOOLEAN, "Pass nulls in the values on to Helm, where they remove a default."),
    Property("atomic", BOOLEAN, "Undo an install or upgrade that fails. This waits, whatever `skipAwait` says."),
    Property("cleanupOnFail", BOOLEAN, "When an upgrade fails, delete the objects that it added."),
    Property("createNamespace", BOOLEAN, "Create `namespace` if it is missing."),
    Property("description", STRING, "A note to keep in the release's history."),
    Property("disableCRDHooks", BOOLEAN, "Do not run CRD hooks. Other hooks still run."),
    Property("disableOpenapiValidation", BOOLEAN, "Do not check the rendered objects against the cluster's schema."),
    Property("disableWebhooks", BOOLEAN, "Run none of the chart's hooks, as with `helm --no-hooks`."),
    Property("forceUpdate", BOOLEAN, "Replace objects where Helm would patch them, as with `helm --force`."),
    Property("keyring", STRING, "The path of the public keys for `verify`."),
    Property("lint", BOOLEAN, "Run `helm lint` on the chart first."),
    Property("manifest", FREE_MAP, "Reserved for the rendered objects."),
    Property("maxHistory", INTEGER, "How many revisions Helm keeps. 0 keeps them all."),
    Property("name", STRING, "The release's name. By default, the resource's name with a random suffix."),
    Property("namespace", STRING, "The release's namespace."),
    Property("postrender", STRING, "A command that rewrites the rendered manifests before they are applied."),
    Property("recreatePods", BOOLEAN, "Restart the release's Pods on an upgrade or a rollback."),
    Property("renderSubchartNotes", BOOLEAN, "Render the NOTES.txt of subcharts too."),
    Property("replace", BOOLEAN, "Take the name of a deleted release that is still in Helm's history."),
    Property("repositoryOpts", Ref(_REPOSITORY.token), _REPOSITORY.description),
    Property("resetValues", BOOLEAN, "On an upgrade, start from the chart's own values."),
    Property("resourceNames", MapOf(ListOf(STRING)), "The names of the release's objects, by their kind and version."),
    Property("reuseValues", BOOLEAN, "On an upgrade, start from the last revision's values. `resetValues` wins."),
    Property("skipAwait", BOOLEAN, "Do not wait for the objects to become ready."),
    Property("takeOwnership", BOOLEAN, "Adopt existing objects that do not belong to this release."),
    Property("timeout", INTEGER, "Seconds to allow each Kubernetes operation, such as a hook's Job."),
    Property("waitForJobs", BOOLEAN, "Also wait for the release's Jobs to finish, unless `skipAwait` is set."),
)

TYPES = (_REPOSITORY, _STATUS)
RESOURCES = (
    Resource(
        Token(_MODULE, "Release"),
        Role.CUSTOM,
        by_name(*_OPTIONS, Property("compat", STRING, "For the provider's own use.", const="true")),
        by_name(*_OPTIONS, Property("status", Ref(_STATUS.token), _STATUS.description, required=True)),
        "A chart that Helm itself installs and upgrades: its hooks run, and `helm list` shows it. Pulumi sees one "
        "resource, not the chart's objects; for those, use `helm.v4.Chart`.",
    ),
)
