"""Shows each warning as one plain line."""

import sys
import warnings


def show_warnings_plainly() -> None:
    """Each only once, though a sweep reads its scene again for each variation."""
    shown = set[str]()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if (line := " ".join(str(message).split())) not in shown:
            shown.add(line)
            print(f"pliant: warning: {line}", file=sys.stderr)

    warnings.showwarning = show
