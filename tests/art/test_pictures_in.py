"""Pictures as people really have them."""

import struct
import zlib
from math import pi

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw, ImageFilter

import pliant
from pliant import Jelly, PliantError, World
from pliant._scene import open_scene

RING = pi * (70**2 - 30**2)


def ring(background=(0, 0, 0, 0), ink=(200, 40, 40, 255), zoom=1):
    """Centred on (110, 80) of 200 x 160."""
    picture = Image.new("RGBA", (200 * zoom, 160 * zoom), background)
    for radius, color in ((70, ink), (30, background)):
        box = np.array([110 - radius, 80 - radius, 110 + radius, 80 + radius]) * zoom
        ImageDraw.Draw(picture).ellipse((box - (0, 0, 1, 1)).tolist(), color)
    return picture


def dirty():
    picture = ring()
    for place in ((3, 3), (4, 3), (195, 150), (110, 80), (36, 80)):
        picture.putpixel(place, (0, 0, 0, 255))
    return picture


def deep(level):
    return Image.fromarray(np.where(np.array(ring())[..., 3], 30000, level).astype(np.uint16))


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return ring("white").convert("RGB").transpose(Image.ROTATE_90), {"exif": exif}


KINDS = {
    "rgba.png": lambda: (ring(), {}),
    "palette.png": lambda: (ring().quantize(), {}),
    "palette.gif": lambda: (ring(), {}),
    "grey with alpha.png": lambda: (ring().convert("LA"), {}),
    "grey.png": lambda: (ring("white").convert("L"), {}),
    "one bit.png": lambda: (ring("black", "white").convert("1"), {}),
    "16 bits.png": lambda: (deep(60000), {}),
    "16 bits, keyed.png": lambda: (deep(30001), {"transparency": 30001}),
    "soft.png": lambda: (ring().filter(ImageFilter.GaussianBlur(0.6)), {}),
    "faint.png": lambda: (ring(ink=(0, 0, 255, 12)), {}),
    "specks.png": lambda: (dirty(), {}),
    "magenta.bmp": lambda: (ring("magenta").convert("RGB"), {}),
    "turned.JPG": turned,
    "cmyk.jpg": lambda: (ring("white").convert("CMYK"), {}),
    "lossy.webp": lambda: (ring(), {"quality": 50}),
    "lossy.avif": lambda: (ring(), {"quality": 80}),
    "really a png.jpg": lambda: (ring(), {"format": "PNG"}),
}


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_file_gives_the_ring(tmp_path, shot, name):
    picture, options = KINDS[name]()
    picture.save(tmp_path / name, **options)
    world = World()
    jelly = Jelly.from_image(world, tmp_path / name)
    assert jelly.area == pytest.approx(RING, rel=0.08)
    assert jelly.center == pytest.approx((110, 80), abs=1)
    alpha = shot(world)[..., 3]
    assert alpha[80, 110] == alpha[3, 3] == 0
    assert alpha.sum() / alpha.max() == pytest.approx(RING, rel=0.03)


def test_sixteen_bits_are_scaled_and_not_clipped(shot):
    world = World()
    Jelly.from_image(world, deep(60000))
    assert shot(world)[80, 60].tolist() == [117, 117, 117, 255]


def scribble(seed):
    """Islands, hairs and sharp points, some of which run off the picture."""
    random, picture = np.random.default_rng(seed), Image.new("RGBA", (160, 160))
    pen = ImageDraw.Draw(picture)
    for _ in range(3):
        x, y, radius = *random.integers(10, 150, 2).tolist(), int(random.integers(12, 40))
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), "teal")
        pen.line([x, y, *random.integers(0, 160, 2).tolist()], "red", 1 + seed % 3)
        pen.polygon([x, y, *random.integers(0, 160, 4).tolist()], "gold")
    return picture


@pytest.mark.parametrize("seed", range(12))
def test_the_whole_picture_is_drawn_pixel_for_pixel(shot, seed):
    picture = scribble(seed).resize([(160, 160), (40, 40), (16, 16)][seed % 3], Image.NEAREST)
    world, scale = World(), 160 // picture.width
    Jelly.from_image(world, picture, position=(20, 20), scale=scale, style={"sampling": "nearest"})
    expected = np.pad(picture.resize((160, 160), Image.NEAREST), ((20, 20), (20, 20), (0, 0)))
    wrong = abs(shot(world) - expected).max(axis=2) > 2
    assert wrong.sum() <= 0.002 * (expected[..., 3] > 0).sum()


def test_a_large_photo_keeps_its_size_in_the_world(tmp_path):
    ring("white", zoom=20).convert("RGB").save(tmp_path / "photo.jpg")
    jelly = Jelly.from_image(World(), tmp_path / "photo.jpg", scale=0.05)
    assert jelly.area == pytest.approx(RING, rel=0.05)  # a block of the JPEG wider all round
    assert len(jelly.triangles) < 400


