"""Habits of programs written for pulumi_kubernetes. Checked against both SDKs."""

from collections.abc import Mapping, Sequence
from typing import Any

import pulumi

import pulumi_k8s as k8s
from pulumi_k8s.core.v1 import ContainerArgs, EnvVarArgs, Service, ServicePortArgs, ServiceSpecArgs, ServiceSpecType
from pulumi_k8s.meta.v1 import LabelSelectorArgs, ObjectMetaArgs, ObjectMetaArgsDict

config = pulumi.Config()
provider = k8s.Provider("p", kubeconfig=config.require_secret("kubeconfig"), kube_client_settings={"qps": 5})


class App(pulumi.ComponentResource):
    service: Service

    def __init__(
        self,
        name: str,
        image: pulumi.Input[str],
        labels: pulumi.Input[Mapping[str, pulumi.Input[str]]],
        env: pulumi.Input[Sequence[pulumi.Input[EnvVarArgs]]] | None = None,
        resources: pulumi.Input[k8s.core.v1.ResourceRequirementsArgs] | None = None,
        replicas: int | None = None,
    ) -> None:
        super().__init__("example:App", name)
        opts = pulumi.ResourceOptions(parent=self, provider=provider)
        container = ContainerArgs(name=name, image=image, env=env, resources=resources, command=("a", image))
        container.args = ["--verbose"]
        deployment = k8s.apps.v1.Deployment(
            name,
            spec=k8s.apps.v1.DeploymentSpecArgs(
                replicas=replicas,
                selector=LabelSelectorArgs(match_labels=labels),
                template=k8s.core.v1.PodTemplateSpecArgs(
                    metadata=ObjectMetaArgs(labels=labels), spec=k8s.core.v1.PodSpecArgs(containers=[container])
                ),
            ),
            opts=opts,
        )
        self.service = Service(
            name,
            metadata=deployment.metadata.apply(lambda metadata: ObjectMetaArgs(namespace=metadata.namespace)),
            spec=ServiceSpecArgs(
                type=ServiceSpecType.LOAD_BALANCER,
                selector=deployment.spec.apply(lambda spec: spec.selector.match_labels),
                ports=[ServicePortArgs(port=port, target_port="http") for port in (80, 443)],
            ),
            opts=opts,
        )


def address(status: k8s.core.v1.outputs.ServiceStatus | None) -> str | None:
    if status is None or status.load_balancer is None or not status.load_balancer.ingress:
        return None
    return status.load_balancer.ingress[0].ip


def name_of(container: ContainerArgs) -> pulumi.Input[str]:
    return container.name


def add_sidecar(pod: k8s.core.v1.PodSpecArgs, sidecar: ContainerArgs) -> None:
    pod.containers = pulumi.Output.from_input(pod.containers).apply(lambda containers: [*containers, sidecar])


def condition_types(status: k8s.apps.v1.outputs.DeploymentStatus) -> list[str]:
    return [condition.type for condition in status.conditions or []]  # only older releases require `type`


def requests(claim: k8s.resource.v1.outputs.ResourceClaimTemplateSpec) -> object:
    return claim.spec.devices


def untyped() -> Any:
    return {}


app = App("web", "nginx", {"app": "web"}, env=[EnvVarArgs(name="A", value=config.get("a"))])
pulumi.export("address", app.service.status.apply(address))
pulumi.export("name", app.service.metadata["name"])

metadata: ObjectMetaArgsDict = {"name": "settings"}
metadata["labels"] = {"a": "b"}
k8s.core.v1.ConfigMap("c", metadata=metadata, data=pulumi.Output.all(a=app.service.id))
k8s.core.v1.Secret("s", metadata=untyped(), string_data={"a": config.require_secret("a")})
k8s.core.v1.ConfigMapPatch("p", metadata=k8s.meta.v1.ObjectMetaPatchArgs(name="c"), data={"a": "b"})
k8s.helm.v3.Release(
    "r",
    k8s.helm.v3.ReleaseArgs(chart="c", values={"a": {"b": 1}}, value_yaml_files=[pulumi.FileAsset("values.yaml")]),
)
k8s.helm.v4.Chart("c", chart="c", repository_opts=k8s.helm.v4.RepositoryOptsArgs(repo="r"))
k8s.helm.v3.Chart("c", k8s.helm.v3.ChartOpts(chart="c", fetch_opts=k8s.helm.v3.FetchOpts(repo="r")))
k8s.yaml.ConfigFile("f", file="a.yaml").get_resource("v1/Service", "web")
k8s.yaml.v2.ConfigGroup("g", files=["*.yaml"], objs=[{"kind": "A"}])
k8s.kustomize.Directory("k", directory=".")
k8s.apiextensions.CustomResource("w", api_version="a.io/v1", kind="W", metadata=ObjectMetaArgs(name="w"), spec={"a": 1})

local = k8s.helm.v3.LocalChartOpts(path="chart", values={"a": 1})
k8s.helm.v3.Chart("again", k8s.helm.v3.LocalChartOpts(local.path, values={**(local.values or {}), "b": 2}))
