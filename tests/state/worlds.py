"""Worlds with something of everything in them."""

import numpy as np

import pliant
from pliant._scene.file_format import SCHEMA
from pliant._scene.overrides import STATE_TABLES
from pliant._scene.state_columns import state_columns

SQUARE = np.array([(0, 0), (60, 0), (60, 60), (0, 60)], float)
PICTURE = np.arange(48, dtype=np.uint8).reshape(3, 4, 4)
FOUND_AFRESH = [
    ("creatures", "target"),
    ("walkers", "target"),
    ("followers", "target"),
    ("pursuits", "point"),
]


class Kite(pliant.Body):
    """A kind of body that pliant does not know."""

    def __init__(self, world, corner, name=None):
        with self.build(world, name=name, style="gold"):
            self.frame = world.add_particles(np.add(corner, SQUARE / 2), radius=2)
            world.add_links(self.frame.indices[[(0, 1), (1, 2), (2, 3), (3, 0)]])
            self.spar = world.add_spring(self.frame[0], self.frame[2], stiffness=4000)
            self.add_outline(self.frame)
        self.facts = {"tips": (self.frame[0], self.frame[2]), "span": np.arange(2.0), "to": None}


def crowd():
    """Ten blobs, a rope and a cloth that they tear, all in contact."""
    world = pliant.World(bounds=(0, 0, 420, 500))
    pliant.Cloth(
        world, (40, 260), (340, 60), columns=18, rows=4, pin="corners", break_force=9000,
        name="cloth",
    )  # fmt: skip
    pliant.Rope(world, (60, 200), (360, 200), length=340, pin="start", name="rope")
    for k in range(10):
        pliant.Blob(world, (75 + 64 * (k % 5) + 9 * (k // 5), 60 + 70 * (k // 5)), 27, points=16)
    return world


def medley():
    """Every kind of thing, some of them cut, torn, changed or removed along the way."""
    world = pliant.World(bounds=(0, 0, 900, 400), drag=0.05)
    rope = pliant.Rope(
        world, (50, 40), (200, 40), segments=8, pin="start", damping=1, stiffness=0.01, name="rope"
    )
    blob = pliant.Blob(world, (230, 40), 25, points=12, name="blob", style="tomato")
    world.add_link(rope.particles[-1], blob.particles[6], name="tie")
    pliant.Cloth(world, (280, 20), (80, 60), columns=5, rows=4, pin="top", name="cloth")
    jelly = pliant.Jelly(
        world, np.add(SQUARE, (400, 330)), spacing=25, material="clay", name="jelly"
    )
    pliant.Blob(world, (520, 365), 30, points=12, name="halved")
    crate = pliant.Rigid(
        world, np.add(SQUARE, (600, 100)), mass=3, name="crate", style={"image": PICTURE}
    )
    door = pliant.Rigid.box(world, (700, 130), (70, 12), name="door")
    world.add_hinge(crate, at=(630, 130), speed=1, torque=1e6, name="axle")
    world.add_hinge(door, at=(730, 130))
    Kite(world, (780, 300), "kite")
    beads = world.add_particles(SQUARE / 2 + (100, 250), radius=4, mass=[1, 2, 3, 4], name="beads")
    world.add_links(beads.indices[[(0, 1), (1, 2), (2, 3)]], stiffness=[900, np.inf, 700])
    world.add_muscle(beads[3], beads[0], amplitude=0.1, name="muscle")
    world.add_bend(*beads[:3], stiffness=1e4, limits=(-2, 2))
    world.add_area(beads, stiffness=5)
    world.add_shape(beads, frequency=2, damping=1)
    world.add_triangles([beads.indices[:3]], shear=50, bulk=200)
    nail = world.add_particle((430, 250), pinned=True, name="nail", style={"shape": "square"})
    world.add_spring(nail, jelly.point((410, 340), name="hook"), stiffness=3, damping=0.1)
    world.add_obstacle([(20, 350), (200, 380), (20, 390)], friction=0.6, name="ramp")
    world.add_obstacle([(820, 200), (880, 200)], radius=4, spin=2, name="paddle")
    water = pliant.Liquid(world, np.add(SQUARE, (660, 340)), spacing=10, name="water")
    water.add_emitter((690, 320), velocity=(0, 200), width=10, color="red", name="tap")
    water.add_drain((600, 385, 630, 400), name="plug")
    pliant.Liquid(world, material="oil").add_emitter((640, 300), width=10)
    world.add_wind((30, 0), drag=0.2, name="wind")
    world.add_attractor((450, 200), strength=20, radius=50)
    snake = pliant.Follower(world, [(0, 0), (-9, 0)], path=SQUARE * 3, name="snake")
    snake.add_part(name="tail", style="teal")
    squid = pliant.Creature(world, (700, 60), preset="jellyfish", size=30, name="squid", flee=blob)
    newt = pliant.Creature(world, (500, 150), size=70, path=SQUARE + 100, name="newt")
    pliant.Walker(world, (300, 400), size=40, target=blob, name="walker")
    pliant.Streamer(world, snake, 30, name="cape")
    pliant.Follower(world, [(9, 9)]).target = squid
    world.add_motion(nail, times=[0, 1], values=[(430, 250), (450, 240)], loop=True)
    world.add_cue(0.9, release=world["tie"], name="let go")
    world.add_particle((5, 5)).remove()
    world.step(20)
    world.cut((440, 300), (442, 400))
    world.cut((520, 320), (522, 400))
    world.cut((270, 50), (330, 52))
    blob.inflation, newt.segments = 1.3, newt.segments + 2
    world.grab(blob.center, name="hand").move_to(np.add(blob.center, (10, -10)))
    world.step(10)
    return world


def workshop():
    """Every kind of joint, one of them broken, among a heap of crates and wheels."""
    world = pliant.World(bounds=(0, 0, 900, 400))
    for k in range(60):
        place = 30 + 26 * (k % 10) + 5 * (k // 10 % 2), 385 - 30 * (k // 10)
        if k % 7:
            pliant.Rigid.box(world, place, (22, 22), angle=0.1 * (k % 3), material="wood")
        else:
            pliant.Rigid.wheel(world, place, 11, points=24)
    chassis = pliant.Rigid.box(world, (480, 355), (120, 20), mass=4, name="chassis")
    for x in (440, 520):
        wheel = pliant.Rigid.wheel(world, (x, 380), 20)
        world.add_wheel_joint(wheel, chassis, speed=-4, torque=2e4, name=f"axle {x}")
    post = world.add_obstacle([(700, 150)], radius=12, spin=1, name="post")
    arm = pliant.Rigid.box(world, (750, 150), (100, 10), name="arm")
    world.add_hinge(arm, post, at=(705, 150), limits=(-0.3, 0.3), damping=50, name="shoulder")
    bead = pliant.Blob(world, (780, 150), 14, points=12, name="bead")
    world.add_slider(bead, arm, at=(780, 150), axis=(1, 0), stiffness=90, name="rail")
    flag = pliant.Rigid.box(world, (600, 100), (20, 40), upright=True, name="flag")
    world.add_weld(flag, at=(600, 100), break_force=500, name="tack")
    world.step(25)
    return world


def plant():
    """Things on a belt, partway through a ledge, stuck to a wheel and hung from it."""
    world = pliant.World(bounds=(0, 0, 600, 400))
    world.add_obstacle([(20, 390), (580, 390)], radius=6, surface_speed=60, name="belt")
    world.add_obstacle([(20, 250), (300, 250)], radius=4, one_way=(0, -1), name="ledge")
    pliant.Rigid.box(world, (60, 364), (40, 40), name="crate")
    pliant.Blob(world, (200, 330), 30, points=12, name="hero").velocity = (0, -520)
    wheel = world.add_obstacle([(450, 120)], radius=40, spin=1, stickiness=9000, name="wheel")
    pliant.Jelly(world, np.add(SQUARE / 2, (435, 50)), spacing=15, name="gum")
    rope = pliant.Rope(world, (450, 160), (450, 260), segments=6, name="rope")
    world.add_link(wheel.point((450, 160), name="hook"), rope.particles[0])
    world.step(10)
    world["ledge"].move_to(world["ledge"].position + 1)
    return world


def run(world, steps):
    world.step(steps)
    return world.state_hash(), world.positions.tobytes()


def census(world):
    """Every row that a scene holds, in an order that does not depend on the order of making.

    A reference counts as the mass and place of the particle that it leads to, or as 1 or 0.
    """
    store = world._scope.store
    particles = store["particles"]
    marks = np.column_stack([particles["mass"], particles["position"]])
    marks, tables = np.vstack([marks, np.zeros(3)]), {}
    for table in (table for table in STATE_TABLES if len(store[table])):
        declared, columns = SCHEMA.columns(table), []
        for name, stored in state_columns(table).stored.items():
            column = store[table][stored]
            if name == "style":
                columns.append([hash(store.styles[number]) % 1000 for number in column])
            elif target := declared[name].refers_to:
                columns.append(marks[column] if target == "particles" else column >= 0)
            elif (table, name) in FOUND_AFRESH and len(store["pursuits"]):
                continue
            elif (table, name) == ("particles", "rest_position"):
                columns.append(column * (particles["body"] >= 0)[:, None])
            else:
                columns.append(column)
        tables[table] = np.sort(np.column_stack(columns).astype(float), axis=0)
    return tables


def assert_alike(saved, original):
    ours, theirs = census(saved), census(original)
    if "scripts" in theirs and len(ours.get("scripts", ())) < len(theirs["scripts"]):
        ours.pop("scripts", None), theirs.pop("scripts")  # a spent cue may be left out
    assert ours.keys() == theirs.keys()
    for table, rows in theirs.items():
        np.testing.assert_allclose(ours[table], rows, rtol=1e-9, atol=1e-7, err_msg=table)
    assert saved.time == original.time
    assert {name: type(saved[name]) for name in original.names} == {
        name: type(original[name]) for name in original.names
    }
    kinds = [sorted(type(body).__name__ for body in each.bodies) for each in (saved, original)]
    assert kinds[0] == kinds[1]
