"""The client, look-ups and unit tests, as their documentation uses them. Both checkers must accept this."""

import pulumi
from typing_extensions import assert_type

import pulumi_k8s as k8s
from pulumi_k8s import lookup, testing
from pulumi_k8s.client import Client
from pulumi_k8s.core.v1 import outputs

with Client() as client:
    for pod in client.list(k8s.core.v1.Pod, label_selector="app=web"):
        assert_type(pod, outputs.Pod)
        print(pod.metadata.name, pod.spec.containers[0].image, pod.status.phase)
    for event in client.watch(k8s.apps.v1.Deployment):
        if event.object.status is not None:
            print(event.type, event.object.status.ready_replicas)

name = k8s.core.v1.Secret("s").metadata.apply(lambda metadata: metadata.name)
assert_type(lookup.find(k8s.core.v1.Secret, name), pulumi.Output[outputs.Secret | None])
assert_type(lookup.find_all(k8s.core.v1.Node), pulumi.Output[list[outputs.Node]])

service = testing.render(".").get(k8s.core.v1.Service, "web")
assert_type(service, outputs.Service)
print(service.metadata.labels, service.spec.ports)