def test_metres_with_y_up(shot):
    pixels, metres = World(), World(gravity=(0, -9.8))
    Jelly.from_image(pixels, scribble(1))
    jelly = Jelly.from_image(metres, scribble(1), position=(0, 2), scale=0.01)
    assert jelly.area == pytest.approx(pixels.bodies[0].area / 1e4)
    assert (abs(shot(metres, view=(0, 0, 2, 2), y_up=True) - shot(pixels)) > 8).mean() < 1e-3


def test_backgrounds_and_holes_can_be_chosen(shot):
    picture = ring("white")
    assert Jelly.from_image(World(), picture, background=False).area == pytest.approx(200 * 160)
    assert Jelly.from_image(World(), picture, background="white").area < 1.05 * RING
    solid = Jelly.from_image(World(), picture, holes=False)
    assert solid.area == pytest.approx(pi * 70**2, rel=0.03)
    assert shot(solid.world)[80, 110].tolist() == [255] * 4


def test_the_white_of_an_eye_stays(shot):
    picture = ring("white")
    ImageDraw.Draw(picture).ellipse((100, 70, 120, 90), "black")
    drawn = shot(Jelly.from_image(World(), picture).world)
    assert (drawn[40:120, 70:150, 3] == 255).all()


def huge(side):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(999)))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: Image.new("RGBA", (9, 9)).save(path), "blank"),
        (lambda path: Image.new("RGB", (9, 9), "white").save(path), "blank"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (
            lambda path: path.write_text("%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n"),
            "not one of",
        ),
        (lambda path: (ring().save(path), path.write_bytes(path.read_bytes()[:300])), "cut short"),
        (lambda path: path.write_bytes(huge(9000)), "too large: 9,000 x 9,000"),
        (lambda path: path.write_bytes(huge(90000)), "too large"),
        (lambda path: path.mkdir(), "is a folder"),
        (lambda path: ring().save(path.with_name("arts.png")), "did you mean 'arts.png'"),
    ],
)
def test_a_bad_file_is_named_and_leaves_nothing(tmp_path, make, words):
    make(tmp_path / "art.png")
    world = World()
    for call in (Jelly.from_image, World.add_level):
        with pytest.raises(PliantError, match=rf"art\.png.*{words}"):
            call(world, tmp_path / "art.png")
    assert not world.bodies + world.obstacles


def test_an_oversized_picture_is_never_decoded(tmp_path, monkeypatch):
    (tmp_path / "art.png").write_bytes(huge(9000))
    monkeypatch.setattr(Image.core, "new", lambda *_: pytest.fail("memory was taken"))
    with pytest.raises(PliantError, match="too large"):
        Jelly.from_image(World(), tmp_path / "art.png")


def test_a_picture_as_a_level_has_its_cave_and_its_look(shot):
    world = World()
    pieces = world.add_level(ring(), friction=0.9, name="cave")
    assert shapely.union_all([shapely.Polygon(p.points) for p in pieces]).area == pytest.approx(
        RING, rel=0.05
    )
    assert world["cave.0"].friction == 0.9
    assert not world.query_point((110, 80))
    assert (abs(shot(world, (200, 160)) - np.array(ring())).max(axis=2) > 2).mean() < 0.003


def test_paths_in_a_scene_start_from_its_folder(tmp_path, monkeypatch):
    (tmp_path / "game" / "Art").mkdir(parents=True)
    ring().save(tmp_path / "game" / "Art" / "Ring.png")
    (tmp_path / "game" / "s.toml").write_text(r"""
        image = [{path = 'Art\Ring.png', name = "ring", scale = 2, material = "clay"}]
        blob = [{center = [0, -99], radius = 9, name = "bob"}]
        [[key]]
        key = "a"
        action = "set"
        thing = "bob"
        property = "style"
        to = {image = "Art/Ring.png"}
    """)
    monkeypatch.chdir(tmp_path)
    scene = open_scene("game/s.toml")
    scene.press(world := scene.build(), "a")
    assert world["ring"].area == pytest.approx(4 * RING, rel=0.03)
    assert world["bob"].style.image == world["ring"].style.image


def test_a_picture_is_a_scene_that_wobbles(tmp_path):
    ring().save(tmp_path / "Ring.PNG")
    with pytest.raises(PliantError, match=r"did you mean 'Ring\.PNG'"):
        pliant.load(tmp_path / "Rings.PNG")
    world = pliant.load(tmp_path / "Ring.PNG")
    heights = [np.ptp(world["picture"].outline[:, 1]) for _ in range(90) if not world.step()]
    assert min(heights) < 0.85 * heights[0]
