"""Development tools: the real components that the tests and `make deploy` run against."""
