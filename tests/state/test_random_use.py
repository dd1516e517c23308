"""Any series of calls leaves a world whole. CI runs this with `NUMBA_BOUNDSCHECK=1` too.

Set `PLIANT_EXAMPLES` to a few thousand for a longer search, which is then not seeded.
"""

import os
import pickle
import tempfile
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from worlds import SQUARE, Kite, assert_alike, medley, run

import pliant
from pliant._scene.metadata.classes import verify_owned_handles
from pliant._store.validate import verify

points = st.tuples(st.integers(0, 30), st.integers(0, 30)).map(lambda p: np.multiply(p, 10.0))
picks = st.integers(0, 999)
names = st.sampled_from([None, None, "a", "b", "a[0]", " ç ", "#1", "7"])
styles = st.sampled_from([None, None, "red", {"shape": "ring", "color": (1, 2, 3, 4)}])

MAKERS = {
    "particle": lambda w, at, **k: w.add_particle(at, **k),
    "pin": lambda w, at, **k: w.add_particle(at, pinned=True, radius=3, **k),
    "grains": lambda w, at, **k: w.add_particles(at + SQUARE / 6, radius=5, **k),
    "rope": lambda w, at, **k: pliant.Rope(w, at, at + 50, segments=5, break_force=3e3, **k),
    "cable": lambda w, at, **k: pliant.Rope(
        w, at, at - 40, segments=4, stiffness=1, pin="end", **k
    ),
    "cloth": lambda w, at, **k: pliant.Cloth(w, at, (50, 40), columns=4, rows=3, pin="top", **k),
    "blob": lambda w, at, **k: pliant.Blob(w, at, 35, points=9, **k),
    "jelly": lambda w, at, **k: pliant.Jelly(w, at + SQUARE, spacing=30, plasticity=0.5, **k),
    "rigid": lambda w, at, **k: pliant.Rigid(w, at + SQUARE, **k),
    "kite": lambda w, at, name, style: Kite(w, at, name),
    "follower": lambda w, at, **k: pliant.Follower(w, at + SQUARE, path=SQUARE, **k),
    "lizard": lambda w, at, **k: pliant.Creature(w, at, size=60, **k),
    "jellyfish": lambda w, at, **k: pliant.Creature(w, at, preset="jellyfish", size=30, **k),
    "peg": lambda w, at, **k: w.add_obstacle([at], radius=12, **k),
    "block": lambda w, at, **k: w.add_obstacle(at + SQUARE, spin=1, **k),
    "sensor": lambda w, at, **k: w.add_obstacle(at + SQUARE, sensor=True, **k),
    "ledge": lambda w, at, **k: w.add_obstacle(at + SQUARE, one_way=(0, -1), surface_speed=50, **k),
    "hook": lambda w, at, name, style: w.add_obstacle([at], spin=2).point(at + 9, name=name),
    "wind": lambda w, at, name, style: w.add_wind(at, name=name),
    "water": lambda w, at, **k: pliant.Liquid(w, at + SQUARE, spacing=10, limit=80, **k),
    "tap": lambda w, at, **k: pliant.Liquid(w, spacing=10, limit=60).add_emitter(at, **k),
    "drain": lambda w, at, **k: [each.add_drain((*at, 0, 400), **k) for each in w.liquids[:1]],
    "grab": lambda w, at, name, style: w.grab(at, reach=80, name=name),
}

