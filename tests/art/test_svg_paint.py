"""Jellies and levels of drawings, against resvg's picture of the same file."""

import base64
import ctypes
import io
import os
import select
import sys
from math import pi

import numpy as np
import PIL.Image
import pytest
import resvg_py

import pliant
from pliant import Jelly, PliantError, World
from pliant._assets import drawings, parts, svg_fonts
from pliant._assets.contours import contours
from pliant._assets.svg_document import open_drawing

HEAD = (
    '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="120" height="120"'
)
BOX = 'x="15" y="30" width="70" height="50"'
FADE = '<linearGradient id="f"><stop stop-color="red"/><stop offset="1" stop-color="blue"/>'
FADE += "</linearGradient>"
DRAWINGS = {
    "gradient": f'{FADE}<linearGradient id="g" href="#f"/><rect {BOX} fill="url(#g)"/>',
    "gradient stroke": f'{FADE}<path d="M9 9L110 99" stroke="url(#f)" stroke-width="8" '
    'stroke-linecap="round"/>',
    "pattern": '<pattern id="p" width="40" height="40" patternUnits="userSpaceOnUse"><rect '
    f'width="40" height="40" fill="tan"/><circle r="20"/></pattern><rect {BOX} fill="url(#p)"/>',
    "selectors": f'<g class="a"><circle cx="99" cy="99" r="12"/><rect {BOX} id="r"/></g>'
    "<style>.a circle + #r{fill:olive} rect{fill:red} g > :first-child{fill:navy}</style>",
    "clip and mask": '<clipPath id="c"><circle cx="40" cy="60" r="35"/></clipPath><mask id="m">'
    '<rect width="120" height="70" fill="white"/></mask>'
    f'<g mask="url(#m)"><rect {BOX} fill="peru" clip-path="url(#c)"/></g>',
    "group opacity": f'<g opacity=".4"><rect {BOX} opacity="1" fill="navy"/></g>'
    '<g opacity="0"><circle cx="99" cy="99" r="15" opacity="1"/></g>',
    "blend": f'<rect {BOX} fill="gold"/><rect {BOX} fill="aqua" style="mix-blend-mode:darken"/>',
    "clones": '<g id="a"><circle id="b" cx="20" cy="20" r="12"/><use href="#b" x="30" fill="red"/>'
    '</g><use xlink:href="#a" y="30" fill="teal"/><symbol id="s" viewBox="0 0 4 2">'
    '<rect width="4" height="2"/></symbol><use href="#s" y="75" width="80" height="40"/>',
    "switch": f'<switch><circle r="99" systemLanguage="xx"/><rect {BOX}/><circle r="99"/></switch>',
    "strokes": '<marker id="m" overflow="visible"><circle r="2"/></marker><path d="M20 20H90" '
    'stroke="black" stroke-width="6" marker-end="url(#m)"/><path d="M40 80H60" stroke="red" '
    'stroke-width="50"/>',
    "text": '<text x="5" y="90" font-size="90" font-family="sans-serif" fill="teal">Ao</text>',
}


@pytest.fixture(autouse=True)
def small_pictures(monkeypatch):
    monkeypatch.setattr(drawings, "PICTURE", 256)


@pytest.fixture
def svg(tmp_path):
    def write(content, root=""):
        (tmp_path / "art.svg").write_text(f"{HEAD} {root}>{content}</svg>", "utf-8")
        return tmp_path / "art.svg"

    return write


def premultiplied(pixels):
    return np.dstack([pixels[..., :3] * (pixels[..., 3:] / 255), pixels[..., 3]])


def data_address(media, data):
    return f"data:image/{media};base64,{base64.b64encode(data).decode()}"


def png_of(color):
    PIL.Image.new("RGB", (4, 4), color).save(packed := io.BytesIO(), "PNG")
    return packed.getvalue()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", [Jelly.from_svg, World.add_level], ids=["jelly", "level"])
@pytest.mark.parametrize("name", DRAWINGS)
def test_it_looks_as_resvg_draws_it(svg, shot, name, make):
    if name == "text" and not svg_fonts.font_options():
        pytest.skip("no font is installed")
    path, world = svg(DRAWINGS[name]), World()
    make(world, path)
    data = resvg_py.svg_to_bytes(svg_path=str(path), **svg_fonts.font_options())
    expected = np.array(PIL.Image.open(io.BytesIO(bytes(data)))).astype(int)
    error = abs(premultiplied(shot(world, (120, 120))) - premultiplied(expected)).max(axis=2)
    painted = np.count_nonzero(expected[..., 3])
    assert np.count_nonzero(error > 100) < 0.01 * painted
    assert np.median(error[expected[..., 3] > 0]) <= 2


