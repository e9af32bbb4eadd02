"""The `pulumi-k8s` command. One module a command, each with `configure(parser)`, `run(options)` and an `EXAMPLE`."""
