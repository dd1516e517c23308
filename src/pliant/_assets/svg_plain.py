"""Recognises plain filled shapes, which large levels have many of, and which need no picture."""

import re
from xml.etree.ElementTree import Element

from pliant._assets.svg import LABEL, SERIAL
from pliant._assets.svg_document import Chain
from pliant._base.colors import Color, parse_color
from pliant._errors import BadValueError

_TAGS = ("g", "path", "rect", "circle", "ellipse", "polygon")
_ANY = ("id", "class", "d", "points", "transform", "style", "version", "viewBox", LABEL, SERIAL)
_LENGTHS = ("x", "y", "width", "height", "cx", "cy", "r", "rx", "ry")
_SHARE = r"0?\.\d+|1"
_PROPERTIES = {
    "fill": r"#[0-9a-fA-F]{3}([0-9a-fA-F]{3})?|[a-z]+",
    "fill-rule": "nonzero|evenodd",
    "fill-opacity": "1",
    "opacity": "1",
    "display": "inline",
    "stroke": "none",
}


def plain_fill(chain: Chain) -> Color | None:
    """Its colour, if it and its groups say only what is understood here. Style sheets aside."""
    root, fill, opacity = chain[0], "black", 1.0
    if root.get("x") or root.get("y") or any(each.tag not in _TAGS for each in chain[1:]):
        return None
    for element in chain:
        for name, value in _declarations(element):
            if name == "opacity" and element is chain[-1] and re.fullmatch(_SHARE, value):
                opacity = float(value)
                continue
            is_known = name in _PROPERTIES and re.fullmatch(_PROPERTIES[name], value)
            if not (is_known or name.startswith("stroke-")):
                return None
            fill = value if name == "fill" else fill
    try:
        color = parse_color("fill", fill)
    except BadValueError:
        return None
    alpha = round(255 * opacity)
    return (*color[:3], alpha) if color[3] == 255 and alpha else None


def _declarations(element: Element) -> list[tuple[str, str]]:
    """Those in attributes, apart from its geometry, and then those of its style."""
    units = "(px|mm|cm|in|pt)?" if element.tag == "svg" else ""
    own = [
        (name, value)
        for name, value in element.items()
        if not (name in _ANY or (name in _LENGTHS and re.fullmatch(rf"[-\d.e]+{units}", value)))
    ]
    styled = (each.partition(":") for each in element.get("style", "").split(";") if each.strip())
    return own + [(name.strip(), value.strip()) for name, _, value in styled]
