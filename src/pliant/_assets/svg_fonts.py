"""Which of this machine's fonts a drawing's text is set in."""

import io
from functools import cache
from xml.sax.saxutils import quoteattr

from pliant._assets.svg_safety import NAMESPACE
from pliant._base.libraries import PIL, resvg_py

_SANS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans", "Noto Sans", "FreeSans")
_SERIF = ("Times New Roman", "Times", "Liberation Serif", "DejaVu Serif", "Noto Serif", "FreeSerif")
_MONOSPACE = ("Courier New", "Liberation Mono", "DejaVu Sans Mono", "Noto Sans Mono", "FreeMono")
GENERIC = {
    "serif": _SERIF,
    "sans-serif": _SANS,
    "monospace": _MONOSPACE,
    "cursive": ("Comic Sans MS",),
    "fantasy": ("Impact",),
}


@cache
def is_installed(family: str) -> bool:
    """The renderer does not say, but with no font to fall back on it draws nothing."""
    text = f"<text y='16' font-family={quoteattr(repr(family))}>Ag</text>"
    drawing = f"<svg xmlns='{NAMESPACE}' width='24' height='24'>{text}</svg>"
    picture = resvg_py.svg_to_bytes(drawing, font_family="?", serif_family="?")
    return PIL.Image.open(io.BytesIO(bytes(picture))).getbbox() is not None


@cache
def font_options() -> dict[str, str]:
    """For the renderer, whose own defaults only Windows and macOS have. Empty if none is here."""
    options = {}
    for generic, families in GENERIC.items():
        if found := next(filter(is_installed, (*families, *_SANS, *_SERIF)), None):
            options[f"{generic.replace('-', '_')}_family"] = found
    return options and options | {"font_family": options["serif_family"]}


def is_available(families: str) -> bool:
    """Whether any in a `font-family` list is."""
    names = [name.strip("'\" \t\n") for name in families.split(",")]
    return any(name in (*GENERIC, "inherit") or is_installed(name) for name in names)
