"""Inverse kinematics, against the triangle inequality and poses that are known to exist."""

import numpy as np
import pytest
from animals import distance, lengths, turns

import pliant


def posed(bones, angles):
    ends = np.append(0, np.cumsum(bones * np.exp(1j * np.cumsum(angles))))
    return np.column_stack([ends.real, ends.imag])


@pytest.mark.parametrize("scale", [1e-3, 1, 500])
@pytest.mark.parametrize("limits", [(5, 150), (-150, -5), None])
def test_a_knee_holds_its_limit_and_never_flips(scale, limits):
    """Case 26."""
    low, high = np.radians(limits or (0, 180))
    joints, knee = posed(np.full(2, scale), [0, (low + high) / 2]), []
    shortest, longest = np.sort(2 * scale * np.cos(np.array([low, high]) / 2))
    for angle in np.linspace(0, 4 * np.pi, 600):
        target = scale * (np.array([1.2, 0]) + 1.25 * np.array([np.cos(angle), np.sin(angle)]))
        joints = pliant.reach(joints, target, limits=limits and [(low, high)])
        span = np.linalg.norm(target)
        best = abs(span - np.clip(span, shortest, longest))
        assert distance(joints[-1], target) == pytest.approx(best, abs=1e-5 * scale)
        assert lengths(joints) == pytest.approx(scale, rel=1e-9)
        assert joints[0].tolist() == [0, 0]
        knee.append(turns(joints)[0])
    assert low - 1e-9 <= min(knee) <= max(knee) <= high + 1e-9


@pytest.mark.parametrize("count", [1, 2, 3, 4, 12])
@pytest.mark.parametrize("target", [(0, 0), (0.5, 0), (-1, 0), (1e-13, 0), (99, 0), (0, -1e9)])
def test_a_straight_chain_gets_as_near_as_its_bones_allow(count, target):
    joints = pliant.reach(posed(np.ones(count), np.zeros(count)), target)
    span = np.linalg.norm(target)
    best = abs(span - np.clip(span, count == 1, count))
    assert distance(joints[-1], target) == pytest.approx(best, abs=1e-4)
    assert lengths(joints) == pytest.approx(1)


def test_a_long_bone_leaves_a_hole_that_cannot_be_reached():
    joints = pliant.reach(posed(np.array([1, 5, 1]), np.zeros(3)), (1, 0))
    assert joints[-1] == pytest.approx((3, 0), abs=1e-3)


def test_it_finds_any_target_that_some_pose_within_the_limits_touches():
    random = np.random.default_rng(1)
    for _ in range(300):
        count = random.integers(2, 7)
        bones, limits = (
            random.uniform(0.3, 2, count),
            np.sort(random.uniform(-2.6, 2.6, (count, 2))),
        )
        start, goal = (posed(bones, random.uniform(*limits.T)) for _ in range(2))
        if count == 2 and turns(start) * turns(goal) < 0:
            continue  # only by flipping its knee
        joints = pliant.reach(start, goal[-1], limits=limits[1:])
        assert distance(joints[-1], goal[-1]) < 1e-3 * bones.sum()
        assert abs(turns(joints) - np.clip(turns(joints), *limits[1:].T)).max() < 1e-9


def test_a_zigzag_leg_keeps_its_sides_through_full_stretch():
    joints = posed(np.ones(3), [0, 1, -1])
    for x in [*np.linspace(2.5, 4, 20), *np.linspace(4, 1.5, 40)]:
        joints = pliant.reach(joints, (x, 0))
        assert np.sign(turns(joints)).tolist() == [1, -1]
    assert joints[-1] == pytest.approx((1.5, 0), abs=1e-6)


@pytest.mark.parametrize(
    ("joints", "limits", "message"),
    [
        ([(0, 0), (1, 0), (1, 0)], None, r"joints\[1\] and joints\[2\].*zero length"),
        ([(0, 0)], None, "at least two"),
        ([(0, 0), (1, 0), (2, 0)], [], "one entry for each inner joint"),
        ([(0, 0), (1, 0), (2, 0)], [(1, 0)], r"limits\[0\]"),
        ([(0, 0), (1, 0), (2, 0)], [(5, 150)], "radians"),
    ],
)
def test_mistakes_are_named(joints, limits, message):
    with pytest.raises(pliant.PliantError, match=message):
        pliant.reach(joints, (1, 1), limits=limits)