def test_the_styles_of_the_root_apply_once(svg):
    path = svg(f"<style>svg{{opacity:.5}}</style><rect {BOX}/>", 'style="overflow:hidden"')
    assert pliant.Style(image=path).image.pixels[50, 50, 3] == pytest.approx(128, abs=1)


def test_what_is_solid_is_what_is_drawn(svg):
    path = svg(
        f'<clipPath id="c"><circle cx="50" cy="55" r="20"/></clipPath>'
        f'<rect {BOX} clip-path="url(#c)"/>'
    )
    assert Jelly.from_image(World(), path).area == pytest.approx(pi * 400, rel=0.02)
    [disc] = pliant.read_svg(path)
    assert (*disc.points.ravel(), disc.radius) == pytest.approx((50, 55, 20), abs=0.05)


def test_a_shadow_is_not_solid_in_a_level(svg):
    shadow = '<filter id="s" width="2" height="2"><feDropShadow dx="9" dy="9"/></filter>'
    [box] = pliant.read_svg(svg(f'{shadow}<rect {BOX} filter="url(#s)"/>'))
    assert sorted(box.points.tolist()) == [[15, 30], [15, 80], [85, 30], [85, 80]]


def test_a_hairline_in_a_large_level_is_still_a_line(svg):
    [line] = pliant.read_svg(svg('<path d="M0 0L9000 7000" stroke="#c84"/>'))
    assert (len(line.points), line.radius, line.color) == (2, 0.5, (204, 136, 68, 255))


def test_a_colour_that_is_given_replaces_a_gradient(svg):
    [box] = World().add_level(svg(DRAWINGS["gradient"]), style="lime")
    assert (box.style.image, box.style.color) == (None, (0, 255, 0, 255))


def test_from_image_takes_a_background_out_of_a_drawing(svg):
    path = svg(f'<rect width="120" height="120" fill="white"/><rect {BOX} fill="red"/>')
    jelly = Jelly.from_image(World(), path, background="white", scale=2)
    assert jelly.area == pytest.approx(4 * 3500, rel=0.03)
    assert jelly.center == pytest.approx((100, 110), abs=1)


def test_contours_are_finer_than_a_pixel():
    y, x = np.mgrid[:40, :40] + 0.5
    reach = np.hypot(x - 20.3, y - 19.6)
    alpha = 100 * np.clip(np.minimum(15.2 - reach, reach - 6) + 0.5, 0, 1)
    [ring] = contours(alpha.astype(np.uint8), np.array([(0, 0), (80, 80)]))
    assert ring.area == pytest.approx(4 * pi * (15.2**2 - 36), rel=0.02)
    assert ring.centroid.coords[0] == pytest.approx((40.6, 39.2), abs=0.2)


