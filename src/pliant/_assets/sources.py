"""Finds and opens the files that art comes in."""

import base64
import hashlib
import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from pathlib import Path
from typing import Any, BinaryIO

from pliant._base import check
from pliant._errors import BadTypeError, BadValueError, PliantError

PACKAGE = Path(__file__).resolve().parents[1]
_BUILT_IN = re.compile(r"(?:^|/)pliant/((?:_scene/gallery|examples)/art/[^/]+)$")
"""Where the package keeps its pictures. Scenes of format 1 were saved with such paths."""

MOST_DIGESTED = 16 * 2**20
"""Bytes. Nothing is remembered of a larger file, which may be refused from its header."""

_folder = ContextVar("folder", default=Path())
_format_1 = ContextVar("format_1", default=False)


class ReadError(PliantError, OSError):
    """A file cannot be read."""


class MissingFileError(ReadError, FileNotFoundError):
    """There is no such file."""


@contextmanager
def relative_to(folder: Path) -> Iterator[None]:
    """Within the block, paths start from this folder."""
    token = _folder.set(folder)
    try:
        yield
    finally:
        _folder.reset(token)


@contextmanager
def as_format_1(wanted: bool) -> Iterator[None]:
    """Format 1 saved rows that were made from a drawing's paths alone, with no limit on cost."""
    token = _format_1.set(wanted or _format_1.get())
    try:
        yield
    finally:
        _format_1.reset(token)


def is_format_1() -> bool:
    return _format_1.get()


def cost_limit(count: int) -> float:
    """Past which a drawing is read by a shortcut."""
    return inf if is_format_1() else count


def describe(name: str, source: Any) -> str:
    """How a message about it starts."""
    named = isinstance(source, str | os.PathLike) and not os.fsdecode(source).startswith("data:")
    return f"{name} {os.fsdecode(source)!r}" if named else name


def is_built_in(file: Path) -> bool:
    """Whether it is one of pliant's own pictures, in this installation or another."""
    return bool(_BUILT_IN.search(Path(os.path.abspath(file)).as_posix()))


def locate(path: str, folder: Path) -> Path | None:
    """The file, if there is one. A built-in picture is found wherever the package now is."""
    if path.startswith("data:"):
        return None
    files = [folder / os.path.expanduser(each) for each in (path, path.replace("\\", "/"))]
    if built_in := _BUILT_IN.search(path.replace("\\", "/")):
        files.append(PACKAGE / built_in[1])
    return next(filter(os.path.isfile, files), None)


def as_data_address(file: Path) -> str:
    """The whole of a PNG or an SVG file, as a text that `opened` takes for its path."""
    media = "svg+xml" if file.suffix == ".svg" else file.suffix[1:]
    with opened("path", file.absolute()) as stream:
        return f"data:image/{media};base64,{base64.b64encode(stream.read()).decode()}"


@contextmanager
def opened(name: str, path: Any) -> Iterator[BinaryIO]:
    """`path` may also be a `data:` address."""
    if not isinstance(path, str | os.PathLike):
        raise BadTypeError(f"{name} must be a file's name, not {check.show(path)}")
    given = os.fsdecode(path)
    if given.startswith("data:"):
        try:
            data = base64.b64decode(given.partition(",")[2])
        except ValueError:
            raise BadValueError(f"{name} is damaged: its data is not base64") from None
        yield io.BytesIO(data)
        return
    if (file := locate(given, _folder.get())) is None:
        expected = _folder.get() / os.path.expanduser(given.replace("\\", "/"))
        raise _why_missing(f"{name} {given!r}", expected)
    try:
        stream = file.open("rb")
    except OSError as error:
        raise ReadError(f"{name} {given!r} cannot be read: {error.strerror}") from None
    with stream:
        yield stream


def digest_of(name: str, path: Any) -> bytes:
    """Of a file's contents, as the key of whatever is cached about it."""
    with opened(name, path) as file:
        data = file.read(MOST_DIGESTED + 1)
    digest = hashlib.blake2b(data).digest() if len(data) <= MOST_DIGESTED else os.urandom(16)
    return digest + b"format 1" * is_format_1()


def _why_missing(subject: str, file: Path) -> ReadError:
    if os.path.exists(file):
        return ReadError(f"{subject} is {'a folder' if file.is_dir() else 'not an ordinary file'}")
    if "://" in subject:
        return MissingFileError(f"{subject} is an address, and pliant fetches nothing")
    try:
        hint = check.suggestion(file.name, os.listdir(file.parent))
    except (OSError, ValueError):
        hint = ""
    return MissingFileError(f"{subject} is not there: there is no file {str(file)!r}{hint}")
