"""Has resvg paint a drawing, or one part of it, over any box of its plane."""

import io
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

import numpy as np

from pliant._assets.backgrounds import dilated
from pliant._assets.images import Rgba
from pliant._assets.svg import SERIAL
from pliant._assets.svg_document import Chain, Drawing
from pliant._assets.svg_fonts import font_options
from pliant._assets.svg_safety import as_text
from pliant._base.check import Floats
from pliant._base.libraries import PIL, resvg_py, shapely, svgelements
from pliant._errors import BadValueError

if TYPE_CHECKING:
    from shapely.geometry.base import BaseGeometry

Size = tuple[int, int]

DPI = 96
SEARCH = 192
"""Pixels on a side of the pictures in which a drawing's extent is found."""
MOST_SEARCHES = 8
_NO_FILTERS = "* { filter: none !important }"


def size_of(box: Floats, longest: float) -> Size:
    """Pixels for a box, which is its least and its greatest corner."""
    extent = np.ptp(box, axis=0)
    width, height = np.maximum(np.round(extent / extent.max() * longest), 1).astype(int).tolist()
    return width, height


def grown(box: Floats, margin: Any) -> Floats:
    return np.array([box[0] - margin, box[1] + margin])


def page_of(drawing: Drawing) -> Floats:
    """As a box. The renderer's default stands for a size that is not given."""
    size = [100.0, 100.0]
    with suppress(ValueError):
        _, _, *given = map(float, drawing.root.get("viewBox", "").replace(",", " ").split())
        size = given if len(given) == 2 and all(0 < side < 1e30 for side in given) else size
    for axis, key in enumerate(("width", "height")):
        with suppress(ValueError, TypeError):
            length = float(svgelements.Length(drawing.root.get(key)).value(ppi=DPI, font_size=16))
            size[axis] = length if 0 < length < 1e30 else size[axis]
    return np.array([(0, 0), size], float)


def paint(
    drawing: Drawing,
    box: Floats,
    size: Size,
    part: Chain | None = None,
    *,
    filters: bool = True,
    hidden: Sequence[Element] = (),
) -> Rgba:
    """As the root is put inside another, what is off its page shows too."""
    definitions, root = drawing.isolated(part) if part else (Element("defs"), drawing.root)
    width, height = page_of(drawing)[1]
    placing = {"x": "0", "y": "0", "width": str(width), "height": str(height)}
    page = Element("svg", root.attrib | placing, style=f"{root.get('style', '')};overflow:visible")
    page.set("style", page.attrib["style"].lstrip("; "))
    page.extend(root)
    options: dict[str, Any] = font_options() if drawing.has_text else {"skip_system_fonts": True}
    rules = [
        f'[{SERIAL}="{each.attrib[SERIAL]}"] {{ display: none !important }}' for each in hidden
    ]
    sheet = "\n".join(rules if filters else [_NO_FILTERS, *rules])
    try:
        return _render([definitions, page], box, size, style_sheet=sheet or None, **options)
    except BaseException as error:  # a panic in Rust is no Exception
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        what = f"{drawing.subject}: {drawing.describe(part)}" if part else drawing.subject
        raise BadValueError(f"{what} cannot be painted: {error}") from None


def coverage(shape: "BaseGeometry", box: Floats, size: Size) -> Any:
    """The alpha that polygons have in such a picture."""
    rings = shapely.get_rings(shapely.get_parts(shape))
    scale = size / np.ptp(box, axis=0)
    points = [((shapely.get_coordinates(ring) - box[0]) * scale).round(3) for ring in rings]
    steps = "".join(f"M{' '.join(map(str, ring.ravel().tolist()))}Z" for ring in points)
    path = Element("path", {"d": steps, "fill-rule": "evenodd"})
    return _render([path], np.array([(0, 0), size]), size, skip_system_fonts=True)[..., 3]


def _render(content: list[Element], box: Floats, size: Size, **options: Any) -> Rgba:
    view = " ".join(map(str, [*box[0].tolist(), *np.ptp(box, axis=0).tolist()]))
    frame = Element("svg", width=str(size[0]), height=str(size[1]), viewBox=view)
    frame.set("preserveAspectRatio", "none")
    frame.set("style", "opacity:1;filter:none;transform:scale(1)")  # against rules for the root
    frame.extend(content)
    # No file can lie under the null device, should the renderer take an id for a file's name.
    picture = resvg_py.svg_to_bytes(as_text(frame), dpi=DPI, resources_dir=os.devnull, **options)
    return np.asarray(PIL.Image.open(io.BytesIO(bytes(picture)), formats=["PNG"]).convert("RGBA"))


def extent(
    drawing: Drawing, hints: list[Floats], part: Chain | None = None, *, filters: bool = True
) -> Floats | None:
    """A box a little larger than what shows, if any does. It is sought round the page and hints."""
    corners = np.vstack([page_of(drawing), *hints])
    box = np.array([corners.min(axis=0), corners.max(axis=0)])
    box = grown(box, np.ptp(box, axis=0).max() / 2)
    for search in range(MOST_SEARCHES):
        alpha = paint(drawing, box, (SEARCH, SEARCH), part, filters=filters)[..., 3]
        if not alpha.any():  # it may be too small to see from so far
            if search or not hints:
                return box if search > 1 else None
            box = np.array([np.vstack(hints).min(axis=0), np.vstack(hints).max(axis=0)])
            box = grown(box, np.ptp(box, axis=0).max() / 2 or 1)
            continue
        found, pixel = used_pixels(alpha), np.ptp(box, axis=0) / SEARCH
        if found.min() == 0 or found.max() == SEARCH:
            box = grown(box, 2 * np.ptp(box, axis=0))
            continue
        box = box[0] + grown(found, 2) * pixel
        if np.ptp(found, axis=0).max() >= SEARCH / 4:
            break
    return box


def used_pixels(alpha: Any) -> Floats:
    """The box round those that are not clear."""
    columns, rows = (np.flatnonzero(alpha.any(axis=axis)) for axis in (0, 1))
    return np.array([(columns[0], rows[0]), (columns[-1] + 1, rows[-1] + 1)])


def cropped(pixels: Rgba, box: Floats) -> tuple[Rgba, Floats]:
    """To what shows, of which there must be some."""
    (left, top), (right, bottom) = used = used_pixels(pixels[..., 3])
    pixel = np.ptp(box, axis=0) / pixels.shape[1::-1]
    return pixels[top:bottom, left:right], box[0] + used * pixel


def strays(one: Any, other: Any, reach: int) -> bool:
    """Whether any pixel of one mask is further than that from the other."""
    return bool((one & ~dilated(other, reach)).any())
