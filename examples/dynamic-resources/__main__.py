"""A class of GPUs, a claim that Pods share, and a template that gives each Pod a claim of its own.

Devices are allocated only once a driver publishes them and a Pod uses a claim.
"""

import pulumi

import pulumi_k8s as k8s

driver = pulumi.Config().get("driver", "gpu.example.com")
namespace = k8s.core.v1.Namespace("training")

gpus = k8s.resource.v1.DeviceClass(
    "gpu",
    spec={"selectors": [{"cel": {"expression": f'device.driver == "{driver}"'}}]},
)


def gpu_claim(count: int) -> k8s.resource.v1.ResourceClaimSpecArgs:
    request = k8s.resource.v1.DeviceRequestArgs(
        name="gpu",
        exactly={"device_class_name": gpus.metadata.name, "allocation_mode": "ExactCount", "count": count},
    )
    return k8s.resource.v1.ResourceClaimSpecArgs(devices={"requests": [request]})


shared = k8s.resource.v1.ResourceClaim(
    "shared-gpus",
    metadata={"namespace": namespace.metadata.name},
    spec=gpu_claim(2),
)
template = k8s.resource.v1.ResourceClaimTemplate(
    "one-gpu",
    metadata={"namespace": namespace.metadata.name},
    spec={"spec": gpu_claim(1)},
)

# A Pod names these in spec.resource_claims, as resource_claim_name and resource_claim_template_name.
pulumi.export("namespace", namespace.metadata.name)
pulumi.export("claim", shared.metadata.name)
pulumi.export("template", template.metadata.name)
