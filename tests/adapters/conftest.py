"""What the adapters' tests share. This folder also runs in environments that have little else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pliant

EXAMPLES = Path(pliant.__file__).parent / "examples"
QUARTERS = np.uint8([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]])


@pytest.fixture
def examples():
    return EXAMPLES


@pytest.fixture
def sampler():
    """One of each kind of shape, plain and textured, in 400 x 300."""
    world = pliant.World(bounds=(0, 0, 400, 300))
    picture = QUARTERS.repeat(4, axis=0).repeat(4, axis=1)
    pliant.Jelly(world, [(20, 20), (100, 30), (110, 110), (30, 100)], style={"image": picture})
    hole = [(150, 50), (170, 50), (170, 80), (150, 80)]
    pliant.Jelly(world, [(130, 20), (200, 20), (200, 110), (130, 110)], holes=[hole])
    pliant.Blob(world, (260, 60), 40)
    pliant.Cloth(world, (315, 20), (70, 90), columns=6, rows=6, pin="corners")
    rope = pliant.Rope(
        world, (20, 140), (200, 140), length=220, pin="both", radius=6, style={"image": picture}
    )
    rope.particles[0].style = rope.particles[-1].style = "white"  # or exports would hide these pins
    pliant.Rope(world, (220, 140), (380, 140), length=190, pin="both", radius=4)
    pliant.Follower(world, [(380 - 15 * k, 225) for k in range(6)], target=(380, 225))
    ends = world.add_particles([(30, 230), (140, 230)], radius=14, pinned=True)
    world.add_spring(*ends, stiffness=1)
    world.add_obstacle([(160, 290), (160, 220), (190, 270), (260, 230), (260, 290)])
    world.step(6)
    return world


@pytest.fixture
def unlike(sampler, tmp_path):
    """The share of the sampler's drawing, on black, that is plainly different in some pixels."""
    pliant.render(sampler, tmp_path / "reference.png", background="black")
    with Image.open(tmp_path / "reference.png") as image:
        reference = np.asarray(image.convert("RGB"), int)

    def share(pixels):
        wrong = abs(np.asarray(pixels)[..., :3] - reference).max(axis=2) > 70
        return wrong.sum() / reference.any(axis=2).sum()

    return share


@pytest.fixture(scope="session")
def with_gl():
    """Runs a program on an X server of its own, and so with Mesa's software OpenGL."""
    if not shutil.which("Xvfb"):
        pytest.skip("needs Xvfb")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "900x700x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        environment = os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}

        def run(program, *arguments):
            command = [sys.executable, "-c", program, *map(str, arguments)]
            subprocess.run(command, env=environment, check=True, timeout=300)

        yield run
        server.terminate()


FILM_A_WINDOW = """
import runpy, sys
import pyglet.app, pyglet.clock, pyglet.image

def watch(seconds, shots=[]):
    [window] = pyglet.app.windows
    window.switch_to()
    window.dispatch_event("on_draw")
    pyglet.image.get_buffer_manager().get_color_buffer().save(f"{sys.argv[2]}/{len(shots)}.png")
    shots.append(seconds)
    if len(shots) == 3:
        pyglet.app.exit()

pyglet.clock.schedule_interval(watch, 0.3)
runpy.run_path(sys.argv[1], run_name="__main__")
"""


@pytest.fixture
def check_gl_example(with_gl, tmp_path):
    """Its checkered jelly is on the screen, and falls."""

    def check(name):
        with_gl(FILM_A_WINDOW, EXAMPLES / name, tmp_path)
        heights = []
        for shot in (0, 2):
            with Image.open(tmp_path / f"{shot}.png") as image:
                amber = np.argwhere((np.asarray(image)[..., :3] == (255, 190, 72)).all(axis=2))
            assert len(amber) > 10_000
            heights.append(amber[:, 0].mean())
        assert heights[1] > heights[0] + 10

    return check
