"""One drawing as a whole level: its layers, its markers, and a drawing as a picture."""

import numpy as np
import pytest

import pliant
from pliant import Blob, PliantError, World

LEVEL = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 300"
  xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape">
<defs><circle id="coin" r="5" fill="gold"/></defs>
<g id="layer1" inkscape:label="Ground" transform="translate(0 200)">
  <rect id="floor" width="400" height="100" fill="green"/>
  <g id="steps"><rect y="-20" width="40" height="20"/></g>
</g>
<g id="coins"><use href="#coin" x="50" y="60"/><use id="last" href="#coin" x="80" y="60"/></g>
<g id="secret" style="display:none"><circle r="9"/></g>
<path id="vine" d="M200 10V110" fill="none" stroke="#102030" stroke-width="6"/>
</svg>"""


@pytest.fixture
def level(tmp_path):
    (tmp_path / "level.svg").write_text(LEVEL)
    return tmp_path / "level.svg"


@pytest.mark.parametrize(
    ("group", "centers"),
    [
        ("Ground", [(200, 250), (20, 190)]),
        ("layer1", [(200, 250), (20, 190)]),
        ("steps", [(20, 190)]),
        ("coins", [(50, 60), (80, 60)]),
        ("last", [(80, 60)]),
        ("vine", [(200, 60)]),
        (None, [(200, 250), (20, 190), (50, 60), (80, 60), (200, 60)]),
    ],
)
def test_a_group_is_found_by_its_label_or_id(level, group, centers):
    shapes = pliant.read_svg(level, group=group)
    obstacles = World().add_level(level, group=group)
    assert [shape.center for shape in shapes] == pytest.approx(np.array(centers), abs=1e-6)
    assert [each.position for each in obstacles] == pytest.approx(np.array(centers), abs=1e-6)


def test_shapes_are_placed_as_obstacles_are(level):
    placing = {"group": "vine", "position": (1, 3), "scale": 0.01}
    [vine] = pliant.read_svg(level, y_up=True, **placing)
    [obstacle] = World(gravity=(0, -9.81)).add_level(level, **placing)
    assert vine.points == pytest.approx(np.array([(3, 2.9), (3, 1.9)]))
    assert vine.points == pytest.approx(obstacle.points)
    assert (vine.name, vine.closed, vine.color) == ("vine", False, (16, 32, 48, 255))
    assert vine.radius == pytest.approx(0.03)


@pytest.mark.parametrize(
    ("group", "message"),
    [("ground", "did you mean 'Ground'"), ("secret", "'secret' is hidden"), (3, "must be a str")],
)
def test_a_wrong_group_is_named(level, group, message):
    world = World()
    with pytest.raises(PliantError, match=message):
        world.add_level(level, group=group)
    assert not world.obstacles


def test_a_picture_has_no_groups():
    with pytest.raises(PliantError, match="only an SVG drawing has groups"):
        World().add_level(np.full((4, 4, 4), 200, np.uint8), group="ground")


def test_a_style_is_checked_and_reads_its_picture_when_it_is_made(level):
    style = pliant.Style(image=level, color="red")
    level.unlink()
    assert Blob(World(), (0, 0), 1, style=style).style.color == (255, 0, 0, 255)
    with pytest.raises(PliantError, match=r"style\.edge is not a colour"):
        pliant.Style(edge="rde")


def test_a_body_wears_a_drawing_and_keeps_it_when_saved(tmp_path, shot):
    halves = '<path d="M5 5H7V9H5Z" fill="red"/><path d="M7 5H9V9H7Z" fill="blue"/>'
    face = tmp_path / "face.SVG"
    face.write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{halves}</svg>')
    world = World()
    Blob(world, (100, 100), 80, style={"image": face})
    face.write_text(face.read_text().replace("red", "lime"))
    Blob(edited := World(), (100, 100), 80, style={"image": face})
    assert shot(edited)[100, 60].tolist() == [0, 255, 0, 255]
    face.unlink()
    for name in ("saved.toml", "saved.pliant"):
        world.save(tmp_path / name)
        pixels = shot(pliant.load(tmp_path / name))
        assert pixels[100, [60, 140]].tolist() == [[255, 0, 0, 255], [0, 0, 255, 255]]
    with pytest.raises(PliantError, match=r"style\.image .* is not there"):
        Blob(world, (0, 0), 1, style={"image": face})
