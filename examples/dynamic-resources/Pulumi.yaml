name: dynamic-resources
description: Dynamic resource allocation, for Kubernetes 1.34 and later
runtime:
  name: python
  options:
    virtualenv: venv
