"""Sets a few fields of objects that the cluster made. Destroying the stack removes those fields, not the objects."""

import pulumi

import pulumi_k8s as k8s

namespace = pulumi.Config().get("namespace", "default")

# Each Patch is a field manager of its own, so two can share an object.
k8s.core.v1.NamespacePatch(
    "ownership",
    metadata={"name": namespace, "labels": {"example.com/team": "platform"}},
)
k8s.core.v1.NamespacePatch(
    "billing",
    metadata={"name": namespace, "annotations": {"example.com/cost-center": "1234"}},
)

# If someone else has set this label, the Patch would fail with a conflict. patchForce takes the field over.
account = k8s.core.v1.ServiceAccountPatch(
    "default-account",
    metadata={
        "name": "default",
        "namespace": namespace,
        "annotations": {"pulumi.com/patchForce": "true"},
        "labels": {"example.com/reviewed": "true"},
    },
)

pulumi.export("account", account.metadata.apply(lambda metadata: metadata and metadata.name))
