"""Installs a CRD, creates one of its objects, and patches it. `crds/` is generated from crd.yaml.

To move the object to the next API version, import `v1` in place of `v1beta1`. It is updated, and keeps its uid.
"""

import pulumi
from crds.archive import v1beta1 as archive

import pulumi_k8s as k8s

namespace = pulumi.Config().get("namespace", "default")

definition = k8s.yaml.v2.ConfigFile("definition", file="crd.yaml")

backup = archive.Backup(
    "database",
    metadata={
        "name": "database",
        "namespace": namespace,
        # A foreground deletion waits for the garbage collector, which takes up to 30 s to learn of a new kind.
        "annotations": {"pulumi.com/deletionPropagationPolicy": "background"},
    },
    spec=archive.BackupSpecArgs(
        schedule="Daily",
        bucket_url="s3://backups/database",
        selector=k8s.meta.v1.LabelSelectorArgs(match_labels={"app": "database"}),
    ),
    opts=pulumi.ResourceOptions(depends_on=[definition]),
)

# A Patch owns only the fields that it sets, so this could as well be in another team's stack.
archive.BackupPatch(
    "retention",
    metadata={"name": "database", "namespace": namespace},
    spec={"keep_last": 14},
    opts=pulumi.ResourceOptions(depends_on=[backup]),
)

pulumi.export("uid", backup.metadata.uid)
pulumi.export("bucket", backup.spec.bucket_url)
