"""The `pliant` command."""

import io
import sys
import warnings

from pliant._cli.warning_lines import show_warnings_plainly
from pliant._errors import PliantError


def main(arguments: list[str] | None = None) -> None:
    """A user's mistake ends in one message on standard error, and no traceback."""
    from pliant._cli.commands import app

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a scene's title may not fit the console's code
    try:
        with warnings.catch_warnings():
            show_warnings_plainly()
            app(arguments, prog_name="pliant")
    except PliantError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        message = "there is not enough memory for that"
    else:
        return
    print(f"pliant: {message}", file=sys.stderr)
    raise SystemExit(1)
