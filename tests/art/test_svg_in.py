"""SVG drawings, against the areas that geometry gives."""

import gzip
from math import pi

import numpy as np
import pytest
import shapely

from pliant import Jelly, PliantError, World

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
BOX = '<rect x="10" y="20" width="80" height="40"/>'
NESTED = "M0 0H90V90H0Z M30 30H60V60H30Z"


@pytest.fixture
def svg(tmp_path):
    def write(content, root='width="200" height="200"'):
        (tmp_path / "art.svg").write_text(f"<svg {NAMESPACES} {root}>{content}</svg>", "utf-8")
        return tmp_path / "art.svg"

    return write


@pytest.mark.parametrize(
    ("content", "area", "center"),
    [
        (BOX, 3200, (50, 40)),
        ('<circle cx="50" cy="60" r="40"/>', pi * 1600, (50, 60)),
        ('<ellipse rx="40" ry="20" transform="translate(90 50) skewX(40)"/>', pi * 800, (90, 50)),
        ('<rect width="80" height="80" rx="20"/>', 6400 - (4 - pi) * 400, (40, 40)),
        ('<path d="M0 0Q50 150 100 0"/>', 5000, (50, 30)),
        ('<path d="m0 0c0 100 100 100 100 0z"/>', 6000, (50, 225 / 7)),
        ('<path d="M0 0A50 50 0 0 0 100 0Z"/>', pi * 1250, (50, 200 / 3 / pi)),
        ('<polygon points="0,0 90,0 0,90"/>', 4050, (30, 30)),
        (f'<g transform="scale(2 1)"><g transform="rotate(90)">{BOX}</g></g>', 6400, (-80, 50)),
        (f'<path d="{NESTED}"/>', 8100, (45, 45)),
        (f'<path d="{NESTED}" style="fill-rule:evenodd"/>', 7200, (45, 45)),
        ('<path d="M0 0H90V90H0Z M30 30V60H60V30Z"/>', 7200, (45, 45)),
        ('<circle r="40" fill="none" stroke="red" stroke-width="20"/>', pi * 1600, (0, 0)),
        (f'<defs><g id="a">{BOX}</g></defs><use xlink:href="#a" x="100"/>', 3200, (150, 40)),
        (f'<symbol id="a">{BOX}</symbol><use href="#a" y="10"/>', 3200, (50, 50)),
        (f'{BOX}<g style="display:none"><circle r="99"/></g>', 3200, (50, 40)),
        (f'<style>.x{{fill:none}}</style>{BOX}<circle class="x" r="99"/>', 3200, (50, 40)),
        (f'{BOX}<circle r="99" opacity="0"/><circle r="0"/><path d=""/><path/>', 3200, (50, 40)),
    ],
)
@pytest.mark.filterwarnings("ignore:.*off its page")
def test_shapes(svg, content, area, center):
    jelly = Jelly.from_svg(World(), svg(content))
    assert jelly.area == pytest.approx(area, rel=0.025)
    assert jelly.center == pytest.approx(center, abs=0.8)
    covered = shapely.union_all(
        [
            (
                shapely.Polygon
                if o.closed
                else shapely.multipoints
                if len(o.points) < 2
                else shapely.LineString
            )(o.points).buffer(o.radius)
            for o in World().add_level(svg(content))
        ]
    )
    assert covered.area == pytest.approx(area, rel=0.005)


@pytest.mark.parametrize(
    ("root", "scale"),
    [
        ('width="210mm" height="297mm" viewBox="0 0 210 297"', 96 / 25.4),
        ('width="2in" height="144pt" viewBox="0 0 96 96"', 2),
        ('viewBox="0 0 100 100"', 1),
        ('width="100%" height="100%" viewBox="0 0 100 100"', 1),
        ('width="300" viewBox="0 0 100 100"', 3),
        ("", 1),
    ],
)
def test_units(svg, root, scale):
    [box] = World().add_level(svg(BOX, root), position=(1, 2), scale=0.5)
    assert box.position == pytest.approx(np.array([25, 20]) * scale + (1, 2), rel=1e-4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gzip"])
def test_encodings(svg, encoding):
    path = svg(BOX.replace("<rect", '<rect id="café"'))
    text = '\r\n<?xml version="1.0" encoding="UTF-8"?>\r\n' + path.read_text("utf-8")
    path.write_bytes(gzip.compress(text.encode()) if encoding == "gzip" else text.encode(encoding))
    assert World().add_level(path, name="x")[0].name == "x.café"


def test_a_jelly_wears_the_drawings_colours(svg, shot):
    path = svg("""
        <linearGradient id="a">
            <stop stop-color="#f00"/><stop offset="1" style="stop-color:#00f"/>
        </linearGradient>
        <rect x="20" y="20" width="160" height="100" fill="url(#a)"/>
        <circle cx="60" cy="70" r="25" fill="lime" stroke="white" stroke-width="8"/>
        <rect x="120" y="40" width="30" height="30" fill="white" fill-opacity="0.5"/>""")
    picture = shot(Jelly.from_svg(World(), path).world)
    expected = [(15, 0, 240, 255), (0, 255, 0, 255), (255,) * 4, (167, 128, 216, 255), (0,) * 4]
    assert picture[[110, 70, 70, 50, 10], [170, 60, 85, 130, 10]] == pytest.approx(
        np.array(expected), abs=2
    )


def test_a_level_has_discs_lines_names_and_a_cave_that_holds_a_ball(svg):
    world = World()
    path = svg(f"""
        <circle id="peg" cx="150" cy="20" r="9" fill="red"/>
        <path id="rail" d="M120 90L190 99" fill="none" stroke="blue" stroke-width="6"/>
        <path id="cave" d="{NESTED}" fill-rule="evenodd"/>""")
    world.add_level(path, name="level")
    peg, rail = world["level.peg"], world["level.rail"]
    assert (len(peg.points), peg.radius, peg.style.color) == (1, pytest.approx(9), (255, 0, 0, 255))
    assert (rail.closed, rail.radius) == (False, 3)
    ball = world.add_particle((45, 40), radius=4)
    world.step(60)
    assert ball.position == pytest.approx((45, 56), abs=0.1)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "blank"),
        ('<rect width="9" height="9" fill="none"/>', "blank"),
        ("<g>", "damaged"),
        ('<path id="bad" d="M0 0L9 0L5"/>', "<path> 'bad' is damaged"),
        ('<path d="M0 0L1e300 9L5 70"/>', "out of range"),
        ('<g id="a"><use href="#a"/></g>', "clone of itself"),
        (
            "".join(f'<g id="g{k + 1}">' + f'<use href="#g{k}"/>' * 9 + "</g>" for k in range(9)),
            "too large",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_drawing_is_named(svg, content, words):
    with pytest.raises(PliantError, match=rf"art\.svg.*{words}"):
        Jelly.from_svg(World(), svg(content))
