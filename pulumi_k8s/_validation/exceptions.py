"""Where the built-in schema, or our rules, demand more than the API server does.

`tests/validation/test_against_server.py` tries every required field and enum on a real server, and holds these
tables to its answers. It enforces every enum. An entry `Type.field` covers each group and version that has the type.
"""

from __future__ import annotations

from itertools import pairwise

from .._tables import SDK, Field, ObjectType
from .findings import Path
from .releases import why_absent

MAY_BE_ABSENT = frozenset(
    (
        *("ConfigMapNodeConfigSource.kubeletConfigKey", "ConfigMapNodeConfigSource.name"),
        *("ConfigMapNodeConfigSource.namespace", "Counter.value", "CSIDriver.spec", "CSINode.spec"),
        *("CSINodeSpec.drivers", "CustomResourceDefinitionVersion.served", "CustomResourceDefinitionVersion.storage"),
        *("DeviceCapacity.value", "Event.involvedObject", "Event.metadata", "ForZone.name", "HTTPHeader.value"),
        *("ISCSIPersistentVolumeSource.lun", "ISCSIVolumeSource.lun", "LimitRangeSpec.limits"),
        *("PodFailurePolicy.rules", "PreferredSchedulingTerm.preference", "ResourcePool.generation"),
        *("ScaleIOPersistentVolumeSource.secretRef", "ScaleIOVolumeSource.secretRef", "SleepAction.seconds"),
        *("Sysctl.value", "TokenRequest.audience", "TypedLocalObjectReference.kind"),
    )
)
"""The server gives these a default, or is content with Go's zero value."""

MAY_BE_ABSENT_IN_OTHER_VERSIONS = frozenset(
    (
        # Required in an old version, and optional in the one that the tests' server has.
        *("ControllerRevision.revision", "DeviceClass.spec", "EndpointSlice.endpoints", "PriorityClass.value"),
        *("NetworkPolicySpec.podSelector", "ResourceClaim.spec", "ResourceClaimTemplate.spec", "RoleRef.apiGroup"),
        *("ResourceClaimTemplateSpec.spec", "StatefulSetSpec.serviceName"),
        # That server lacks these. Their zero value has a meaning, so they get the benefit of the doubt.
        *("HostPortRange.max", "HostPortRange.min", "IDRange.max", "IDRange.min", "GroupResource.group"),
        *("NamedResourcesIntSlice.ints", "NamedResourcesResources.instances", "NamedResourcesStringSlice.strings"),
        *("PodScheduling.spec", "PodSchedulingContext.spec", "EvictionResponder.priority", "ShardInfo.selector"),
        "RuntimeClassStrategyOptions.allowedRuntimeClassNames",
    )
)

_STORED_UNJUDGED = frozenset(
    (
        *(("jobTemplate", "metadata"), ("volumeClaimTemplates", "metadata")),
        *(("metric", "selector"), ("external", "metricSelector"), ("object", "selector"), ("pods", "selector")),
    )
)


def is_demanded(type_: ObjectType, field: Field, kube_version: str | None, *, is_empty: bool = False) -> bool:
    """Whether the server refuses an object in which this required field is absent, or is "" or []."""
    if type_.table.package != SDK:
        return not is_empty
    if field.lifespan and (kube_version is None or why_absent(field.lifespan, kube_version)):
        return False  # a cluster that lacks the field cannot demand it
    place = f"{type_.name}.{field.wire}"
    return place not in MAY_BE_ABSENT and place not in MAY_BE_ABSENT_IN_OTHER_VERSIONS


def is_stored_unjudged(path: Path) -> bool:
    """Whether the server takes any labels or selector here. A fault then shows only when a controller uses them."""
    return not _STORED_UNJUDGED.isdisjoint(pairwise(step for step in path if isinstance(step, str)))
