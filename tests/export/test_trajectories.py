"""Recorded motion, against free fall and a follower's easing."""

import csv

import numpy as np
import pytest

from pliant import Follower, PliantError, Rope, World
from pliant._export.trajectories import record


@pytest.fixture
def world():
    world = World(gravity=(0, 10))
    world.add_particle((0, 0), velocity=(3, 0), name='=stone, "é"')
    Rope(world, (5, 0), (6, 0), segments=1, name="line")
    Follower(world, [(0, 0)], target=(0, 100), name="fish")
    return world


def test_a_csv_has_a_row_for_each_thing_at_each_step(world, tmp_path):
    record(world, tmp_path / "a.csv", seconds=1)
    with (tmp_path / "a.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 61 * 4
    assert [row["name"] for row in rows[:4]] == ['\'=stone, "é"', "line[0]", "line[1]", "fish[0]"]
    stone, fish = rows[-4], rows[-1]
    state = [float(stone[key]) for key in ("time", "x", "y", "vx", "vy")]
    assert state == pytest.approx([1, 3, 5, 3, 10])
    assert (stone["kind"], stone["heading"], fish["kind"]) == ("particle", "", "part")
    assert float(fish["y"]) == pytest.approx(100 * (1 - 0.9**60))
    assert float(fish["heading"]) == pytest.approx(np.pi / 2)
    assert world.time == 0


def test_an_npz_holds_arrays_by_time(world, tmp_path):
    calls = []
    record(world, tmp_path / "a.npz", seconds=0.5, progress=lambda *call: calls.append(call))
    with np.load(tmp_path / "a.npz") as data:
        assert data["positions"].shape == (31, 3, 2)
        assert data["positions"][:, 0, 1] == pytest.approx(5 * data["time"] ** 2)
        assert data["part_positions"][:, 0, 1] == pytest.approx(100 * (1 - 0.9 ** np.arange(31)))
        assert data["part_names"].tolist() == ["fish[0]"]
    assert calls[-1] == (31, 31)


@pytest.mark.parametrize(
    ("name", "seconds", "message"),
    [("a.txt", 1, r"\.csv or \.npz"), ("a.npz", 1e6, "GB"), ("a.csv", np.nan, "finite")],
)
def test_a_mistake_writes_nothing(world, tmp_path, name, seconds, message):
    with pytest.raises(PliantError, match=message):
        record(world, tmp_path / name, seconds=seconds)
    assert not list(tmp_path.iterdir())
