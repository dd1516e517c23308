"""A snake that lies across itself has its head end on top, with its own edge, on every host."""

from io import BytesIO
from pathlib import Path

import numpy as np
import pygame
import pytest
import resvg_py
from matplotlib.figure import Figure
from PIL import Image

import pliant

SIDE, EDGE, MARGIN = 400, 4, 1.3  # pixels
RED, WHITE, BLUE, GREEN = (255, 0, 0), (255, 255, 255), (0, 0, 255), (0, 255, 0)
SPOTS = [  # all on its back half, but for those on its head
    {"at": 0.6, "to": 1, "size": 0.02, "color": GREEN},
    {"shape": "stripe", "at": 0.6, "to": 1, "width": 0.01, "color": GREEN},
    {"size": 0.02, "color": BLUE},
]
DRAW = """
import sys, pyglet, pliant
window, camera = pyglet.window.Window(400, 400), pliant.draw.Camera((400, 400))
pliant.draw.pyglet(window, pliant.load(sys.argv[1]), camera=camera, background="black")
pyglet.image.get_buffer_manager().get_color_buffer().save(sys.argv[2])
"""


def coiled(**options):
    """120 segments, in two turns and more."""
    world = pliant.World(gravity=(0, 0), bounds=(0, 0, SIDE, SIDE))
    preset = {"base": "snake", "parts": SPOTS, "sway": 0.02}
    snake = pliant.Creature(world, (150, 150), preset=preset, segments=120, girth=1.5, **options)
    for frame in range(420):
        snake.direction = np.cos(frame / 22) + 0.12, np.sin(frame / 22)
        world.step()
    return world, snake


class Layers:
    """For each pixel, the foremost stretch of the spine that comes near it, and how near."""

    def __init__(self, snake):
        joints = np.arange(0, 120.1, 0.5)
        columns = (*snake.spine.T, [each.radius for each in snake.particles])
        x, y, radii = (np.interp(joints, np.arange(121), each).astype("f") for each in columns)
        down, across = np.ogrid[0.5:SIDE, 0.5:SIDE]
        self.depth, self.joint = np.full((2, SIDE, SIDE), np.inf)
        self.over_more = np.zeros((SIDE, SIDE), bool)
        for k, joint in enumerate(joints):
            box = np.s_[
                max(int(y[k]) - 25, 0) : int(y[k]) + 25, max(int(x[k]) - 25, 0) : int(x[k]) + 25
            ]
            depth = np.hypot(across[:, box[1]] - x[k], down[box[0]] - y[k]) - radii[k]
            self.joint[box][(depth < EDGE + MARGIN) & np.isinf(self.joint[box])] = joint
            same = (joint >= self.joint[box]) & (joint < self.joint[box] + 7)
            self.depth[box][same] = np.minimum(self.depth[box], depth)[same]
            self.over_more[box] |= (joint > self.joint[box] + 12) & (depth < 0)
        front = (self.joint > 3) & (self.joint < 90)
        self.fill = front & (self.depth < -MARGIN)
        self.edge = front & (abs(self.depth - EDGE / 2) < EDGE / 2 - MARGIN)


@pytest.fixture(scope="module")
def scene():
    world, snake = coiled(style={"color": RED, "edge": WHITE, "edge_width": EDGE})
    layers = Layers(snake)
    assert (layers.fill & layers.over_more).sum() > 3000
    assert (layers.edge & layers.over_more).sum() > 300
    return world, snake, layers


def on_pygame(world, request):
    surface = pygame.Surface((SIDE, SIDE), depth=32)
    pliant.draw.pygame(surface, world, background="black")
    return pygame.surfarray.array3d(surface).swapaxes(0, 1)


def exported(world, request, suffix):
    path = request.getfixturevalue("tmp_path") / f"a.{suffix}"
    return pliant.render(world, path, size=(SIDE, SIDE), background="black")[0]


def in_a_png(world, request):
    with Image.open(exported(world, request, "png")) as image:
        return image.convert("RGB")


def in_an_svg(world, request):
    data = resvg_py.svg_to_bytes(svg_path=str(exported(world, request, "svg")))
    return Image.open(BytesIO(bytes(data)))


def on_matplotlib(world, request):
    figure = Figure((SIDE / 100, SIDE / 100))
    pliant.draw.matplotlib(figure.add_axes((0, 0, 1, 1), facecolor="black"), world)
    figure.savefig(file := BytesIO(), dpi=100)
    return Image.open(file)


def on_pyglet(world, request):
    folder = request.getfixturevalue("tmp_path")
    world.save(folder / "a.pliant")
    request.getfixturevalue("with_gl")(DRAW, folder / "a.pliant", folder / "gl.png")
    with Image.open(folder / "gl.png") as image:
        return image.convert("RGB")


def on_a_page(world, request):
    request.getfixturevalue("monkeypatch").syspath_prepend(Path(__file__).parents[1] / "web")
    from native_host import Host

    return Host(world, size=(SIDE, SIDE), background="black").picture()


@pytest.mark.parametrize(
    "draw", [on_pygame, in_a_png, in_an_svg, on_matplotlib, on_pyglet, on_a_page]
)
def test_the_head_end_is_on_top_with_its_edge_and_no_seam(scene, draw, request):
    world, snake, layers = scene
    pixels = np.asarray(draw(world, request), int)[..., :3]
    assert abs(pixels[layers.fill] - RED).max() < 24
    assert (abs(pixels[layers.edge] - WHITE).max(axis=1) < 24).mean() > 0.99
    x, y = snake.spine[0].astype(int)
    assert tuple(pixels[y, x]) == BLUE
    assert (pixels == GREEN).all(axis=2).any()


def test_a_picture_on_it_has_its_head_end_on_top_too():
    shades = np.full((6, 120, 4), 255, np.uint8)
    shades[..., 0] = np.linspace(240, 0, 120)  # twice the number of the joint
    world, snake = coiled(style={"image": shades, "sampling": "smooth"})
    layers = Layers(snake)
    near_spine = layers.fill & layers.over_more & (layers.depth < -8)
    assert near_spine.sum() > 500
    joints = on_pygame(world, None)[near_spine][:, 0] / 2
    assert abs(joints - layers.joint[near_spine]).max() < 6
