"""Holds, bones and regions of softness."""

import numpy as np
import pytest

import pliant


def box(left, top, right, bottom, unit=1):
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) * unit


def bar(unit=1, gravity=0, **options):
    world = pliant.World(gravity=(0, gravity * unit))
    return world, pliant.Jelly(world, box(0, 0, 30, 150, unit), spacing=12 * unit, **options)


def turned(points, angle, about):
    z = ((points - about) @ (1, 1j)) * np.exp(1j * angle)
    return np.column_stack([z.real, z.imag]) + about


@pytest.mark.parametrize(("unit", "gravity"), [(1, 980), (0.01, 980), (1, -9000), (1, 0)])
def test_a_held_jelly_comes_back_exactly(unit, gravity):
    world, jelly = bar(unit, gravity, hold=2, damping=0)
    made = jelly.positions
    world.step(20)
    assert abs(jelly.positions - made).max() < 1e-5 * unit
    jelly.center, jelly.angle, jelly.spin = jelly.center + 200 * unit, 3, 5
    world.step(600)
    assert abs(jelly.positions - made).max() < 1e-4 * unit


def test_a_hold_is_a_damped_oscillator_of_its_frequency():
    world, jelly = bar(gravity=980, hold=1.5, damping=0.2)
    home, w = jelly.center, 3 * np.pi
    jelly.center = home + np.array([10, 0])
    assert world.energy == pytest.approx(w * w * 100 / 2)
    xs = [(world.step(), jelly.center[0] - home[0])[1] for _ in range(90)]
    t, wd = np.arange(1, 91) / 60, w * np.sqrt(0.96)
    wanted = 10 * np.exp(-0.2 * w * t) * (np.cos(wd * t) + 0.2 * w / wd * np.sin(wd * t))
    assert xs == pytest.approx(wanted, abs=0.15)


def test_a_jelly_falls_when_its_hold_ends_and_returns_when_it_starts():
    world, jelly = bar(gravity=980)
    home = jelly.center
    world.add_motion(jelly, property="hold", times=[0.5, 6], values=[3, 0], ease="step")
    world.step(28)
    assert jelly.center[1] > home[1] + 100
    world.step(330)
    assert jelly.center == pytest.approx(home, abs=1e-3)
    world.step(30)
    assert jelly.velocity[1] == pytest.approx(490, rel=0.1)


def test_a_held_jelly_stops_a_ball_and_passes_through_another():
    world, first = bar(hold=2)
    second = pliant.Jelly(world, box(20, 0, 60, 150), hold=2)
    made = world.positions
    ball = world.add_particle((-30, 75), radius=10, velocity=(200, 0), mass=0.3)
    world.step(500)
    assert ball.position[0] < 0
    assert np.vstack([first.positions, second.positions]) == pytest.approx(made, abs=1e-3)


def test_the_pieces_of_a_held_jelly_stay_held():
    world, _ = bar(gravity=980, hold=2)
    world.cut((-10, 60), (40, 70))
    for piece in world.bodies:
        piece.velocity = (100, 0)
    world.step(400)
    assert [piece.hold for piece in world.bodies] == [2, 2]
    corners = [*world.positions.min(axis=0), *world.positions.max(axis=0)]
    assert corners == pytest.approx([0, 0, 30, 150], abs=1e-3)


@pytest.mark.parametrize("by", ["pins", "points", "bone"])
def test_free_parts_lag_and_follow_through(by):
    world, jelly = bar(softness=0.02)
    if by == "bone":
        thing = jelly.add_bone(box(-5, -5, 35, 25))
    elif by == "pins":
        thing, top = jelly, np.flatnonzero(jelly.positions[:, 1] < 25)
        jelly.particles[top].pinned = True
    else:
        thing = jelly
        for place in ((3, 5), (27, 5), (15, 25)):
            jelly.point(place).pinned = True
    world.add_motion(thing, property="angle", times=[0, 0.3], values=[0, 0.6])
    base, tip = jelly.nearest((15, 12)), jelly.nearest((15, 150))
    before = (tip.position - base.position) @ (1, 1j)
    turns = []
    for _ in range(900):
        world.step()
        turns.append(np.angle((tip.position - base.position) @ (1, 1j) / before))
    assert turns[8] < 0.15  # where the base is at 0.3
    assert max(turns) > 0.75
    assert np.mean(turns[600:]) == pytest.approx(0.6, abs=0.03)


