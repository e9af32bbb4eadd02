name: custom-resources
description: Installs a CRD, and manages one of its objects with typed classes
runtime:
  name: python
  options:
    virtualenv: venv
