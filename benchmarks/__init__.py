"""Measures pulumi_k8s beside the official SDK. docs/performance.md has the method and the results."""
