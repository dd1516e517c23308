"""What must work where NumPy is the only package. It is run as a program, on a folder.

It steps and draws the snapshots in that folder's `gallery`, and prints what it found as JSON.
"""

import json
import sys
from pathlib import Path

import numpy as np

import pliant

STEPS = 90
CHECKS = (np.indices((24, 24)).sum(axis=0) // 6 % 2)[..., None] * (255, 0, 0, 0) + (0, 0, 200, 255)


def ell_at(*corner):
    return np.add(corner, [(0, 0), (60, 0), (60, 20), (20, 20), (20, 60), (0, 60)])


def picture_of(world):
    left, top, right, bottom = world.bounds or (0, 0, 800, 600)
    middle, zoom = ((left + right) / 2, (top + bottom) / 2), 320 / (right - left)
    camera = pliant.draw.Camera((320, 240), center=middle, zoom=zoom, y_up=world.y_up)
    return pliant.draw.pixels(world, camera, background="midnightblue")


def everything():
    world, picture = pliant.World(bounds=(0, 0, 800, 600), threads=2), CHECKS.astype(np.uint8)
    pin = world.add_particle((40, 20), pinned=True, style="tomato")
    world.add_link(pin, world.add_particle((80, 20), radius=5, style="#0af"))
    world.add_grains(ell_at(640, 300), radius=4)
    pliant.Rope(world, (100, 20), (200, 20), pin="start", name="rope")
    cloth = pliant.Cloth(world, (240, 20), (80, 80), columns=6, rows=6, pin="top")
    pliant.Blob(world, (400, 500), 40, name="blob", style={"image": picture})
    pliant.Rigid.box(world, (100, 570), (60, 60), name="crate")
    wheel = pliant.Rigid.wheel(world, (200, 300), 30)
    ell = pliant.Rigid(world, ell_at(500, 100))
    pliant.Rigid(world, ell_at(600, 100), style={"image": picture})
    ledge = world.add_obstacle(ell_at(180, 330), radius=4, name="ledge")
    world.add_obstacle(ell_at(500, 400), closed=False, radius=6, style={"image": picture})
    world.add_hinge(wheel, ledge, at=(200, 300), speed=2, torque=1e6)
    world.add_slider(ell, at=(510, 110), axis=(0, 1), limits=(0, 50))
    world.add_link(cloth.point((280, 60)), world.add_particle((280, 150)))
    world.add_motion(pin, times=(0, 1), values=((40, 20), (60, 40)))
    for number, preset in enumerate(pliant.Creature.presets()):
        pliant.Creature(world, (100 + 60 * number, 200), preset=preset, size=60, mask=0)
    pliant.Streamer(world, pin, 30)
    return world


def check_queries(world):
    crate = world["crate"]
    assert world.query_point(crate.center) == [crate]
    assert world["ledge"] in world.query_box((170, 320, 250, 400))
    assert world.raycast((20, 590), (200, 590)).thing is crate
    assert world.raycasts((20, 590), [(200, 590), (20, 580)]).things == [crate, None]
    assert [hit.thing for hit in world.surfaces_near(crate, within=1)] == [None]
    assert world.touching(crate) == [None]
    assert len(world.contacts) > 0
    assert {crate, *world.creatures} <= world.outlines.keys()
    assert np.isfinite([world.energy, *world.momentum, *world.angles, *world.centers.flat]).all()
    assert np.isfinite([*world.timings.values()]).all()


def check_edits(world):
    start, before = world.snapshot(), world.state_hash()
    grab = world.grab(world["blob"].center)
    x, y = world["rope"].center
    world.cut((x - 50, y - 1), (x + 50, y + 1))
    world["crate"].remove()
    world.step(2)
    grab.release()
    assert world.state_hash() != before
    world.restore(start)
    assert world.state_hash() == before


def check_cutting(world):
    """A jelly cannot be made here, but one from a snapshot can be cut."""
    before, (x, y) = len(world.bodies), world["jelly"].center
    world.cut((x, y - 400), (x, y + 400))
    world.step(2)
    assert len(world.bodies) > before
    picture_of(world)


def refusals(folder):
    """The message of each call that needs a package."""
    world, messages = pliant.World(), {}
    calls = {
        "jelly": lambda: pliant.Jelly(world, ell_at(0, 0)),
        "scene": lambda: pliant.load("rod"),
        "saved scene": lambda: world.save(folder / "a.toml"),
        "png": lambda: pliant.render(world, folder / "a.png", size=(8, 8), view=(0, 0, 1, 1)),
        "picture": lambda: pliant.Style(image=folder / "a.png"),
        "colour function": lambda: pliant.Style(color="hsl(0, 50%, 50%)"),
    }
    (folder / "a.png").write_bytes(b"")
    for name, call in calls.items():
        try:
            call()
        except pliant.PliantError as error:
            messages[name] = str(error)
    assert len(world.particles) == 0
    return messages


def main(folder):
    hashes = {}
    # These come first, so that loading must import the classes that they name.
    for path in sorted(folder.glob("gallery/*.pliant")):
        world = pliant.load(path)
        world.step(STEPS)
        hashes[path.stem] = world.state_hash()
        np.save(path.with_suffix(".npy"), picture_of(world))
    check_cutting(pliant.load(folder / "gallery" / "slice.pliant"))
    world = everything()
    world.step(STEPS)
    check_queries(world)
    check_edits(world)
    world.save(folder / "made.pliant")
    np.save(folder / "made.npy", picture_of(world))
    hashes["made"] = world.state_hash()
    print(json.dumps({"hashes": hashes, "refusals": refusals(folder)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
