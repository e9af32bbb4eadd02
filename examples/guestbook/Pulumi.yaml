name: guestbook
description: A web front end with a Redis leader and followers
runtime:
  name: python
  options:
    virtualenv: venv
