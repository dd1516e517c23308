"""The message that the user is shown."""

from collections.abc import Iterator
from contextlib import contextmanager

from pliant import PliantError

SECONDS = 4.0
READING_SPEED = 25
"""Characters a second, by which a long message stays longer."""


class Notice:
    def __init__(self) -> None:
        self.text, self.is_error, self._left = "", False, 0.0

    def say(self, text: str, *, error: bool = False) -> None:
        self.text, self.is_error = text, error
        self._left = (SECONDS if error else SECONDS / 3) + len(text) / READING_SPEED

    def age(self, seconds: float) -> None:
        self._left -= seconds
        if self._left <= 0:
            self.text = ""

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A mistake in the block is shown, and not raised."""
        try:
            yield
        except PliantError as error:
            self.say(str(error), error=True)
