import os

import pulumi_k8s as k8s

core, meta = k8s.core.v1, k8s.meta.v1

for index in range(int(os.environ["COUNT"])):
    name = f"service-{index}"
    labels = {"app.kubernetes.io/name": name, "app.kubernetes.io/part-of": "shop"}
    pod_name = core.EnvVarSourceArgs(field_ref=core.ObjectFieldSelectorArgs(field_path="metadata.name"))
    token = core.EnvVarSourceArgs(secret_key_ref=core.SecretKeySelectorArgs(name=name, key="token"))
    container = core.ContainerArgs(
        name="app",
        image=f"shop/{name}:1.4.2",
        args=["--port=8080", "--config=/etc/app/config.yaml"],
        ports=[core.ContainerPortArgs(name="http", container_port=8080)],
        env=[
            core.EnvVarArgs(name="LOG_LEVEL", value="info"),
            core.EnvVarArgs(name="POD", value_from=pod_name),
            core.EnvVarArgs(name="TOKEN", value_from=token),
        ],
        resources=core.ResourceRequirementsArgs(requests={"cpu": "100m", "memory": "128Mi"}, limits={"memory": "1Gi"}),
        readiness_probe=core.ProbeArgs(http_get=core.HTTPGetActionArgs(path="/ready", port="http"), period_seconds=5),
        liveness_probe=core.ProbeArgs(http_get=core.HTTPGetActionArgs(path="/live", port="http"), period_seconds=20),
        volume_mounts=[core.VolumeMountArgs(name="config", mount_path="/etc/app", read_only=True)],
    )
    k8s.apps.v1.Deployment(
        name,
        metadata=meta.ObjectMetaArgs(name=name, namespace="default", labels=labels),
        spec=k8s.apps.v1.DeploymentSpecArgs(
            replicas=3,
            selector=meta.LabelSelectorArgs(match_labels=labels),
            template=core.PodTemplateSpecArgs(
                metadata=meta.ObjectMetaArgs(labels=labels, annotations={"prometheus.io/scrape": "true"}),
                spec=core.PodSpecArgs(
                    service_account_name=name,
                    security_context=core.PodSecurityContextArgs(run_as_non_root=True, fs_group=1000),
                    containers=[container],
                    volumes=[core.VolumeArgs(name="config", config_map=core.ConfigMapVolumeSourceArgs(name=name))],
                ),
            ),
        ),
    )
