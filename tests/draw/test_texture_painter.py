"""Textured triangles, against Pillow's own resampling."""

import numpy as np
import pytest
from PIL import Image

from pliant._assets.images import image_of
from pliant.draw._painters.canvas import paint
from pliant.draw._painters.textures import _levels
from pliant.draw._shapes import Texture, Triangles

SQUARE = np.array([0, 1, 1 + 1j, 1j])
NOISE = np.random.default_rng(1).integers(0, 256, (16, 16, 4), np.uint8) | np.uint8([0, 0, 0, 255])


def painted(picture, side, color=(255, 255, 255, 255), uvs=SQUARE, shifts=(0, 8, 16), **options):
    pixels, texture = np.zeros((side, side), np.uint32), Texture(image_of(picture), uvs, **options)
    corners = np.array([(0, 1, 2), (0, 2, 3)])
    paint(pixels, [Triangles(SQUARE * side, np.tile(color, (4, 1)), corners, texture)], shifts)
    return pixels.view(np.uint8).reshape(side, side, 4).astype(int)


@pytest.mark.parametrize(
    ("side", "smooth", "method", "error"),
    [
        (16, True, Image.NEAREST, 0),
        (80, False, Image.NEAREST, 0),
        (80, True, Image.BILINEAR, 3),
        (4, True, Image.BOX, 1),
    ],
)
def test_it_samples_as_pillow_does(side, smooth, method, error):
    expected = np.asarray(Image.fromarray(NOISE).resize((side, side), method))
    assert abs(painted(NOISE, side, smooth=smooth) - expected).max() <= error


def test_colours_multiply_it_in_any_order_of_channels():
    expected = NOISE * np.array([1, 0.5, 0, 1])
    assert abs(painted(NOISE, 16, (255, 128, 0, 255)) - expected).max() <= 1.5
    assert (painted(NOISE, 16, shifts=(16, 8, 0))[..., [2, 1, 0, 3]] == NOISE).all()


def test_the_colour_of_clear_pixels_does_not_bleed():
    picture = painted(np.uint8([[(255, 0, 0, 255), (0, 255, 0, 0)]]), 32)
    assert 100 < picture[0, 16, 3] < 150
    assert picture[..., 1].max() == 0


def test_it_repeats_with_no_seam():
    shifted = painted(NOISE, 64, uvs=SQUARE + 2.5, repeats=True)
    assert abs(shifted - np.roll(painted(NOISE, 64, repeats=True), 32, axis=1)).max() <= 1


@pytest.mark.parametrize("wild", [np.nan, 1e300, -1e300])
@pytest.mark.parametrize("smooth", [True, False])
def test_wild_coordinates_stay_within_the_picture(wild, smooth):
    with np.errstate(all="ignore"):
        picture = painted(NOISE * 0 + 255, 8, uvs=SQUARE + wild, smooth=smooth, repeats=True)
    assert (picture == 255).all()


@pytest.mark.parametrize("shape", [(64, 64), (100, 60), (129, 257), (1, 50)])
def test_mipmaps_are_premultiplied_and_box_filtered_as_by_pillow(shape):
    pixels = np.random.default_rng(0).integers(0, 256, (*shape, 4), np.uint8)
    levels = list(_levels(pixels, max(shape).bit_length()))
    assert levels[-1].shape == (1, 1, 4)
    full = Image.fromarray(pixels).convert("RGBa")
    for halvings, level in enumerate(levels):
        size = [max(side >> halvings, 1) for side in full.size]
        assert np.array_equal(level, full.resize(size, Image.Resampling.BOX))
