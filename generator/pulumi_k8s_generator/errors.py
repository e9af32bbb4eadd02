"""The one error type that the generator shows to its user."""


class GeneratorError(Exception):
    """Bad input, or output that cannot be written. The message names the place and the cause."""
