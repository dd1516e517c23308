"""Small drawings and pictures that ask for much work."""

import numpy as np
import PIL.Image
import pytest
import shapely
import svgelements

from pliant import Jelly, PliantError, Style, World, read_svg
from pliant._assets import crossings, drawings, images, painting
from pliant._base.geometry import windings
from pliant._base.segments import winding_numbers


@pytest.fixture
def svg(tmp_path):
    def write(content):
        (tmp_path / "art.svg").write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg">{content}</svg>'
        )
        return tmp_path / "art.svg"

    return write


def scribble(count):
    return np.random.default_rng(0).uniform(0, 1000, (count, 2)).round(2)


def polygon(points, more=""):
    return f'<polygon points="{" ".join(f"{x},{y}" for x, y in points)}" {more}/>'


def doubled(shape, times):
    groups = "".join(
        f'<g id="g{i + 1}"><use href="#g{i}"/><use href="#g{i}"/></g>' for i in range(times)
    )
    return f'<defs><g id="g0">{shape}</g>{groups}</defs><use href="#g{times}"/>'


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail(f"{name} was called"))


def test_a_tangled_path_is_refused_before_it_is_filled(svg, monkeypatch):
    forbid(monkeypatch, shapely, "polygonize")
    with pytest.raises(PliantError, match="its lines cross more than 100,000 times"):
        read_svg(svg(polygon(scribble(3000))))


def test_shapes_that_cross_each_other_make_a_level_but_not_one_jelly(svg, monkeypatch):
    monkeypatch.setattr(crossings, "MOST_CROSSINGS", 99)
    bars = [f'<path d="M0 {i}H11M{i} 0V0" stroke="red"/>' for i in range(1, 11)]
    posts = [f'<path d="M{i} 0V11" stroke="red"/>' for i in range(1, 11)]
    path, world = svg("".join(bars + posts)), World()
    with pytest.raises(PliantError, match="cross more than 99 times"):
        Jelly.from_svg(world, path)
    assert not world.bodies
    assert len(world.add_level(path)) == 20
    monkeypatch.setattr(crossings, "MOST_CROSSINGS", 100)
    assert Jelly.from_svg(world, path).area == pytest.approx(130, rel=0.15)


def test_segments_that_lie_over_each_other_are_limited(svg, monkeypatch):
    monkeypatch.setattr(crossings, "MOST_NEIGHBOURS", 1000)
    hatching = "".join(f"M{i} 0l900 900" for i in range(50))
    with pytest.raises(PliantError, match="more than 1,000 pairs of its segments"):
        read_svg(svg(f'<path d="{hatching}" stroke="red"/>'))


def test_the_points_of_clones_are_counted_before_they_are_parsed(svg, monkeypatch):
    forbid(monkeypatch, svgelements.SVG, "parse")
    with pytest.raises(PliantError, match="over 300,000 points"):
        read_svg(svg(doubled(polygon(scribble(600)), 9)))


def test_coats_of_translucent_paint_are_limited(svg, monkeypatch):
    monkeypatch.setattr(painting, "MOST_COATS", 7)
    with pytest.raises(PliantError, match="cover it more than 7 times over"):
        Style(image=svg(doubled('<rect width="9" height="9" opacity="0.5"/>', 3)))
    opaque = Style(image=svg(doubled('<rect width="9" height="9" fill="red"/>', 3)))
    assert opaque.image.pixels[500, 500].tolist() == [255, 0, 0, 255]


def test_translucent_paint_is_laid_over_what_is_beneath(svg):
    shapes = '<rect width="6" height="9" fill="red"/>'
    shapes += '<rect x="3" width="6" height="9" fill="#0064c8" opacity="0.4"/>'
    row = Style(image=svg(shapes)).image.pixels[500].astype(int)
    assert row[500] == pytest.approx([153, 40, 80, 255], abs=1)
    assert row[900] == pytest.approx([0, 100, 200, 102], abs=1)


def test_winding_numbers_match_a_sum_over_every_edge():
    ring, points = scribble(40), scribble(540)[40:]
    edges = ring, np.roll(ring, -1, axis=0)
    expected = [windings(point, *edges).sum() for point in points]
    assert winding_numbers(points, *edges).tolist() == expected
    assert len(set(expected)) > 3


@pytest.mark.parametrize("rule", ["nonzero", "evenodd"])
def test_many_faces_are_joined_as_few_are(rule, monkeypatch):
    ring = scribble(40)[[*range(40), 0]]
    few = drawings._filled([ring], rule == "evenodd")
    monkeypatch.setattr(drawings, "MANY_FACES", 0)
    many = drawings._filled([ring], rule == "evenodd")
    assert many.is_valid
    assert many.symmetric_difference(few).area < 1e-9 * few.area


def test_a_sieve_keeps_only_the_holes_that_can_be_meshed(svg):
    holes = "".join(f"M{x} {y}h1v1h-1z" for x in range(4, 200, 4) for y in range(4, 96, 4))
    path = svg(f'<path fill-rule="evenodd" d="M0 0H200V200H0zM60 120h80v50h-80z{holes}"/>')
    assert Jelly.from_svg(World(), path).area == pytest.approx(200 * 200 - 80 * 50, rel=0.02)


def test_a_picture_is_decoded_again_only_once_its_file_has_changed(tmp_path, monkeypatch):
    path, decoded, decode = tmp_path / "it.png", [], images._decode
    monkeypatch.setattr(images, "_decode", lambda *given: decoded.append(1) or decode(*given))
    for uses, width in enumerate((20, 30), 1):
        PIL.Image.new("RGB", (width, 10), "red").save(path)
        assert {Style(image=path).image.pixels.shape for _ in range(3)} == {(10, width, 4)}
        areas = [Jelly.from_image(World(), path).area for _ in range(3)]
        assert areas == pytest.approx([10 * width] * 3, rel=0.01)
        assert len(decoded) == 2 * uses
