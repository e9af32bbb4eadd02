from pathlib import Path

import pulumi_k8s as k8s
from pulumi_k8s import testing


def test_the_claims_ask_for_the_drivers_devices():
    result = testing.render(Path(__file__).parent, config={"driver": "tpu.example.com"})
    gpus = result.get(k8s.resource.v1.DeviceClass, "gpu")
    assert gpus.spec.selectors[0].cel.expression == 'device.driver == "tpu.example.com"'
    shared = result.get(k8s.resource.v1.ResourceClaim, "shared-gpus", "training").spec
    per_pod = result.get(k8s.resource.v1.ResourceClaimTemplate, "one-gpu", "training").spec.spec
    requests = [claim.devices.requests[0].exactly for claim in (shared, per_pod)]
    assert [(request.device_class_name, request.count) for request in requests] == [("gpu", 2), ("gpu", 1)]
