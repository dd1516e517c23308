"""Makes a drawing fit for the renderer, which would open any file that it referred to."""

import base64
import io
from collections import Counter
from contextlib import suppress
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from pliant._assets import images
from pliant._assets.svg import LABEL, MOST_ELEMENTS, SERIAL, address_of, read_tree, tag_of
from pliant._base.libraries import PIL
from pliant._errors import BadValueError

NAMESPACE = "http://www.w3.org/2000/svg"
DEEPEST_EMBEDDING = 3
_KEPT_FOREIGN = (LABEL, "{http://www.w3.org/XML/1998/namespace}space")
_UNDRAWN = ("metadata", "script", "title", "desc")
_UNSUPPORTED = {"flowRoot": "flowed text", "foreignObject": "HTML"}


def safe_copy(tree: Element) -> tuple[Element, dict[str, str]]:
    """In which each address is an id or a checked picture; and why any element is left out.

    The reasons are by serial number. Tags have no namespace.
    """
    losses: dict[str, str] = {}
    return _copy(tree, losses, Counter(), 0), losses


def as_text(root: Element) -> str:
    root.set("xmlns", NAMESPACE)
    return ElementTree.tostring(root, "unicode")


def _copy(element: Element, losses: dict[str, str], spent: Counter[str], depth: int) -> Element:
    tag, address = tag_of(element), address_of(element).strip()
    attributes = {
        key: value
        for key, value in element.items()
        if key in _KEPT_FOREIGN or not (key.startswith("{") or key == "href")
    }
    copy = Element(tag, attributes)
    copy.text, copy.tail = element.text, element.tail
    if tag in _UNSUPPORTED:
        losses[element.attrib[SERIAL]] = f"it is {_UNSUPPORTED[tag]}; turn it into paths"
        return copy
    if address.startswith("#") and tag != "image":  # which would take it for a file's name
        copy.set("href", address)
    elif address[:5].lower() == "data:" and tag in ("image", "feImage"):
        try:
            copy.set("href", _checked_picture(address, spent, depth))
        except BadValueError as error:
            losses[element.attrib[SERIAL]] = str(error)
    elif address and tag != "a":
        losses[element.attrib[SERIAL]] = "it links to another file, which is never opened"
    for child in element:
        is_svg = not child.tag.startswith("{") or child.tag.startswith(f"{{{NAMESPACE}}}")
        is_fallen_back = tag == "switch" and tag_of(child) in _UNSUPPORTED
        if is_svg and tag_of(child) not in _UNDRAWN and not is_fallen_back:
            copy.append(_copy(child, losses, spent, depth))
        elif len(copy):  # the words that follow it in a text
            copy[-1].tail = (copy[-1].tail or "") + (child.tail or "")
        else:
            copy.text = (copy.text or "") + (child.tail or "")
    return copy


def _checked_picture(address: str, spent: Counter[str], depth: int) -> str:
    """Written again, since the renderer takes an address that it cannot decode for a file."""
    header, _, body = address.partition(",")
    data = unquote_to_bytes(body)
    if "base64" in header.lower():
        with suppress(ValueError):
            data = base64.b64decode(data + b"==")
    if "svg" in header.lower():
        tree = read_tree("its picture", _address("svg+xml", data))
        spent["elements"] += sum(1 for _ in tree.iter())
        if depth >= DEEPEST_EMBEDDING or spent["elements"] > MOST_ELEMENTS:
            raise BadValueError("it embeds too many other drawings")
        return _address("svg+xml", as_text(_copy(tree, {}, spent, depth + 1)).encode())
    pixels, (width, height) = images.read_image("its picture", _address("png", data))
    if (total := spent["pixels"] + width * height) > images.MOST_PIXELS:
        raise BadValueError(f"the drawing's pictures have over {images.MOST_PIXELS:,} pixels")
    spent["pixels"] = total
    PIL.Image.fromarray(pixels).save(packed := io.BytesIO(), "PNG", compress_level=1)
    return _address("png", packed.getvalue())


def _address(media: str, data: bytes) -> str:
    return f"data:image/{media};base64,{base64.b64encode(data).decode()}"
