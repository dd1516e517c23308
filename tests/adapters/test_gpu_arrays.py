"""The arrays by themselves, and drawn by pyglet on real OpenGL."""

import numpy as np
import pytest
from PIL import Image

import pliant
from pliant._scene import gallery_names
from pliant.draw import Camera, meshes

DRAW = """
import sys, pyglet, pliant
window, camera = pyglet.window.Window(800, 600), pliant.draw.Camera((400, 300))
own_shape = pyglet.shapes.Rectangle(0, 0, 4, 4, color=(0, 0, 0))
for _ in range(2):
    pliant.draw.pyglet(window, pliant.load(sys.argv[1]), camera=camera, background="black")
    own_shape.draw()
pyglet.image.get_buffer_manager().get_color_buffer().save(sys.argv[2])
"""


def area_of(world):
    [mesh] = meshes(world, Camera((400, 300)))
    a, b, c = (mesh.vertices.astype(float) @ (1, 1j))[mesh.indices.T]
    return abs(((b - a).conj() * (c - a)).imag).sum() / 2


def test_triangles_cover_a_shape_and_its_edge_once():
    disc, hook, capsule = pliant.World(), pliant.World(), pliant.World()
    disc.add_particle((90, 90), radius=40, style={"edge": "red", "edge_width": 10})
    assert area_of(disc) == pytest.approx(np.pi * 50**2, rel=0.01)
    corners = [(0, 0), (90, 0), (90, 10), (10, 10), (10, 90), (0, 90)]
    hook.add_obstacle(corners, style={"edge_width": 0})
    assert area_of(hook) == pytest.approx(1700)
    capsule.add_obstacle([(50, 50), (150, 50)], radius=20, style={"edge_width": 0})
    assert area_of(capsule) == pytest.approx(4000 + np.pi * 400, rel=0.01)


@pytest.mark.parametrize("name", gallery_names())
def test_every_gallery_scene_gives_sound_arrays(name):
    world, camera = pliant.load(name), Camera((640, 480))
    camera.fit(world)
    world.step(20)
    made = meshes(world, camera)
    assert made
    for mesh, again in zip(made, meshes(world, camera), strict=True):
        arrays = mesh.vertices, mesh.uvs, mesh.colors, mesh.indices, mesh.image
        assert [array.dtype.char for array in arrays] == ["f", "f", "B", "I", "B"]
        assert all(array.flags.c_contiguous and np.isfinite(array).all() for array in arrays)
        assert mesh.indices.max() < len(mesh.vertices) == len(mesh.uvs) == len(mesh.colors)
        assert mesh.image is again.image


def test_pyglet_draws_the_exported_picture(sampler, unlike, with_gl, tmp_path):
    sampler.save(tmp_path / "sampler.pliant")
    with_gl(DRAW, tmp_path / "sampler.pliant", tmp_path / "gl.png")
    with Image.open(tmp_path / "gl.png") as image:
        assert unlike(image.convert("RGB").reduce(2)) < 0.02


def test_the_pyglet_example(check_gl_example):
    check_gl_example("pyglet_window.py")
