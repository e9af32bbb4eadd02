"""The one error that the tools show without a traceback."""


class ToolError(Exception):
    """A component could not be installed, started or used."""
