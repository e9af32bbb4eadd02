import os

import pulumi

for index in range(int(os.environ["COUNT"])):
    name = f"service-{index}"
    labels = {"app.kubernetes.io/name": name, "app.kubernetes.io/part-of": "shop"}
    pulumi.CustomResource(
        "kubernetes:apps/v1:Deployment",
        name,
        {
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"name": name, "namespace": "default", "labels": labels},
            "spec": {
                "replicas": 3,
                "selector": {"matchLabels": labels},
                "template": {
                    "metadata": {"labels": labels, "annotations": {"prometheus.io/scrape": "true"}},
                    "spec": {
                        "serviceAccountName": name,
                        "securityContext": {"runAsNonRoot": True, "fsGroup": 1000},
                        "containers": [
                            {
                                "name": "app",
                                "image": f"shop/{name}:1.4.2",
                                "args": ["--port=8080", "--config=/etc/app/config.yaml"],
                                "ports": [{"name": "http", "containerPort": 8080}],
                                "env": [
                                    {"name": "LOG_LEVEL", "value": "info"},
                                    {"name": "POD", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
                                    {"name": "TOKEN", "valueFrom": {"secretKeyRef": {"name": name, "key": "token"}}},
                                ],
                                "resources": {
                                    "requests": {"cpu": "100m", "memory": "128Mi"},
                                    "limits": {"memory": "1Gi"},
                                },
                                "readinessProbe": {"httpGet": {"path": "/ready", "port": "http"}, "periodSeconds": 5},
                                "livenessProbe": {"httpGet": {"path": "/live", "port": "http"}, "periodSeconds": 20},
                                "volumeMounts": [{"name": "config", "mountPath": "/etc/app", "readOnly": True}],
                            }
                        ],
                        "volumes": [{"name": "config", "configMap": {"name": name}}],
                    },
                },
            },
        },
    )
