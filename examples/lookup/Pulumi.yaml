name: lookup
description: Uses a shared cache if the cluster has one, and otherwise runs its own
runtime:
  name: python
  options:
    virtualenv: venv
