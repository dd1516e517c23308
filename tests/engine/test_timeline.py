"""Motions and cues, against closed forms and against the same calls made by hand."""

import numpy as np
import pytest
from scipy.interpolate import CubicHermiteSpline

import pliant


def pinned_world(**settings):
    world = pliant.World(**settings)
    return world, world.add_particle((0, 0), pinned=True, name="pin")


def trail(world, read, steps):
    return np.array([(world.step(), read())[1] for _ in range(steps)])


@pytest.mark.parametrize("dt", [1 / 60, 1 / 100])
@pytest.mark.parametrize(
    ("ease", "curve"),
    [("linear", lambda u: u), ("smooth", lambda u: 3 * u**2 - 2 * u**3), ("step", np.floor)],
)
def test_a_pin_follows_its_ease_and_then_rests(ease, curve, dt):
    world, pin = pinned_world(dt=dt)
    world.add_motion(pin, times=[0.5, 1.5], values=[(0, 0), (8, -4)], ease=ease)
    steps = round(2 / dt)
    progress = (np.arange(1, steps + 1) * dt - 0.5).round(13).clip(0, 1)
    expected = np.outer(curve(progress), (8, -4))
    assert trail(world, lambda: pin.position, steps) == pytest.approx(expected, abs=1e-9)
    assert pin.velocity == pytest.approx((0, 0), abs=1e-9)


def test_a_looping_spline_is_catmull_rom_through_its_join():
    world, pin = pinned_world()
    times, values = [0, 0.5, 1.5, 2], np.array([(0, 0), (3, 1), (-3, 2), (0, 0)])
    world.add_motion(pin, times=times, values=values, ease="spline", loop=True)
    join = (values[1] - values[2]) / 1
    slopes = [join, (values[2] - values[0]) / 1.5, (values[3] - values[1]) / 1.5, join]
    expected = CubicHermiteSpline(times, values, slopes)(np.arange(1, 301) / 60 % 2)
    assert trail(world, lambda: pin.position, 300) == pytest.approx(expected, abs=1e-9)


def test_a_cloth_is_carried_by_its_pins_and_thrown_on_release():
    world = pliant.World(gravity=(0, 0))
    cloth = pliant.Cloth(world, (0, 0), (4, 4), columns=3, rows=3, pin="corners")
    pins = [particle for particle in cloth.particles if particle.pinned]
    world.add_motion(cloth, times=[0, 2], values=[(0, 0), (0, -6)], relative=True, ease="linear")
    world.add_cue(1, release=cloth)
    world.step(60)
    assert np.array([pin.position for pin in pins]) == pytest.approx(np.array([(0, -3), (4, -3)]))
    assert pins[0].velocity == pytest.approx((0, -3))
    world.step()
    assert not any(pin.pinned for pin in pins)
    assert cloth.velocity[1] < -1


def test_an_obstacle_travels_and_turns_at_once_and_a_target_moves():
    world = pliant.World()
    bar, fish = world.add_obstacle([(-1, 0), (1, 0)]), pliant.Follower(world, [(0, 0), (-9, 0)])
    world.add_motion(bar, times=[0, 1], values=[(0, 0), (6, 2)], ease="linear")
    world.add_motion(bar, property="angle", times=[0, 1], values=[0, 1], ease="linear")
    world.add_motion(fish, times=[0, 1], values=[(0, 0), (300, 0)])
    world.step(30)
    assert (*bar.position, bar.angle, *fish.target) == pytest.approx((3, 1, 0.5, 150, 0))
    world.step(60)
    assert (*bar.position, bar.angle, *fish.target) == pytest.approx((6, 2, 1, 300, 0))


@pytest.mark.parametrize("time", [0, 0.5])
def test_one_keyframe_sets_a_property_once(time):
    world = pliant.World(gravity=(0, 10))
    stone = world.add_particle((0, 0))
    world.add_motion(stone, property="velocity", times=time, values=[(0, -7)])
    speeds = trail(world, lambda: stone.velocity[1], 60)
    assert (np.diff(speeds, prepend=0) < 0).sum() == 1
    assert speeds[-1] == pytest.approx(-7 + 10 * (1 - time), abs=0.2)


