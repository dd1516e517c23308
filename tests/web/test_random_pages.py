"""Random worlds, with random cues and drags. `python test_random_pages.py 200` runs so many."""

import sys
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from native_host import Host

build = run_path(str(Path(__file__).parents[1] / "engine" / "soak.py"))["build"]


def add_cues(world, random):
    things = [*world.bodies, *world.obstacles[1:], *world.joints, *list(world.particles)[::17]]
    for time in random.uniform(0, 1, 8):
        if random.random() < 0.6 or not len(world.links):
            world.add_cue(time, remove=things[random.integers(len(things))])
        else:
            world.add_cue(time, release=world.links[random.integers(len(world.links))])


@pytest.mark.parametrize("seed", range(6))
def test_a_random_page_keeps_up_with_python(seed):
    random = np.random.default_rng(seed)
    world, unit = build(random)
    add_cues(world, random)
    side = 8 if unit == 1 else 1024  # so that pixels and places convert exactly
    host, scale, grabs = Host(world, view=(0, 0, side, side), size=(256, 256)), 256 / side, {}
    for _ in range(20):
        pointer, pixel = random.integers(3), random.integers(0, 200, 2)
        if pointer not in grabs or grabs[pointer].removed:
            place = pixel / scale
            grab = world.grab(place) or world.grab(place, reach=40 / scale)
            assert host.ask("press", pointer, *pixel, 40)[0] == (grab is not None)
            grabs |= {pointer: grab} if grab else {}
        elif random.random() < 0.6:
            grabs[pointer].move_to(pixel / scale)
            host.ask("move", pointer, *pixel)
        else:
            grabs.pop(pointer).release()
            host.ask("release", pointer)
        for _ in range(3):
            for _, grab in sorted(grabs.items()):  # as the playground does, in every step
                if not grab.removed:
                    grab.move_to(grab.target)
            world.step()
            host.step()
        np.testing.assert_array_equal(host.positions, world.positions)
        host.picture()


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        try:
            test_a_random_page_keeps_up_with_python(seed)
        except AssertionError as error:
            print(seed, str(error)[:300], flush=True)
