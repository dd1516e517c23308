"""The exceptions that pliant raises."""


class PliantError(Exception):
    """Something was asked of pliant that it cannot do. The world is left as it was."""


class BadValueError(PliantError, ValueError):
    """An argument of the right kind has an impossible value."""


class BadTypeError(PliantError, TypeError):
    """An argument is of the wrong kind."""


class UnknownNameError(PliantError, KeyError):
    """Nothing has that name."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put it in quotes


class BadIndexError(PliantError, IndexError):
    """A sequence has no such item."""


class MissingPackageError(PliantError, ImportError):
    """A package that this needs is not installed."""
