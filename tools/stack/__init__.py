"""Runs a Pulumi project with the real engine and provider, in scratch folders."""

from tools.stack.result import PulumiError, Result, Step
from tools.stack.stack import Stack

__all__ = ["PulumiError", "Result", "Stack", "Step"]
