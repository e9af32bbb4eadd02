name: patches
description: Server-side apply on objects that someone else owns
runtime:
  name: python
  options:
    virtualenv: venv