def test_a_spline_never_overshoots_into_an_impossible_value():
    world, pin = pinned_world()
    link = world.add_link(pin, world.add_particle((0, 1)))
    world.add_motion(link, property="length", times=[0, 1, 2], values=[1, 0.01, 50], ease="spline")
    assert trail(world, lambda: link.length, 120).min() == 0.01


def test_cues_do_what_the_same_calls_do_also_in_a_copy():
    def scene():
        world = pliant.World()
        for x in (0, 100, 200):
            pliant.Rope(world, (x, 0), (x + 50, 50), segments=6, pin="start", name=str(x))
        return world

    by_hand, scripted = scene(), scene()
    scripted.add_cue(0.1, cut=[(-60, 25), (60, 25)])
    scripted.add_cue(0.2, release=scripted["100"].particles[0])
    scripted.add_cue(0.3, remove=scripted["200"])
    scripted.add_cue(0.1, remove=scripted["0"]).remove()
    scripted.step(9)
    scripted = scripted.copy()
    scripted.step(21)
    by_hand.step(6)
    by_hand.cut((-60, 25), (60, 25))
    by_hand.step(6)
    by_hand["100"].particles[0].pinned = False
    by_hand.step(6)
    by_hand["200"].remove()
    by_hand.step(12)
    assert np.array_equal(scripted.positions, by_hand.positions)


def test_a_script_outlives_its_thing_and_can_end_another():
    world, pin = pinned_world()
    other, bar = world.add_particle((5, 0), pinned=True), world.add_obstacle((9, 9), radius=1)
    link = world.add_link(other, world.add_particle((5, 1)))
    world.add_cue(0.1, remove=pin, release=link)
    world.add_cue(0.1, remove=bar)
    slide = {"times": [0, 1], "values": [(0, 0), (60, 0)], "relative": True, "ease": "linear"}
    motions = [world.add_motion(thing, **slide) for thing in (pin, bar, other)]
    world.add_cue(0.5, remove=motions[-1], release=pin)
    world.step(60)
    assert link.broken
    assert other.position == pytest.approx((36, 0))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"times": [1, 1]}, "times must be one or more times, each later"),
        ({"times": [0, 0.5]}, "times must reach the world's time, 1,"),
        ({"values": [(0, 0)]}, "values must have 2 points"),
        ({"ease": "smoth"}, "did you mean 'smooth'"),
        ({"property": "pinned"}, "quantity or a point"),
        ({"property": "_scope"}, "property must be one of"),
        ({"property": "mass", "values": [1, -1]}, "mass must be greater than 0"),
        ({"thing": None}, "thing is needed"),
        ({"thing": "pin"}, "thing must be a Handle"),
        ({"thing": pliant.World().add_particle((0, 0))}, "another world"),
    ],
)
def test_a_bad_motion_says_why_and_leaves_nothing(arguments, message):
    world, pin = pinned_world()
    world.step(60)
    good = {"thing": pin, "times": [1, 2], "values": [(0, 0), (1, 1)], "name": "m"}
    with pytest.raises(pliant.PliantError, match=message):
        world.add_motion(**good | arguments)
    assert (world.names, pin.mass) == (["pin"], 1)


def test_other_mistakes():
    world = pliant.World()
    with pytest.raises(pliant.PliantError, match="has no pin"):
        world.add_motion(world.add_particle((0, 0)), times=[1], values=[(1, 1)])
    with pytest.raises(pliant.PliantError, match="something to do"):
        world.add_cue(1)
    with pytest.raises(pliant.PliantError, match="cut must be two points"):
        world.add_cue(1, cut=[(0, 0)])
    with pytest.raises(pliant.PliantError, match="remove it instead"):
        world.add_cue(1, release=world.add_obstacle((0, 0), radius=1))