@pytest.mark.parametrize("order", [1, -1])
def test_pins_are_moved_and_turned_at_once(order):
    world, jelly = bar()
    pins = jelly.particles[np.flatnonzero(jelly.positions[:, 1] < 25)]
    pins.pinned, start = True, pins.positions
    motions = [
        {"times": [0, 1], "values": [(0, 0), (40, 0)], "relative": True},
        {"property": "angle", "times": [0, 0.5], "values": [0, -0.6]},
    ]
    for keys in motions[::order]:
        world.add_motion(jelly, **keys)
    world.step(70)
    assert pins.positions == pytest.approx(
        turned(start, -0.6, start.mean(axis=0)) + np.array([40, 0])
    )


def limb(**options):
    bones = [
        {"name": "hand", "outline": box(-5, 120, 35, 155), "parent": "arm", "pivot": (15, 120)},
        {"name": "arm", "outline": box(-5, -5, 35, 30), "pivot": (15, 0)},
    ]
    return bar(name="limb", bones=bones, **options)


def test_a_child_bone_is_posed_within_its_parent():
    world, jelly = limb()
    arm, hand = world["limb.arm"], jelly.bones["hand"]
    start = hand.particles.positions
    for k in np.linspace(0, 1, 30):
        arm.move_to((15 + 20 * k, 0), 0.5 * k)
        hand.angle, hand.scale, hand.stretch = -0.3 * k, 1 + 0.2 * k, 1 + 0.1 * k
        world.step()
    own = turned((start - (15, 120)) * (1.2 / 1.1, 1.2 * 1.1) + (15, 120), -0.3, (15, 120))
    assert hand.particles.positions == pytest.approx(turned(own, 0.5, (15, 0)) + np.array([20, 0]))
    assert (hand.parent, hand.body) == (arm, jelly)


def test_a_hold_follows_the_bones():
    world, jelly = limb(gravity=980, hold=2)
    start = jelly.positions
    world.add_motion(world["limb.arm"], property="angle", times=[0, 1], values=[0, 1.5])
    world.step(500)
    assert jelly.positions == pytest.approx(turned(start, 1.5, (15, 0)), abs=1e-3)


def test_a_bone_glides_over_a_whole_frame():
    world, jelly = limb()
    arm = jelly.bones["arm"]
    arm.move_to(arm.position + np.array([30, 0]))
    world.advance(3 / 60)
    assert arm.particles[0].velocity == pytest.approx([600, 0])


def test_a_teleport_takes_the_bones_along():
    world, jelly = limb()
    jelly.center, jelly.angle = (500, 500), 1
    placed = jelly.positions
    world.step(5)
    assert jelly.positions == pytest.approx(placed, abs=1e-5)


def test_a_bone_added_later_starts_where_it_is():
    world, jelly = bar()
    jelly.center, jelly.angle = (500, 500), np.pi / 2
    placed, bone = jelly.positions, jelly.add_bone(box(540, 400, 600, 600), pivot=(560, 500))
    world.step(5)
    assert jelly.positions == pytest.approx(placed, abs=1e-5)
    assert (*bone.position, bone.angle) == pytest.approx((560, 500, np.pi / 2))


def test_a_growing_jelly_grows_about_its_bone():
    world, jelly = limb(hold=2)
    start, jelly.growth = jelly.positions, 1.5
    world.step(500)
    assert jelly.positions == pytest.approx((start - (15, 0)) * 1.5 + (15, 0), abs=0.01)


@pytest.mark.parametrize("height", [50, 110])
def test_what_is_cut_from_its_bone_falls(height):
    world, jelly = bar(gravity=980, hold=1, bones=[{"outline": box(-5, -5, 35, 30)}])
    (bone,) = jelly.bones.values()
    world.cut((-10, height), (40, height))
    bone.position = bone.position + np.array([2, 0])
    world.step(60)
    top, bottom = sorted(world.bodies, key=lambda piece: piece.center[1])
    assert (bone.body, bottom.bones, bottom.hold) == (top, {}, 0)
    assert top.center == pytest.approx([17, height / 2], abs=1)
    assert bottom.center[1] > 450