JOINERS = {
    "link": lambda w, p: w.add_link(p[0], p[1], solid=True),
    "spring": lambda w, p: w.add_spring(p[0], p[1], stiffness=50, damping=1, break_force=900),
    "muscle": lambda w, p: w.add_muscle(p[0], p[1], stiffness=500),
    "bend": lambda w, p: w.add_bend(*p, stiffness=1e3, limits=(-1, 1)),
    "area": lambda w, p: w.add_area(p),
    "shape": lambda w, p: w.add_shape(p, frequency=3),
    "triangle": lambda w, p: w.add_triangles([[each.index for each in p]], shear=9, bulk=9),
    "motion": lambda w, p: w.add_motion(p[0], times=[0, 1], values=SQUARE[:2], loop=True),
    "cape": lambda w, p: pliant.Streamer(w, p[0], 40, radius=1),
    "chase": lambda w, p: [setattr(each, "target", p[0].body or p[0]) for each in w.creatures[:1]],
    "flee": lambda w, p: [each.flee(p[0]) for each in w.creatures[:1] if hasattr(each, "flee")],
    "grow": lambda w, p: [
        setattr(each, "segments", 3 + p[0].index % 20)
        for each in w.creatures[:1]
        if hasattr(each, "flee")
    ],
    "merge": lambda w, p: [
        one.merge(other)
        for one, other in list(pairwise(b for b in w.bodies if isinstance(b, pliant.Blob)))[:1]
    ],
    "cue": lambda w, p: w.add_cue(w.time + 0.05, release=p[0], remove=p[1].body),
}

CHANGES = {
    "particles": [("pinned", True), ("pinned", False), ("mass", 40), ("position", (99, 99))],
    "bodies": [
        ("mass", 7),
        ("center", (150, 9)),
        ("spin", 9),
        ("radius", 0),
        ("style", "tan"),
        ("stickiness", 5000),
        ("drops_through", True),
    ],
    "links": [("length", 20), ("stiffness", 30), ("slack", True)],
    "obstacles": [
        ("angle", 1),
        ("velocity", (40, 0)),
        ("position", (150, 250)),
        ("stickiness", 5000),
        ("one_way", (1, -1)),
        ("one_way", None),
    ],
    "liquids": [("viscosity", 1), ("color", "red"), ("velocities", (50, 0)), ("mask", 0)],
    "emitters": [("open", False), ("width", 50), ("velocity", (300, 0)), ("color", "tan")],
    "drains": [("size", (200, 90)), ("open", False)],
    "grabs": [],
}
CHANGES["bodies"] += [("growth", 2), ("growth", 0.4), ("gravity_scale", -1), ("drag", 5)]
JOINTS = [
    ("add_hinge", {}),
    ("add_hinge", {"speed": 2}),
    ("add_hinge", {"limits": (-0.2, 0.4), "stiffness": 1e4, "break_force": 3000}),
    ("add_weld", {"break_force": 500}),
    ("add_slider", {"axis": (1, 2), "limits": (-9, 30), "speed": 20, "thrust": 4000}),
    ("add_wheel_joint", {"speed": -3, "torque": 1e4}),
]
REMOVABLE = [*CHANGES, "joints", "shapes", "areas", "triangles", "follower_parts", "scripts"]


