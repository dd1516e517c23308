"""The heavy libraries that only some users need."""

from importlib import import_module
from typing import Any

from pliant._errors import MissingPackageError


def need(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        install = f'in pliant\'s checkout, run: python -m pip install ".[{extra}]"'
        raise MissingPackageError(f"{purpose} needs {error.name or module}; {install}") from None
