"""The error that a mistake in a program raises."""

import pulumi


class ValidationError(pulumi.RunError, TypeError):
    """A resource that Kubernetes would refuse, or would silently change. The message lists all that is wrong with it.

    As a RunError, Pulumi prints it with no traceback. It is also a TypeError, which is what pulumi_kubernetes raises
    for a missing or unknown argument.
    """

    __module__ = "pulumi_k8s"