def test_a_removed_bone_lets_go():
    world, jelly = limb(gravity=980)
    world["limb.arm"].remove()
    assert jelly.bones["hand"].parent is None
    world["limb.hand"].remove()
    world.step(30)
    assert jelly.velocity[1] == pytest.approx(490, rel=0.01)


@pytest.mark.parametrize("name", ["limb", None])
@pytest.mark.parametrize("file", ["a.toml", "a.pliant"])
def test_a_rig_goes_on_after_saving(tmp_path, file, name):
    world, jelly = bar(gravity=980, hold=1, name=name, bones=[{"outline": box(-5, -5, 35, 30)}])
    hand = jelly.add_bone(box(-5, 120, 35, 155), name="hand", parent=jelly.bones["bone 1"])
    jelly.set_softness(box(-5, 60, 35, 90), 0.2)
    world.add_motion(hand, property="angle", amplitude=0.3)
    world.step(10)
    world.save(tmp_path / file)
    twin = pliant.load(tmp_path / file)
    world.step(40), twin.step(40)
    assert list(twin.bodies[0].bones) == ["bone 1", "hand"]
    assert twin.positions == pytest.approx(world.positions, abs=0.05)


def test_a_region_stretches_by_its_own_softness():
    """A bar that hangs has the strain 2 s (1 - y / H), so its lower half gains s H / 4."""
    gains = []
    for regions in ([], [{"outline": box(-5, 75, 35, 160), "softness": 0.04}]):
        world, jelly = bar(gravity=980, softness=0.01, damping=1, regions=regions)
        start = jelly.positions
        jelly.particles[np.flatnonzero(start[:, 1] < 1e-6)].pinned = True
        world.step(200)
        gains.append((jelly.positions - start)[start[:, 1] > 149.9, 1].mean())
    assert gains == pytest.approx([1.5, 1.5 * 0.75 + 6 * 0.25], rel=0.1)


def test_regions_outlast_a_cut_and_keep_in_step():
    world, _ = bar(softness=0.01, regions=[{"outline": box(-5, 75, 35, 160), "softness": 0.1}])
    world.cut((-10, 75), (40, 75))
    energies = []
    for piece in sorted(world.bodies, key=lambda piece: piece.center[1]):
        piece.softness, before = 0.02, world.energy
        piece.particles.positions = piece.positions * (1.01, 1)
        energies.append(world.energy - before)
    assert 4 < energies[0] / energies[1] <= 10.01


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"hold": -1}, "hold must be"),
        ({"regions": [{"outline": box(500, 0, 600, 9), "softness": 0.1}]}, "must cover some"),
        ({"regions": [{"outline": box(0, 0, 9, 9)}]}, r"regions\[0\].softness must be"),
        ({"regions": [{"part": "ear", "softness": 0.1}]}, "only an SVG drawing has parts"),
        ({"regions": 3}, "regions must be a list of tables"),
        ({"bones": [{"outlin": []}]}, "did you mean 'outline'"),
        ({"bones": [{"name": "a", "parent": "b"}]}, r"bones\[0\].parent must"),
        ({"bones": [{"name": "a", "parent": "a"}]}, "own ancestors"),
    ],
)
def test_a_bad_rig_is_refused_and_leaves_nothing(options, cause):
    world = pliant.World()
    with pytest.raises(pliant.PliantError, match=cause):
        pliant.Jelly(world, box(0, 0, 30, 150), **options)
    assert world.state_hash() == pliant.World().state_hash()


def test_a_jelly_with_bones_is_moved_by_them():
    world, jelly = limb()
    with pytest.raises(pliant.PliantError, match="which bones carry"):
        world.add_motion(jelly, amplitude=(5, 0))


@pytest.mark.parametrize("seed", [0, 3, 6, 7])
def test_a_held_letter_is_not_left_knotted_by_a_wild_drag(seed):
    world, random = pliant.World(), np.random.default_rng(seed)
    made = pliant.Jelly.from_text(world, "k", size=200, hold=1.5)[0].positions
    hand = world.grab(made[made[:, 1].argmin()] + np.array([0, 8]), reach=20)
    for _ in range(6):
        hand.move_to(random.normal(100, 300, 2))
        world.step(12)
    hand.release()
    world.step(700)
    assert world.positions == pytest.approx(made, abs=1e-3)
