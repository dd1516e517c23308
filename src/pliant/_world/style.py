"""How a thing is drawn. The solver never reads it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

from pliant._errors import BadTypeError, BadValueError
from pliant._world import check

Color: TypeAlias = tuple[int, int, int, int]
StyleLike: TypeAlias = "Style | Mapping[str, Any] | str | None"


@dataclass(frozen=True)
class Style:
    """A field that is None takes the default look."""

    color: Color | None = None


def parse_color(name: str, value: Any) -> Color:
    """A CSS name, a hex string, or three or four numbers from 0 to 255."""
    if not isinstance(value, str):
        size = 4 if hasattr(value, "__len__") and len(value) == 4 else 3
        channels = check.vector(name, value, size, "a colour name, or three or four numbers")
        check.numbers(name, channels, size, 0, 255)
        red, green, blue, alpha = [*channels.round().astype(int).tolist(), 255][:4]
        return red, green, blue, alpha
    from PIL import ImageColor

    try:
        return ImageColor.getcolor(value.strip(), "RGBA")  # type: ignore[return-value]
    except ValueError:
        hint = check.suggestion(value.lower(), ImageColor.colormap)
        raise BadValueError(f"{name} is not a colour: {value!r}{hint}") from None


def parse_style(style: StyleLike) -> Style | None:
    """A string is short for `{"color": string}`."""
    if style is None or isinstance(style, Style):
        return style
    if isinstance(style, str):
        style = {"color": style}
    if not isinstance(style, Mapping):
        raise BadTypeError(f"style must be a colour or a mapping, not {check.show(style)}")
    for key in style:
        check.choice("a style's key", key, [field.name for field in fields(Style)])
    return Style(**{key: parse_color(f"style.{key}", value) for key, value in style.items()})