@pytest.mark.parametrize(
    ("bad", "words", "count"),
    [
        ('<path id="x" d="M0 0H9V9L5"/>', "<path> 'x' is damaged", 2),
        ('<g id="x"><path d="M0 0L1e300 9L5 70"/></g>', "<path> number 1 in 'x' is damaged", 1),
        ('<path d="M0 9H99" stroke="red" stroke-dasharray="9"/>', "solid across its gaps", 2),
        ('<circle r="5" fill="url(b.svg#a) red"/>', "<circle> number 1 is drawn without a", 2),
        ("<flowRoot><flowPara>Hi</flowPara></flowRoot>", "<flowRoot> number 1 is left out", 1),
        ('<image href="data:image/png;base64,AAAA"/>', "its picture is damaged", 1),
        (f'<image {BOX} href="{data_address("png", png_of("red"))}"/>', "it is a picture", 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_doubtful_shape_is_named_and_the_level_is_kept(svg, bad, words, count):
    path = svg(f"{bad}<rect {BOX}/>")
    for _ in range(2):  # the second time, it comes from the cache
        with pytest.warns(UserWarning, match=rf"art\.svg.*{words}") as caught:
            obstacles = World().add_level(path)
        assert caught[0].filename == __file__
        assert len(obstacles) == count
        assert obstacles[-1].position == pytest.approx((50, 55))


def test_what_is_off_the_page_is_kept_with_a_warning(svg):
    with pytest.warns(UserWarning, match="25% of it is off its page"):
        jelly = Jelly.from_svg(World(), svg('<rect x="-10" width="40" height="40"/>'))
    assert jelly.area == pytest.approx(1600)


def test_a_missing_font_is_named(svg):
    with pytest.warns(UserWarning, match="<text> 'word' (is in another font|needs a font)"):
        pliant.read_svg(svg(f'<text id="word" y="20" font-family="No Such">A</text><rect {BOX}/>'))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("angle", range(5, 50, 5))
def test_a_shape_may_touch_itself(svg, angle):
    path = svg(f'<path d="M0 0L90 30V90H60L30 10L20 90H0Z" transform="rotate({angle})"/>')
    rings = [each.points @ (1, 1j) for each in World().add_level(path)]
    area = sum((ring.conj() * np.roll(ring, -1)).imag.sum() / 2 for ring in rings)
    assert area == pytest.approx(90 * 75 - 40 * 80 / 2, rel=0.01)


def test_embedded_pictures_are_drawn(svg):
    inner = f'{HEAD}><rect width="120" height="120" fill="blue"/></svg>'.encode()
    addresses = data_address("png", png_of("red")), data_address("svg+xml", inner)
    path = svg(
        "".join(
            f'<image x="{k}0" width="10" height="10" href="{a}"/>' for k, a in enumerate(addresses)
        )
    )
    pixels = Jelly.from_svg(World(), path).style.image.pixels
    assert pixels[60, [60, 200]].tolist() == [[255, 0, 0, 255], [0, 0, 255, 255]]


REFERENCES = [
    '<image {box} href="{file}"/>',
    '<image {box} xlink:href=" {name}"/>',
    '<image {box} href="#x/../{name}"/>',
    '<image {box} href="data:x/../{name}"/>',
    '<image {box} href="#a" xlink:href="{file}"/>',
    '<image {box} href="{embedding}"/>',
    '<filter id="f"><feImage href="{file}"/></filter><rect {box} filter="url(#f)"/>',
    '<filter id="f"><feImage href="#x/../{name}"/></filter><rect {box} filter="url(#f)"/>',
    '<use href="{file}#a"/><style>@import url({file});</style>',
    '<rect width="0" height="9" fill="url({file}#a)" mask="url({file}#a)"/>',
]


@pytest.mark.skipif(sys.platform != "linux", reason="it watches a file with inotify")
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_nothing_that_it_refers_to_is_opened(svg, tmp_path, monkeypatch):
    """The renderer is not Python, so no audit hook would see it."""
    monkeypatch.chdir(tmp_path)
    for folder in ("#x", "data:x"):
        (tmp_path / folder).mkdir()
    (file := tmp_path / "other.png").write_bytes(png_of("red"))
    library, in_open = ctypes.CDLL(None), 0x20
    if (watch := library.inotify_init()) < 0:
        pytest.skip("inotify is not available")
    library.inotify_add_watch(watch, bytes(file), in_open)
    inner = f'{HEAD}><image {BOX} href="{file}"/></svg>'
    fields = {"file": file, "name": file.name, "embedding": data_address("svg+xml", inner.encode())}
    try:
        for reference in REFERENCES:
            path = svg(reference.format(box=BOX, **fields) + '<rect width="9" height="9"/>')
            assert Jelly.from_svg(World(), path).area == pytest.approx(81, rel=0.03)
            assert len(World().add_level(path)) == 1
        path.write_text(f'<!DOCTYPE svg [<!ENTITY x SYSTEM "{file}">]><svg>&x;</svg>')
        with pytest.raises(PliantError, match="entity"):
            Jelly.from_svg(World(), path)
        assert not select.select([watch], [], [], 0)[0]
        resvg_py.svg_to_bytes(inner)
        assert select.select([watch], [], [], 0)[0]
    finally:
        os.close(watch)


def test_a_part_is_painted_alone_in_the_pixels_of_the_whole(svg):
    path = svg("""<defs><circle id="ear" r="10"/></defs>
        <g id="g1" inkscape:label="Ears"><use href="#ear" x="10" y="10"/>
        <use href="#ear" x="70" y="10"/></g>
        <rect id="head" y="10" width="80" height="70" fill="pink"/>""")
    drawing, box = open_drawing(path), drawings.drawing_art(path).box
    for name, area in {"Ears": 200 * pi, "ear": 200 * pi, "head": 5600}.items():
        mask = sum(parts.mask_of(drawing, box, c) for c in parts.named_chains(drawing, "", name))
        assert mask.mean() / 255 * 80 * 80 == pytest.approx(area, rel=0.01)
    assert not mask[:30].any()
