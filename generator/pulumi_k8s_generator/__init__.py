"""The generator behind pulumi_k8s. Its Python API is internal: use the commands."""
