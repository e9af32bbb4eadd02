import pulumi_k8s as k8s

labels = {"app": "web"}
settings = k8s.core.v1.ConfigMap("settings", metadata={"name": "settings"}, data={"colour": "red"})
k8s.apps.v1.Deployment(
    "web",
    spec={
        "selector": {"match_labels": labels},
        "template": {
            "metadata": {"labels": labels},
            "spec": {
                "containers": [
                    {
                        "name": "web",
                        "image": "nginx",
                        "env_from": [{"config_map_ref": {"name": settings.metadata.name}}],
                    }
                ]
            },
        },
    },
)
k8s.core.v1.Service("web", spec={"selector": labels, "ports": [{"port": 80}]})
