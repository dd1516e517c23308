"""Easing curves and sines, against their published formulas."""

import numpy as np
import pytest
from scipy.optimize import brentq

import pliant


def out_bounce(u):
    for end, middle, floor in ((1, 0, 0), (2, 1.5, 0.75), (2.5, 2.25, 0.9375)):
        if u < end / 2.75:
            return 7.5625 * (u - middle / 2.75) ** 2 + floor
    return 7.5625 * (u - 2.625 / 2.75) ** 2 + 0.984375


def css(x1, y1, x2, y2):
    def along(a, b, t):
        return 3 * a * t * (1 - t) ** 2 + 3 * b * t * t * (1 - t) + t**3

    return lambda u: along(y1, y2, brentq(lambda t: along(x1, x2, t) - u, 0, 1.01))


CURVES = {
    "in-quad": (lambda u: u * u, 1e-8),
    "easeOutCubic": (lambda u: 1 - (1 - u) ** 3, 1e-8),
    "IN_OUT_SINE": (lambda u: (1 - np.cos(np.pi * u)) / 2, 1e-7),
    "in out quint": (lambda u: 16 * u**5 if u < 0.5 else 1 - 16 * (1 - u) ** 5, 1e-6),
    "out-back": (lambda u: 1 + 2.70158 * (u - 1) ** 3 + 1.70158 * (u - 1) ** 2, 1e-4),
    "out-bounce": (out_bounce, 1e-8),
    "out-elastic": (lambda u: 2 ** (-10 * u) * np.sin((10 * u - 0.75) * 2 * np.pi / 3) + 1, 2e-3),
    "in-expo": (lambda u: 2 ** (10 * u - 10), 1e-3),
    "ease": (css(0.25, 0.1, 0.25, 1), 1e-4),
    "cubic-bezier(0.3, -0.5, 0.7, 1.5)": (css(0.3, -0.5, 0.7, 1.5), 1e-4),
}


def trace(steps, start=0.0, **motion):
    world = pliant.World()
    paddle = world.add_obstacle([(0, 0), (1, 0)])
    paddle.angle = start
    world.add_motion(paddle, property="angle", **motion)
    return np.array([(world.step(), paddle.angle)[1] for _ in range(steps)])


@pytest.mark.parametrize("name", CURVES)
def test_a_curve_follows_its_formula(name):
    curve, tolerance = CURVES[name]
    wanted = [2 * curve(k / 120) for k in range(1, 121)]
    assert trace(120, times=[0, 2], values=[0, 2], ease=name) == pytest.approx(
        wanted, abs=2 * tolerance
    )


@pytest.mark.parametrize("last", [[], ["smooth"]])
def test_each_keyframe_has_its_own_ease(last):
    ease = ["linear", "step", "in-quad", *last]
    angles = trace(180, times=[0, 1, 2, 3], values=[0, 1, 2, 0], ease=ease)
    assert angles[[14, 89, 149, 179]] == pytest.approx([0.25, 1, 1.5, 0], abs=1e-8)


def test_a_sine_swings_about_the_present_value_for_ever():
    times = np.arange(1, 301) / 60
    angles = trace(300, start=0.5, amplitude=0.2, frequency=1.5, phase=0.1)
    assert angles == pytest.approx(0.5 + 0.2 * np.sin(3 * np.pi * times + 0.1), abs=1e-9)


def test_a_sine_adds_to_keyframes():
    times = np.arange(1, 121) / 60
    angles = trace(120, times=[0, 1], values=[0, 1], ease="linear", amplitude=0.1)
    assert angles == pytest.approx(np.minimum(times, 1) + 0.1 * np.sin(2 * np.pi * times), abs=1e-9)


@pytest.mark.parametrize("file", ["a.toml", "a.json", "a.pliant"])
def test_eases_and_sines_go_on_after_saving(tmp_path, file):
    world = pliant.World()
    pins = [world.add_particle((0, 0), pinned=True) for _ in range(2)]
    world.add_motion(pins[0], amplitude=(10, 5), frequency=0.7)
    path = [(0, 0), (50, 0), (0, 0)]
    world.add_motion(pins[1], times=[0, 1, 2], values=path, ease=["out-back", "spline"], loop=True)
    world.step(25)
    world.save(tmp_path / file)
    twin = pliant.load(tmp_path / file)
    world.step(70), twin.step(70)
    assert twin.positions == pytest.approx(world.positions, abs=1e-9)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"times": [0, 1], "values": [1, 0], "ease": "out-bakc"}, "did you mean 'out-back'"),
        ({"times": [0, 1], "values": [1, 0], "ease": ["linear"] * 3}, "each of the 2 times"),
        ({"times": [0, 1], "values": [1, 0], "ease": "cubic-bezier(2,0,1)"}, "x from 0 to 1"),
        ({"times": [0, 1], "values": [1, 0], "ease": "out-back"}, "ease, which overshoots"),
        ({"amplitude": 5}, "amplitude must suit"),
        ({"amplitude": (1, 0)}, "amplitude must be one number"),
        ({"frequency": 2}, "amplitude is needed"),
        ({"times": [0, 1]}, "values is missing"),
    ],
)
def test_a_bad_motion_is_refused(keys, cause):
    with pytest.raises(pliant.PliantError, match=cause):
        pliant.World().add_motion(property="friction", **keys)
