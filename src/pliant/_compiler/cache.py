"""Where compiled code is kept between runs."""

import os
import tempfile
from pathlib import Path

import platformdirs

from pliant._errors import PliantError


def cache_folder(name: str) -> Path:
    """A folder of the user's cache. It exists, and can be written to."""
    home = os.environ.get("PLIANT_CACHE_DIR") or platformdirs.user_cache_dir("pliant", False)
    folder = Path(home, name).absolute()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise PliantError(
            f"cannot keep compiled code in {home} ({error.strerror}); set PLIANT_CACHE_DIR"
        ) from None
    return folder
