"""What it does to the things that it stands on, and what they do to it."""

import numpy as np
import pytest
from grounds import PRESETS, Stage, worst_slide

import pliant


def plank_on(stage, **joint):
    plank = pliant.Rigid.box(stage.world, stage.at((0, -0.1)), np.multiply((12, 0.2), stage.size))
    plank.mass = 2
    return plank, stage.world.add_slider(plank, at=plank.center, **joint)


def test_it_presses_a_spring_down_by_its_weight(stage, preset):
    stiffness = 20 * stage.gravity / stage.size
    plank, _ = plank_on(stage, axis=(0, 1), stiffness=stiffness, damping=stiffness * stage.time)
    stage.walker(preset, mass=3)
    stage.run(16)
    assert stage.of(plank.center)[1] == pytest.approx(-0.1 - 5 / 20, abs=0.003)


def test_walking_on_a_free_cart_keeps_their_centre_of_mass(stage, preset):
    cart, _ = plank_on(stage, axis=(1, 0))
    walker = stage.walker(preset, direction=(0.3, 0))
    slide, _ = worst_slide(stage, walker, 12, lambda feet: feet - cart.center)
    assert stage.of(cart.center)[0] < -0.4
    assert walker.center[0] / cart.center[0] == pytest.approx(-2, rel=0.05)
    assert slide < 0.01


@pytest.mark.parametrize("mass", [0.3, 5])
def test_a_rope_bridge_bears_its_weight_and_its_feet_keep_their_places(stage, preset, mass):
    ends = stage.at((-5, 0), (5, 0))
    rope = pliant.Rope(
        stage.world, *ends, length=10.1 * stage.size, segments=30, radius=0.04 * stage.size,
        pin="both", damping=1 / stage.time,
    )  # fmt: skip
    stage.run(8)
    walker = stage.walker(preset, (-2.5, 0.4), mass=mass, target=stage.at((0, 0)))

    def along_rope(feet):
        starts, edges = rope.positions[:-1], np.diff(rope.positions, axis=0)
        gaps = feet[:, None] - starts
        shares = ((gaps * edges).sum(-1) / (edges**2).sum(-1)).clip(0, 1)
        misses = np.linalg.norm(gaps - shares[..., None] * edges, axis=-1)
        nearest, length = misses.argmin(1), 10.1 * stage.size / 30
        along = (nearest + shares[np.arange(len(feet)), nearest]) * length
        return np.column_stack([along, misses.min(1)])

    assert worst_slide(stage, walker, 25, along_rope)[0] < 0.01
    lifts = []
    for _ in stage.steps(10):
        first, last = rope.positions[[0, -1]] - rope.positions[[1, -2]]
        pulls = zip((first, last), rope.links.tensions[[0, -1]], strict=True)
        lifts.append(sum(stage.up * way[1] / np.hypot(*way) * pull for way, pull in pulls))
    assert np.mean(lifts) == pytest.approx((mass + 30 / 31) * stage.gravity, rel=0.03)
    assert walker.planted.all()


@pytest.mark.parametrize("velocity", [(0.5, 0), (-0.3, 0.4), (0, -0.5)])
def test_it_rides_a_platform(stage, preset, velocity):
    platform = stage.world.add_obstacle(stage.at((-4, 0), (4, 0), (4, -1), (-4, -1)))
    walker = stage.walker(preset)
    stage.run(2)
    platform.velocity = stage.at(velocity) / stage.time
    stage.run(8)
    place = walker.center - platform.position
    assert worst_slide(stage, walker, 8, lambda feet: feet - platform.position) == (
        pytest.approx(0, abs=1e-9),
        0,
    )
    assert abs(stage.of(walker.center - platform.position - place)).max() < 0.02


def test_a_conveyor_carries_it(stage):
    stage.ground(surface_speed=-0.3 * stage.speed * stage.up)
    walker = stage.walker()
    stage.run(8)
    assert walker.velocity[0] == pytest.approx(0.3 * stage.speed, rel=0.03)
    assert walker.planted.all()


def test_it_jumps_up_through_a_one_way_ledge(stage):
    stage.ground()
    stage.world.add_obstacle(stage.at((-2, 1.3), (2, 1.3)), one_way=(0, stage.up))
    walker = stage.walker(jump_height=1.8 * stage.size)
    stage.run(1)
    walker.jump()
    stage.run(8)
    assert stage.of(walker.feet)[:, 1] == pytest.approx(1.3)


