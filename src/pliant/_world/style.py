"""How a thing is drawn. The solver never reads it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from pliant._assets.images import Image
from pliant._assets.loading import parse_image
from pliant._base import check
from pliant._base.colors import Color, parse_color
from pliant._errors import BadTypeError

StyleLike: TypeAlias = "Style | Mapping[str, Any] | str | None"


SHAPES = ("disc", "square", "ring", "diamond", "triangle", "chevron", "none")


@dataclass(frozen=True, init=False)
class Style:
    """How a thing is drawn. A colour, or a mapping of these keys, will do wherever one is wanted.

    A field that is None comes from the thing's body or follower, or else the default look.
    Lengths are in world units. Its picture is read when it is made, so make ahead of time those
    that a game changes between.
    """

    color: Color | None = None
    """The fill, or the colour of a line. It tints an image."""
    edge: Color | None = None
    """The colour of the border round a body, a particle or a part."""
    edge_width: float | None = None
    """Of that border, which lies outside the shape."""
    width: float | None = None
    """Of a line: a link, a spring's wire, a rope."""
    shape: str | None = None
    """Of a particle or a follower's part, such as `"disc"` or `"square"`."""
    size: float | None = None
    """Across a particle or a part, without its edge."""
    by_mass: bool | None = None
    """Whether a particle's area follows its mass; `size` is then for a mass of 1."""
    by_force: bool | None = None
    """Whether a link turns from its `color` to red in tension, and to blue in compression."""
    force_scale: float | None = None
    """The force at which that colour is full; by default, the one that breaks the link."""
    visible: bool | None = None
    """False hides it."""
    image: Image | None = None
    """A picture that it wears: a file's name, a Pillow image or an RGBA array."""
    sampling: str | None = None
    """`"smooth"` or `"nearest"`; by default nearest only if the picture is tiny."""
    eyes: float | None = None
    """Gives a body eyes that look about and blink. 1, or True, is their usual size."""
    eyes_at: tuple[float, float] | None = None
    """Where they are on it, from (-1, -1) at its top left to (1, 1) at its bottom right."""
    smile: float | None = None
    """Gives it a mouth under its eyes, from -1 for a frown to 1 for a grin."""

    def __init__(
        self,
        *,
        color: Any = None,
        edge: Any = None,
        edge_width: float | None = None,
        width: float | None = None,
        shape: str | None = None,
        size: float | None = None,
        by_mass: bool | None = None,
        by_force: bool | None = None,
        force_scale: float | None = None,
        visible: bool | None = None,
        image: Any = None,
        sampling: str | None = None,
        eyes: float | bool | None = None,
        eyes_at: check.Point | None = None,
        smile: float | None = None,
    ) -> None:
        given = locals()
        for key, parse in _PARSERS.items():
            value = None if given[key] is None else parse(f"style.{key}", given[key])
            object.__setattr__(self, key, value)


_PARSERS: dict[str, Callable[[str, Any], Any]] = {
    "color": parse_color,
    "edge": parse_color,
    "edge_width": check.not_negative,
    "width": check.not_negative,
    "shape": partial(check.choice, options=SHAPES),
    "size": check.not_negative,
    "by_mass": check.flag,
    "by_force": check.flag,
    "force_scale": partial(check.number, positive=True),
    "visible": check.flag,
    "image": parse_image,
    "sampling": partial(check.choice, options=("smooth", "nearest")),
    "eyes": lambda name, size: check.number(name, +size if type(size) is bool else size, 0, 100),
    "eyes_at": check.xy,
    "smile": partial(check.number, low=-1, high=1),
}


def parse_style(style: StyleLike) -> Style | None:
    """A string is short for `{"color": string}`."""
    if style is None or isinstance(style, Style):
        return style
    if isinstance(style, str):
        style = {"color": style}
    if not isinstance(style, Mapping):
        raise BadTypeError(f"style must be a colour or a mapping, not {check.show(style)}")
    for key in style:
        check.choice("a style's key", key, _PARSERS)
    return Style(**style)
