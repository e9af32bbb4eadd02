import pulumi

labels = {"app": "web"}
settings = pulumi.CustomResource(
    "kubernetes:core/v1:ConfigMap",
    "settings",
    {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"colour": "red"}},
)
name = vars(settings)["metadata"]["name"]
pod = {"containers": [{"name": "web", "image": "nginx", "envFrom": [{"configMapRef": {"name": name}}]}]}
spec = {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
pulumi.CustomResource(
    "kubernetes:apps/v1:Deployment", "web", {"apiVersion": "apps/v1", "kind": "Deployment", "spec": spec}
)
pulumi.CustomResource(
    "kubernetes:core/v1:Service",
    "web",
    {"apiVersion": "v1", "kind": "Service", "spec": {"selector": labels, "ports": [{"port": 80}]}},
)