@pytest.mark.parametrize("height", [0.5, 2])
def test_a_jump_has_its_height_and_lands_on_its_feet(stage, preset, height):
    stage.ground()
    walker = stage.walker(preset, jump_height=height * stage.size)
    stage.run(3)
    start = stage.of(walker.center)[1]
    walker.jump()
    assert walker.jumping
    track = [(stage.of(walker.center)[1], walker.fallen) for _ in stage.steps(8)]
    top, fell = np.max(track, axis=0)
    assert top - start == pytest.approx(height, rel=0.08)
    assert not fell
    assert walker.planted.any()
    assert not walker.jumping


def test_it_cannot_jump_from_the_air(stage):
    walker = stage.walker()
    for _ in stage.steps(4):
        walker.jump()
    assert walker.velocity == pytest.approx(
        stage.world.gravity * stage.world.time, abs=1e-3 * stage.speed
    )


def test_a_shove_moves_it_and_it_keeps_its_feet(stage, preset):
    stage.ground()
    walker = stage.walker(preset, mass=4)
    stage.run(2)
    walker.apply_impulse((4 * 0.9 * stage.speed, 0))
    assert not any(walker.fallen for _ in stage.steps(8))
    assert stage.of(walker.center)[0] > 0.05
    assert walker.planted.all()


@pytest.mark.parametrize("seed", range(9))
def test_it_is_thrown_in_a_parabola_and_gets_up(seed):
    stage, random = Stage(), np.random.default_rng(seed)
    stage.ground()
    walker = stage.walker(PRESETS[seed % 3])
    stage.run(3)
    standing = walker.center
    walker.center = start = stage.at((0, 3))
    walker.velocity = velocity = stage.at((random.uniform(-2, 2), 2.5)) / stage.time
    walker.spin = random.uniform(-3, 3) / stage.time
    stage.world.step(40)
    assert walker.fallen
    flight = start + velocity * (40 / 60) + stage.world.gravity * (40 / 60) ** 2 / 2
    assert walker.center == pytest.approx(flight, abs=0.03 * stage.size)
    stage.run(26)
    assert not walker.fallen
    assert walker.planted.all()
    assert walker.center[1] == pytest.approx(standing[1], abs=0.02 * stage.size)


def test_it_hangs_from_a_hand_and_lands_on_its_feet(stage, preset):
    stage.ground()
    walker = stage.walker(preset)
    hand = stage.world.grab(walker.positions[0])
    for k, _ in enumerate(stage.steps(12)):
        hand.move_to(stage.at((0, min(1 + k * stage.dt / stage.time, 6))))
    assert stage.of(walker.positions)[:, 1].argmax() == 0
    assert walker.fallen
    assert not walker.planted.any()
    hand.release()
    stage.run(20)
    assert walker.planted.all()


def test_it_falls_when_its_ground_is_taken_away_and_a_knife_does_not_hurt_it(stage):
    ground, walker = stage.ground(), stage.walker()
    stage.run(2)
    stage.world.cut(stage.at((-2, 0.55)), stage.at((2, 0.55)))
    assert not any(link.broken for link in walker.links)
    ground.remove()
    stage.run(2)
    assert stage.of(walker.velocity)[1] * stage.time == pytest.approx(-2, rel=0.03)
    assert not walker.planted.any()


def test_masks_say_what_it_stands_on(stage):
    stage.ground((0, -2))
    stage.world.add_obstacle(stage.at((-3, 0), (3, 0)), layer=2)
    stage.world.add_obstacle(stage.at((-3, -1), (3, -1)), sensor=True)
    walker = stage.walker(place=(0, 0.7), mask=1)
    stage.run(16)
    assert stage.of(walker.feet)[:, 1] == pytest.approx(-2)


def test_a_crumb_underfoot_is_not_shot_away(stage):
    walker = stage.walker()
    crumb = stage.world.add_particle(
        walker.feet[0] - stage.at((0, 0.04)), radius=0.04 * stage.size, mass=1e-6
    )
    assert max(np.hypot(*crumb.velocity) for _ in stage.steps(0.3)) < 5 * stage.speed


def test_a_climber_walks_with_no_gravity():
    world = pliant.World(gravity=(0, 0))
    world.add_obstacle([(0, 0)], radius=100)
    walker = pliant.Walker(world, (0, -120), preset="centipede", target=(0, 120))
    world.step(420)
    assert walker.center == pytest.approx((0, 115), abs=15)
