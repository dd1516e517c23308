"""manim needs the system's Pango and Cairo, so this file runs only when it is named."""

import runpy

import av
import manim
import numpy as np
import pytest

import pliant


@pytest.fixture(autouse=True)
def small(tmp_path):
    settings = {"pixel_width": 400, "pixel_height": 300, "frame_rate": 10}
    with manim.tempconfig({**settings, "frame_width": 32 / 3, "media_dir": tmp_path}):
        yield


def frames_of(scene):
    scene.render()
    with av.open(str(scene.renderer.file_writer.movie_file_path)) as movie:
        return np.array([frame.to_ndarray(format="rgb24") for frame in movie.decode(video=0)], int)


def test_it_fills_the_frame_with_the_exported_picture(sampler, unlike):
    camera = manim.Camera()
    camera.capture_mobject(pliant.draw.manim(sampler, background="black"))
    assert unlike(camera.pixel_array) < 0.01


def test_a_stone_falls_in_the_scenes_time_wherever_the_mobject_is_put():
    world = pliant.World(gravity=(0, -2))
    world.add_particle((0, 1), name="stone", style={"color": "white", "size": 0.4})

    class Fall(manim.Scene):
        def construct(self):
            self.shown = pliant.draw.manim(world, view=(-2, -2, 2, 2)).scale(0.5).shift(manim.RIGHT)
            self.add(self.shown).wait(1)

    frames = frames_of(scene := Fall())
    rows, columns = np.array([np.argwhere(f[..., 0] > 100).mean(axis=0) + 0.5 for f in frames]).T
    assert rows == pytest.approx(150 - 37.5 * (1 - (np.arange(10) / 10) ** 2), abs=1.5)
    assert columns == pytest.approx(237.5, abs=1)
    stone = scene.shown.world["stone"]
    drawn = scene.shown.world.drawn_positions[stone.index]
    assert scene.shown.point(stone) == pytest.approx((1, drawn[1], 0))
    assert world.time == 0


def test_the_example(examples):
    frames = frames_of(runpy.run_path(examples / "manim_swing.py")["Swing"]())
    assert len(frames) == 35
    columns = [np.argwhere(f[..., 0] - f[..., 1] > 90)[:, 1].mean() for f in frames[5:]]
    assert max(columns) > 280
    assert min(columns) < 120
