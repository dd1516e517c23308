"""Reads an SVG file into a tree of elements, of a size that is safe to interpret."""

import gzip
import os
import re
import zlib
from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pliant._assets.sources import describe, opened
from pliant._base.decoding import decode
from pliant._errors import BadValueError

EXTENSIONS = (".svg", ".svgz")
MOST_BYTES = 16 * 2**20
MOST_ELEMENTS = 20_000
"""With each clone counted in full."""
MOST_POINTS = 300_000
"""Likewise. Each segment of a path makes one or more."""
_NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_COMMAND = re.compile(r"([lmthvsqca])([^lmthvsqcaz]*)", re.IGNORECASE | re.ASCII)
_NUMBERS_A_SEGMENT = {"h": 1, "v": 1, "l": 2, "m": 2, "t": 2, "s": 4, "q": 4, "c": 6, "a": 7}
DEEPEST = 100
SERIAL = "data-pliant"
"""An attribute that numbers the elements, so that each is known in any copy of the tree."""
LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
_SIDES = ("width", "height")
_HREFS = ("href", "{http://www.w3.org/1999/xlink}href")


def is_drawing(source: Any) -> bool:
    name = os.fsdecode(source).lower() if isinstance(source, str | os.PathLike) else ""
    return name.endswith(EXTENSIONS) or name.startswith("data:image/svg")


def tag_of(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def address_of(element: Element) -> str:
    return next(filter(None, map(element.get, _HREFS)), "")


def read_tree(name: str, path: Any) -> Element:
    subject = describe(name, path)
    with opened(name, path) as file:
        packed = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        try:
            data = (gzip.GzipFile(fileobj=file) if packed else file).read(MOST_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise BadValueError(f"{subject} is damaged or cut short ({error})") from None
    if len(data) > MOST_BYTES:
        raise BadValueError(f"{subject} is too large: the limit is {MOST_BYTES >> 20} MB")
    try:
        root = ElementTree.fromstring(_text(data))
    except (ElementTree.ParseError, ValueError) as error:
        raise BadValueError(f"{subject} is damaged, or is not an SVG drawing: {error}") from None
    if tag_of(root) != "svg":
        raise BadValueError(f"{subject} is not an SVG drawing: it starts with <{tag_of(root)}>")
    by_id = {element.attrib["id"]: element for element in root.iter() if "id" in element.attrib}
    _count(subject, root, by_id, Counter(), 0, shown=True)
    _complete_size(root)
    for serial, element in enumerate(root.iter()):
        element.set(SERIAL, str(serial))
    return root


def _text(data: bytes) -> str:
    """Without its declaration. Latin-1 takes any bytes, and a wrong guess spoils only names."""
    if (text := decode(data, ("cp1252", "latin_1"))) is None:
        raise ValueError("it is not text")
    return re.sub(r"^\s*(<\?xml\s.*?\?>)?", "", text.rstrip("\x1a"), count=1, flags=re.DOTALL)


def _complete_size(root: Element) -> None:
    """A width alone, or a height, sets the scale. The parser would not see that."""
    box = re.split(r"[\s,]+", root.get("viewBox", "").strip())
    sizes = [re.fullmatch(r"\s*([\d.e+]+)\s*([a-z]*)\s*", root.get(key, "")) for key in _SIDES]
    for key, size in zip(_SIDES, sizes, strict=True):
        if not size:
            root.attrib.pop(key, None)
    if len(box) == 4 and (given := sizes[0] or sizes[1]) and not all(sizes):
        known = sizes.index(given)
        with suppress(ValueError, ZeroDivisionError):
            other = float(given[1]) * float(box[3 - known]) / float(box[2 + known])
            root.set(_SIDES[1 - known], f"{other}{given[2]}")


def _target(element: Element, by_id: dict[str, Element]) -> Element | None:
    address = address_of(element)
    return by_id.get(address[1:]) if address.startswith("#") else None


def _count(
    subject: str,
    element: Element,
    by_id: dict[str, Element],
    totals: Counter[str],
    depth: int,
    shown: bool,
) -> None:
    """The parser takes a long time over a large drawing, so the limits are checked before it."""
    tag, style = tag_of(element), element.get("style", "").replace(" ", "")
    shown &= tag != "defs" and element.get("display") != "none" and "display:none" not in style
    totals["elements"] += 1
    totals["shown" if shown else "hidden"] += _segments(element)
    if totals["elements"] > MOST_ELEMENTS:
        raise BadValueError(f"{subject} is too large: the limit is {MOST_ELEMENTS:,} elements")
    if max(totals["shown"], totals["hidden"]) > MOST_POINTS:
        raise BadValueError(f"{subject} is too large: it has over {MOST_POINTS:,} points")
    if depth > DEEPEST:
        raise BadValueError(f"{subject} is nested too deeply, or has a clone of itself")
    cloned = _target(element, by_id) if tag == "use" else None
    for child in element if cloned is None else [cloned, *element]:
        is_template = tag_of(child) == "symbol" and child is not cloned
        _count(subject, child, by_id, totals, depth + 1, shown and not is_template)


def _segments(element: Element) -> int:
    """Of a path or a polygon, up to the limit and no further."""
    count = 0
    for command in _COMMAND.finditer(element.get("d") or "m" + element.get("points", "")):
        each = _NUMBERS_A_SEGMENT[command[1].lower()]
        numbers = islice(_NUMBER.finditer(command[2]), each * (MOST_POINTS + 1))
        if (count := count + sum(1 for _ in numbers) // each) > MOST_POINTS:
            break
    return count