class Use(RuleBasedStateMachine):
    @initialize(start=st.sampled_from(["walls", "walls", "open", "verlet", "medley"]))
    def begin(self, start):
        bounds = None if start == "open" else (0, 0, 360, 360)
        integrator = "verlet" if start == "verlet" else "bdf2"
        self.world = pliant.World(bounds=bounds, integrator=integrator)
        self.world = medley() if start == "medley" else self.world
        self.snapshots, self.folder = [], tempfile.TemporaryDirectory()

    def teardown(self):
        if hasattr(self, "folder"):
            self.folder.cleanup()

    def pick(self, table, number):
        count = len(self.world._scope.store[table])
        return self.world._scope.handle(table, number % count) if count else None

    @contextmanager
    def or_refused(self):
        """A call may be refused, if it then leaves the world as it was."""
        before = self.world.positions.tobytes(), len(self.world.links), self.world.names
        try:
            yield
        except pliant.PliantError:
            after = self.world.positions.tobytes(), len(self.world.links), self.world.names
            assert after == before

    @rule(
        kinds=st.lists(st.sampled_from(list(MAKERS)), min_size=1, max_size=3),
        at=points,
        name=names,
        style=styles,
    )
    def add(self, kinds, at, name, style):
        for number, kind in enumerate(kinds):
            with self.or_refused():
                MAKERS[kind](
                    self.world, at + 25 * number, name=None if number else name, style=style
                )

    @rule(kind=st.sampled_from(list(JOINERS)), which=st.tuples(picks, picks, picks))
    def join(self, kind, which):
        if len(self.world.particles):
            with self.or_refused():
                JOINERS[kind](self.world, [self.pick("particles", number) for number in which])

    @precondition(lambda self: self.world.bodies)
    @rule(
        a=picks, b=picks, to=st.sampled_from(["bodies", "obstacles"]), how=st.sampled_from(JOINTS)
    )
    def joint(self, a, b, to, how):
        first = self.pick("bodies", a)
        second = self.pick(to, b) if len(getattr(self.world, to)) and b % 4 else None
        with self.or_refused():
            getattr(self.world, how[0])(first, second, at=first.center + 3, **how[1])

    @precondition(lambda self: self.world.bodies and len(self.world.particles))
    @rule(body=picks, other=picks, name=names)
    def tie_to_a_point(self, body, other, name):
        body, other, point = self.pick("bodies", body), self.pick("particles", other), None
        with self.or_refused():
            point = body.point(body.center + 4, name=name)
        with self.or_refused():
            self.world.add_link(point, other)

    @rule(link=picks, particle=picks)
    def reconnect(self, link, particle):
        if link := self.pick("links", link):
            with self.or_refused():
                link.b = self.pick("particles", particle)

    @rule(a=points, body=picks)
    def cut(self, a, body):
        body = self.pick("bodies", body)
        through = body.center if body and len(body.particles) else np.array([151.0, 149.0])
        self.world.cut(a, a + 9 * (through - a))

    @rule(table=st.sampled_from(list(CHANGES)), which=picks, how=picks, to=points)
    def change(self, table, which, how, to):
        if thing := self.pick(table, which):
            with self.or_refused():
                if table == "grabs":
                    thing.move_to(to)
                else:
                    setattr(thing, *CHANGES[table][how % len(CHANGES[table])])

    @rule(table=st.sampled_from(REMOVABLE), which=picks)
    def remove(self, table, which):
        if thing := self.pick(table, which):
            thing.remove()
            assert thing.removed

    @rule(steps=st.sampled_from([1, 5, 50]))
    def step(self, steps):
        """The copy plans afresh, and has none of this world's working memory."""
        twin = self.world.copy()
        assert run(self.world, steps) == run(twin, steps)
        assert [event.kind for event in self.world.events] == [event.kind for event in twin.events]

    @rule()
    def snapshot(self):
        self.snapshots.append((self.world.snapshot(), self.world.names, run(self.world.copy(), 2)))

    @precondition(lambda self: self.snapshots)
    @rule(which=picks)
    def restore(self, which):
        snapshot, names, future = self.snapshots[which % len(self.snapshots)]
        self.world.restore(snapshot)
        assert self.world.names == names
        assert run(self.world, 2) == future

    @rule(extension=st.sampled_from(["pliant", "toml", "json", "pickle"]), go_on=st.booleans())
    def save(self, extension, go_on):
        path = Path(self.folder.name) / f"world.{extension}"
        if extension == "pickle":
            loaded = pickle.loads(pickle.dumps(self.world))
        else:
            self.world.save(path)
            loaded = pliant.load(path)
        assert_alike(loaded, self.world)
        assert extension in ("toml", "json") or loaded.state_hash() == self.world.state_hash()
        if go_on:
            self.world, self.snapshots = loaded, []

    @invariant()
    def is_whole(self):
        scope = self.world._scope
        verify(scope.store)
        verify_owned_handles(scope)
        assert not any(handle.removed for handle in scope.owned_handles.values())


TestUse = Use.TestCase
TestUse.settings = settings(
    max_examples=int(os.environ.get("PLIANT_EXAMPLES", 15)),
    derandomize="PLIANT_EXAMPLES" not in os.environ,
    stateful_step_count=30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
