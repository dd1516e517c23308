"""Pictures and animations, read back by Pillow and by SDL."""

import os
import subprocess
import sys

import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence

import pliant
from pliant import PliantError, World


def glider(**options):
    """A white ball that crosses at 100 a second."""
    world = World(gravity=(0, 0), **{"bounds": (0, 0, 300, 60), **options})
    style = {"color": "white", "shape": "square", "edge_width": 0}
    world.add_particle((20, 30), velocity=(100, 0), radius=8, style=style)
    return world


def center(image):
    light = np.asarray(image.convert("L"), float).T
    return (np.indices(light.shape) * light).sum(axis=(1, 2)) / light.sum() + 0.5


def test_a_png_shows_the_moment_asked_for_and_leaves_the_world_alone(tmp_path):
    world = glider()
    pliant.render(world, tmp_path / "a.PNG", seconds=1.234, background="black")
    with Image.open(tmp_path / "a.PNG") as image:
        assert image.size == (300, 60)
        assert center(image) == pytest.approx((143.4, 30), abs=0.02)
    assert world.time == 0
    assert world.positions.tolist() == [[20, 30]]


@pytest.mark.parametrize(("fps", "frames"), [(None, 60), (1, 2), (24, 48), (50, 100), (240, 100)])
@pytest.mark.parametrize("dt", [1 / 60, 0.5])
def test_a_gif_plays_at_true_speed(tmp_path, fps, frames, dt):
    pliant.render(glider(dt=dt), tmp_path / "a.gif", seconds=2, fps=fps, background="black")
    elapsed = 0
    with Image.open(tmp_path / "a.gif") as image:
        assert (image.n_frames, image.info["loop"]) == (frames, 0)
        for frame in ImageSequence.Iterator(image):
            assert center(frame) == pytest.approx((20 + elapsed / 10, 30), abs=0.05)
            assert frame.info["duration"] >= 20
            elapsed += frame.info["duration"]
    assert elapsed == 2000


def test_a_gif_is_close_to_the_png_and_what_is_still_does_not_flicker(tmp_path):
    world = World(gravity=(0, 0), bounds=(0, 0, 400, 200))
    for i in range(4):
        world.add_particle((50 + 100 * i, 50), radius=40)
        pliant.Blob(world, (40 + 70 * i, 150), 30, velocity=(90, 0))
    pliant.render(world, tmp_path / "a.gif", seconds=1, fps=10)
    pliant.render(world, tmp_path / "a.png", seconds=0.9)
    with Image.open(tmp_path / "a.gif") as gif, Image.open(tmp_path / "a.png") as png:
        frames = np.array([frame.convert("RGB") for frame in ImageSequence.Iterator(gif)], int)
        errors = abs(frames[-1] - np.asarray(png))
    assert errors.mean() < 1
    assert not errors[0].any()
    assert (frames[:, :100] == frames[0, :100]).all()
    by_sdl = pygame.image.load(tmp_path / "a.gif")
    assert all(by_sdl.get_at((x, 50))[:3] == tuple(frames[0, 50, x]) for x in range(400))


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
def test_a_clear_background_stays_clear(tmp_path, name):
    pliant.render(glider(), tmp_path / name, seconds=1, background=(0, 0, 0, 0))
    with Image.open(tmp_path / name) as image:
        image.seek(image.n_frames - 1)
        assert np.asarray(image.convert("RGBA"))[..., 3].sum() / 255 == pytest.approx(256, abs=17)


@pytest.mark.parametrize("gravity", [9.81, -9.81])
def test_an_unbounded_fall_is_fitted_and_goes_down_the_picture(tmp_path, gravity):
    world = World(gravity=(0, gravity))
    world.add_particle((0, 0), style={"size": 1})
    pliant.render(world, tmp_path / "a.gif", seconds=1, fps=20, background="black")
    with Image.open(tmp_path / "a.gif") as image:
        assert image.height == 800
        boxes = np.array([frame.convert("L").getbbox() for frame in ImageSequence.Iterator(image)])
    assert 0 < boxes[0, 1] < 80
    assert 640 < boxes[-1, 3] < 800


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
def test_progress_rises_to_its_total_even_for_an_empty_world(tmp_path, name):
    calls = []
    pliant.render(
        World(),
        tmp_path / name,
        seconds=0.2,
        size=(9, 7),
        progress=lambda *call: calls.append(call),
    )
    assert calls == [(done, len(calls) - 1) for done in range(len(calls))]


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.mp4", "a.json", "a%d.png", "new/##.svg"])
def test_an_interrupted_render_keeps_the_old_file(tmp_path, name):
    def interrupt(done, total):
        if done == 3:
            raise KeyboardInterrupt

    old = dict.fromkeys(["a.gif", "a.webp", "a.mp4", "a.json", "a-sheet.png", "a0.png"], "precious")
    for file, text in old.items():
        (tmp_path / file).write_text(text)
    with pytest.raises(KeyboardInterrupt):
        pliant.render(glider(), tmp_path / name, progress=interrupt)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == old


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_a_link_and_its_files_mode_survive(tmp_path):
    real, link = tmp_path / "real.png", tmp_path / "link.png"
    real.touch(0o640)
    link.symlink_to(real)
    pliant.render(glider(), link)
    assert link.is_symlink()
    assert real.read_bytes()[1:4] == b"PNG"
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.jpg", {}, r"must end in \.png or \.gif or \.webp"),
        ("a.mp4", {"background": "transparent"}, "cannot have a transparent background"),
        ("a.mp4", {"size": (301, 200)}, "size must be even"),
        ("a.json", {"size": (800, 600)}, "the most is 8192 a side"),
        ("a.png", {"loop": True}, "loop is for animations"),
        ("a.webp", {"seconds": 1e5}, "the most is 1,000,000"),
        ("a.mp4", {"seconds": 1e4, "size": (8000, 8000)}, "pixels in all"),
        ("new/##.png", {"seconds": 1e4}, "at most 100,000 files"),
        ("new/deep/##.png", {}, "cannot make the folder"),
        ("a.gif", {"follow": "nobody"}, "nothing in this world is named 'nobody'"),
        ("a.gif", {"follow": (1, 2)}, "follow must be"),
        ("a.gif", {"zoom": 0}, "zoom must be"),
        ("missing/a.gif", {}, "there is no folder"),
        ("folder.gif", {}, "it is a folder"),
        ("a.gif", {"seconds": -1}, "seconds must be at least 0"),
        ("a.gif", {"seconds": 1e30}, "seconds is too long"),
        ("a.gif", {"fps": 0}, "fps must be at least"),
        ("a.gif", {"size": (0, 10)}, "size must be two whole numbers"),
        ("a.gif", {"size": (10**5, 10**5)}, "size must be two whole numbers"),
        ("a.gif", {"view": (0, 0, 1)}, "view must be"),
        ("a.gif", {"progress": 3}, "progress must be a function"),
    ],
)
def test_a_mistake_is_named_before_any_work(tmp_path, name, options, message):
    (tmp_path / "folder.gif").mkdir()
    with pytest.raises(PliantError, match=message):
        pliant.render(glider(), tmp_path / name, **{"progress": pytest.fail, **options})
    assert [file.name for file in tmp_path.iterdir()] == ["folder.gif"]


def test_rendering_needs_no_pygame(tmp_path):
    program = (
        "import sys; sys.modules['pygame'] = None\n"
        "import pliant; pliant.render(pliant.load('blob'), sys.argv[1])"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "a.png"], check=True)
    with Image.open(tmp_path / "a.png") as image:
        assert len(image.getcolors(10**5)) > 50
