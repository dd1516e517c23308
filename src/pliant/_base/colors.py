"""Colours, from the ways in which people write them."""

import re
from typing import Any, TypeAlias

from pliant._base import check
from pliant._base.color_names import HEX_DIGITS
from pliant._base.libraries import PIL
from pliant._errors import BadValueError
from pliant._layout.rows import NONE
from pliant._layout.shapes import COLOR_UNIT

Color: TypeAlias = tuple[int, int, int, int]


def parse_color(name: str, value: Any) -> Color:
    """A CSS name, a hex string, or three or four numbers from 0 to 255."""
    if not isinstance(value, str):
        size = 4 if hasattr(value, "__len__") and len(value) == 4 else 3
        channels = check.vector(name, value, size, "a colour name, or three or four numbers")
        check.numbers(name, channels, size, 0, 255)
        red, green, blue, alpha = [*channels.round().astype(int).tolist(), 255][:4]
        return red, green, blue, alpha
    text = value.strip().lower()
    if found := re.fullmatch(r"#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})", text, re.ASCII):
        return _from_hex(found[1])
    if text in HEX_DIGITS:
        return _from_hex(HEX_DIGITS[text])
    try:
        mixed = PIL.ImageColor.getcolor(text, "RGBA") if "(" in text else None  # such as hsl(...)
    except ValueError:
        mixed = None
    if mixed is None:
        hint = check.suggestion(text, HEX_DIGITS)
        raise BadValueError(f"{name} is not a colour: {value!r}{hint}")
    return parse_color(name, mixed)  # Pillow lets "rgb(300, 0, 0)" through


def hex_of(color: Color) -> str:
    return "#" + bytes(color).hex().removesuffix("ff")


def rgba_of(color: Any) -> int:
    """A colour as the kernels hold it, or `NONE` for None."""
    if color is None:
        return NONE
    return sum(round(channel * COLOR_UNIT) << 16 * k for k, channel in enumerate(color))


def color_of(rgba: int) -> Color:
    red, green, blue, alpha = (round((rgba >> 16 * k & 0xFFFF) / COLOR_UNIT) for k in range(4))
    return red, green, blue, alpha


def _from_hex(digits: str) -> Color:
    pairs = digits if len(digits) > 4 else "".join(digit * 2 for digit in digits)
    red, green, blue, alpha = bytes.fromhex(pairs.ljust(8, "f"))
    return red, green, blue, alpha
