"""How a command fails without a traceback."""


class CommandError(Exception):
    """Bad input: the message is printed, and the exit status is 1."""


class UsageError(CommandError):
    """A wrong use of the command line: the exit status is 2."""
