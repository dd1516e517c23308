"""Colours that are written as text, against Pillow's reading of them."""

import pytest
from PIL import ImageColor

import pliant

FORMS = ["#1aF", "#1af8", "#12abEF", "#12abef80", "Teal", "rgb(1, 2, 3)", "hsl(40, 50%, 60%)"]


def test_every_name_and_form_is_read_as_pillow_reads_it():
    for text in [*ImageColor.colormap, *FORMS]:
        assert pliant.Style(color=f" {text}").color == ImageColor.getcolor(text, "RGBA")


@pytest.mark.parametrize("text", ["", "#12", "#12345", "#12g", "123", "rgb(1)", "#١٢٣"])
def test_other_text_is_refused(text):
    with pytest.raises(pliant.PliantError, match="is not a colour"):
        pliant.Style(color=text)
