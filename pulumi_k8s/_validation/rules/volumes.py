"""Volumes, claims and storage classes."""

from __future__ import annotations

from ..findings import Finding
from .kit import Object, at, at_most_one, between, exactly_one, inside, is_set, known, needs, only, rules
from .syntax import ABSOLUTE_PATH, AMOUNT, DNS_LABEL, QUALIFIED_NAME, RELATIVE_PATH, SUBDOMAIN, amount, text

_MODE = between(0, 0o777, "File modes are octal: write 0o644 in Python, and 0644 in YAML.")
_NO_WAY_UP = text("a path without '..'", lambda path: ".." not in path.split("/"), "")
_SHARED_SOURCES = (
    *("awsElasticBlockStore", "azureDisk", "azureFile", "cephfs", "cinder", "csi", "fc", "flexVolume", "flocker"),
    *("gcePersistentDisk", "glusterfs", "hostPath", "iscsi", "nfs", "photonPersistentDisk", "portworxVolume"),
    *("quobyte", "rbd", "scaleIO", "storageos", "vsphereVolume"),
)
_POD_SOURCES = (
    *("configMap", "downwardAPI", "emptyDir", "ephemeral", "gitRepo", "image", "persistentVolumeClaim", "projected"),
    "secret",
)


def _above_zero(size: object) -> list[Finding] | None:
    thousandths = amount(size)
    return [Finding((), "must be above zero", size)] if thousandths is not None and thousandths <= 0 else None


def _local_needs_node(volume: Object) -> list[Finding]:
    return list(needs("nodeAffinity")(volume) or ()) if is_set(volume.get("local")) else []


RULES = {
    "Volume": rules(at_most_one(*_POD_SOURCES, *_SHARED_SOURCES), name=DNS_LABEL),
    "ConfigMapVolumeSource": rules(needs("name"), defaultMode=_MODE),
    "SecretVolumeSource": rules(needs("secretName"), defaultMode=_MODE),
    "DownwardAPIVolumeSource": rules(defaultMode=_MODE),
    "DownwardAPIVolumeFile": rules(exactly_one("fieldRef", "resourceFieldRef"), path=RELATIVE_PATH, mode=_MODE),
    "ProjectedVolumeSource": rules(defaultMode=_MODE),
    "ConfigMapProjection": rules(needs("name")),
    "SecretProjection": rules(needs("name")),
    "ServiceAccountTokenProjection": rules(expirationSeconds=between(600, 2**32), path=RELATIVE_PATH),
    "KeyToPath": rules(path=RELATIVE_PATH, mode=_MODE),
    "EmptyDirVolumeSource": rules(sizeLimit=AMOUNT),
    "EphemeralVolumeSource": rules(needs("volumeClaimTemplate")),
    "HostPathVolumeSource": rules(path=_NO_WAY_UP),
    "NFSVolumeSource": rules(path=ABSOLUTE_PATH),
    "PersistentVolumeClaimSpec": rules(
        needs("accessModes", "resources.requests.storage"),
        at("resources.requests.storage", _above_zero),
        storageClassName=SUBDOMAIN,
    ),
    "PersistentVolume": rules(
        inside("spec", exactly_one("local", *_SHARED_SOURCES)),
        inside("spec", needs("accessModes", "capacity.storage")),
        inside("spec", _local_needs_node),
        at("spec.capacity.storage", _above_zero),
        at("spec.storageClassName", SUBDOMAIN),
    ),
    "StorageClass": rules(
        provisioner=lambda name: QUALIFIED_NAME(name.lower()) if isinstance(name, str) else None,
        reclaimPolicy=only("Delete", "Retain"),
    ),
    "CSIDriverSpec": rules(
        fsGroupPolicy=known("File", "None", "ReadWriteOnceWithFSType"),
        volumeLifecycleModes=known("Ephemeral", "Persistent"),
    ),
}
