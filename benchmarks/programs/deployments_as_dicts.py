import os

import pulumi_k8s as k8s

for index in range(int(os.environ["COUNT"])):
    name = f"service-{index}"
    labels = {"app.kubernetes.io/name": name, "app.kubernetes.io/part-of": "shop"}
    k8s.apps.v1.Deployment(
        name,
        metadata={"name": name, "namespace": "default", "labels": labels},
        spec={
            "replicas": 3,
            "selector": {"match_labels": labels},
            "template": {
                "metadata": {"labels": labels, "annotations": {"prometheus.io/scrape": "true"}},
                "spec": {
                    "service_account_name": name,
                    "security_context": {"run_as_non_root": True, "fs_group": 1000},
                    "containers": [
                        {
                            "name": "app",
                            "image": f"shop/{name}:1.4.2",
                            "args": ["--port=8080", "--config=/etc/app/config.yaml"],
                            "ports": [{"name": "http", "container_port": 8080}],
                            "env": [
                                {"name": "LOG_LEVEL", "value": "info"},
                                {"name": "POD", "value_from": {"field_ref": {"field_path": "metadata.name"}}},
                                {"name": "TOKEN", "value_from": {"secret_key_ref": {"name": name, "key": "token"}}},
                            ],
                            "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}, "limits": {"memory": "1Gi"}},
                            "readiness_probe": {"http_get": {"path": "/ready", "port": "http"}, "period_seconds": 5},
                            "liveness_probe": {"http_get": {"path": "/live", "port": "http"}, "period_seconds": 20},
                            "volume_mounts": [{"name": "config", "mount_path": "/etc/app", "read_only": True}],
                        }
                    ],
                    "volumes": [{"name": "config", "config_map": {"name": name}}],
                },
            },
        },
    )
