import pulumi

pulumi.CustomResource(
    "kubernetes:monitoring.coreos.com/v1:Prometheus",
    "p",
    {
        "apiVersion": "monitoring.coreos.com/v1",
        "kind": "Prometheus",
        "metadata": {"name": "p"},
        "spec": {"replicas": 2},
    },
)
