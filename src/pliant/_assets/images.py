"""Pictures, from whatever form people have them in to plain RGBA."""

import base64
import hashlib
import io
import os
import warnings
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from pliant._assets.sources import describe, opened
from pliant._base import check
from pliant._base.libraries import PIL
from pliant._errors import BadTypeError, BadValueError

if TYPE_CHECKING:
    from PIL.Image import Image as Pillow

Rgba: TypeAlias = NDArray[np.uint8]

MOST_PIXELS = 8192**2
LONGEST_KEPT = 2048
"""Pixels. A larger picture keeps its size in the world, but not all of its detail."""
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "TGA")
"""Not all that Pillow reads: for some of those it runs other programs."""
EXTENSIONS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".tif", ".tiff", ".tga")


@dataclass(frozen=True)
class Image:
    """A picture that never changes. Two with the same pixels are equal."""

    digest: str
    pixels: Rgba = field(compare=False, repr=False)  # (height, width, 4), not premultiplied

    @cached_property
    def mean_color(self) -> tuple[float, ...]:
        sample = self.pixels[:: 1 + len(self.pixels) // 64].reshape(-1, 4).astype(float)
        return (*np.average(sample[:, :3], axis=0, weights=sample[:, 3] + 1e-9), 255.0)

    def as_text(self) -> str:
        """A `data:` address, which `parse_image` turns back into the same picture."""
        PIL.Image.fromarray(self.pixels).save(packed := io.BytesIO(), "PNG")
        return "data:image/png;base64," + base64.b64encode(packed.getvalue()).decode()


_known: WeakValueDictionary[str, Image] = WeakValueDictionary()


def image_of(pixels: Rgba) -> Image:
    """Interned, so that equal pictures share their pixels."""
    pixels = np.array(pixels, np.uint8, order="C")
    pixels.flags.writeable = False
    digest = hashlib.blake2b(pixels.data, digest_size=16, salt=b"%d" % len(pixels)).hexdigest()
    return _known.setdefault(digest, Image(digest, pixels))


def read_image(name: str, source: Any) -> tuple[Rgba, tuple[int, int]]:
    """The pixels, upright, and the width and height that they had before any reduction."""
    subject = describe(name, source)
    if isinstance(source, str | os.PathLike):
        with opened(name, source) as file:
            return _decode(subject, file)
    if not isinstance(source, np.ndarray | Image) and isinstance(source, PIL.Image.Image):
        return _decode(subject, source)
    array = _checked_array(name, getattr(source, "pixels", source))
    if array.shape[2:] == (4,) and max(array.shape) <= LONGEST_KEPT:
        return array.copy(), (array.shape[1], array.shape[0])
    return _decode(subject, PIL.Image.fromarray(array))


def _checked_array(name: str, array: Any) -> Rgba:
    if not isinstance(array, np.ndarray):
        wanted = "a file's name, a Pillow image or an array"
        raise BadTypeError(f"{name} must be {wanted}, not {check.show(array)}")
    if array.dtype != np.uint8 or array.ndim < 2 or array.shape[2:] not in ((), (2,), (3,), (4,)):
        wanted = "uint8, of shape (height, width) or (height, width, channels)"
        raise BadValueError(f"{name} must be {wanted}, not {array.dtype} of shape {array.shape}")
    _check_size(name, array.shape[1], array.shape[0])
    return array


def _check_size(subject: str, width: int, height: int) -> None:
    if not width * height:
        raise BadValueError(f"{subject} is blank: it has no pixels")
    if width * height > MOST_PIXELS:
        raise BadValueError(f"{subject} is too large: {width:,} x {height:,}; {_LIMIT}")


_LIMIT = f"the limit is {MOST_PIXELS:,} pixels, so scale it down"


def _decode(subject: str, source: "BinaryIO | Pillow") -> tuple[Rgba, tuple[int, int]]:
    PIL.Image.init()  # before the `try`, which would take a missing Pillow for a damaged file
    try:
        with warnings.catch_warnings(action="ignore"):  # of size, and of odd metadata
            if isinstance(source, PIL.Image.Image):
                picture = source
            else:
                picture = PIL.Image.open(source, formats=[*filter(PIL.Image.OPEN.get, FORMATS)])
            _check_size(subject, *picture.size)  # only the header has been read so far
            picture = _as_rgba(PIL.ImageOps.exif_transpose(picture))
    except BadValueError:
        raise
    except PIL.Image.DecompressionBombError:
        raise BadValueError(f"{subject} is too large: {_LIMIT}") from None
    except PIL.UnidentifiedImageError:
        kinds = ", ".join(FORMATS)
        raise BadValueError(f"{subject} is damaged, or is not one of {kinds}") from None
    except Exception as error:  # each decoder has its own ways to fail
        raise BadValueError(f"{subject} is damaged or cut short ({error})") from None
    size = picture.size
    picture.thumbnail((LONGEST_KEPT, LONGEST_KEPT), PIL.Image.Resampling.BOX, reducing_gap=None)
    return np.asarray(picture), size


def _as_rgba(picture: "Pillow") -> "Pillow":
    """Pillow would clip deep greys to 255, not scale them."""
    if picture.mode[0] not in "IF":
        return picture.convert("RGBA")
    values = np.asarray(picture)
    scaled = np.nan_to_num(values) * 255 if picture.mode == "F" else values >> 8
    grey = PIL.Image.fromarray(scaled.clip(0, 255).astype(np.uint8)).convert("RGBA")
    if "transparency" in picture.info:
        grey.putalpha(PIL.Image.fromarray(values != picture.info["transparency"]))
    return grey
