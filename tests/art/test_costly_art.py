"""Small drawings and pictures that ask for much work."""

import numpy as np
import PIL.Image
import pytest
import shapely
import svgelements

from pliant import Jelly, PliantError, Style, World, read_svg
from pliant._assets import crossings, drawings, images, painting, svg_outlines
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


def test_a_tangled_path_is_traced_and_not_filled(svg, monkeypatch):
    points = scribble(300)
    forbid(monkeypatch, svg_outlines, "_filled")
    path = svg(polygon(points, 'stroke="black" stroke-width="40" stroke-linejoin="round"'))
    hull = shapely.MultiPoint(points).convex_hull.buffer(20)
    assert Jelly.from_svg(World(), path).area == pytest.approx(hull.area, rel=0.08)
    assert read_svg(path)[0].closed


def test_segments_that_lie_over_each_other_count_as_tangled(monkeypatch):
    hatching = [np.array([(i, 0), (i + 900, 900.0)]) for i in range(50)]
    assert not crossings.is_tangled(hatching)
    monkeypatch.setattr(crossings, "MOST_NEIGHBOURS", 1000)
    assert crossings.is_tangled(hatching)


def test_plain_shapes_are_not_painted_one_by_one(svg, monkeypatch):
    forbid(monkeypatch, painting, "paint")
    tiles = '<g fill="teal"><rect width="9" height="9"/><circle r="3" style="fill:#f00"/></g>'
    assert [each.color for each in read_svg(svg(tiles))] == [(0, 128, 128, 255), (255, 0, 0, 255)]


def test_patterns_within_patterns_are_counted_before_they_are_painted(svg, monkeypatch):
    forbid(monkeypatch, painting, "paint")
    rects = [f'<rect width="9" height="9" fill="url(#p{k})"/>' for k in range(9)]
    patterns = [
        f'<pattern id="p{k + 1}" width="1" height="1">{rects[k] * 9}</pattern>' for k in range(8)
    ]
    with pytest.raises(PliantError, match="repeat more than 1,000,000 elements"):
        Style(image=svg("".join(patterns) + rects[8]))


def test_the_points_of_clones_are_counted_before_they_are_parsed(svg, monkeypatch):
    forbid(monkeypatch, svgelements.SVG, "parse")
    with pytest.raises(PliantError, match="over 300,000 points"):
        read_svg(svg(doubled(polygon(scribble(600)), 9)))


def test_coats_of_paint_are_limited(svg, monkeypatch):
    monkeypatch.setattr(drawings, "MOST_COATS", 7)
    forbid(monkeypatch, painting, "paint")
    with pytest.raises(PliantError, match="cover it more than 7 times over"):
        Style(image=svg(doubled('<rect width="9" height="9" opacity="0.5"/>', 3)))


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
    few = svg_outlines._filled([ring], rule == "evenodd")
    monkeypatch.setattr(svg_outlines, "MANY_FACES", 0)
    many = svg_outlines._filled([ring], rule == "evenodd")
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
