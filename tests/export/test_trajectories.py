"""Recorded motion, against free fall and a follower's easing."""

import csv

import numpy as np
import pytest
from matplotlib.figure import Figure

import pliant
from pliant import Follower, PliantError, Rope, World
from pliant._export.data.trajectories import record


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


@pytest.fixture
def hanging():
    """A weight of 20 on a link, and a stone, which the timeline cuts and removes."""
    world = World(gravity=(0, 10))
    stone = world.add_particle((9, 0), name="stone")
    pin, weight = world.add_particle((0, 0), pinned=True), world.add_particle((0, 1), mass=2)
    world.add_cue(0.5, release=world.add_link(pin, weight, name="@cord\r=1"))
    world.add_cue(0.25, remove=stone)
    return world


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_tensions_and_energies_get_tidy_tables_of_their_own(hanging, tmp_path):
    files = record(hanging, tmp_path / "a.csv", seconds=1, tensions=True, energies=True)
    assert [file.name for file in files] == ["a.csv", "a-tensions.csv", "a-energies.csv"]
    motion, tensions, energies = map(table, files)
    assert (motion[-1]["index"], float(motion[-1]["y"])) == ("2", pytest.approx(2.25, abs=0.01))
    assert (tensions[-1]["time"], tensions[-1]["name"]) == ("0.5", "'@cord\n=1")
    assert float(tensions[-1]["tension"]) == pytest.approx(20, rel=1e-3)
    last = [float(value) for value in energies[-1].values()]
    assert last == pytest.approx([1, 25, -45, 0, -20], abs=0.1)


def test_an_npz_has_nan_for_what_is_gone(hanging, tmp_path):
    record(hanging, tmp_path / "a.npz", seconds=1, tensions=True, energies=True)
    with np.load(tmp_path / "a.npz") as data:
        assert np.isnan(data["positions"][..., 0]).sum(axis=0).tolist() == [45, 0, 0]
        assert data["tensions"][2:31, 0] == pytest.approx(20, rel=1e-2)
        assert np.isnan(data["tensions"][31:]).all()
        assert data["total_energy"] == pytest.approx(-20, abs=0.1)


def test_a_plot_draws_the_numbers_and_takes_names_as_text(hanging, tmp_path, monkeypatch):
    figures, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda f, *a, **k: (figures.append(f), save(f, *a, **k)))
    hanging.links[0].remove()
    hanging.add_link(*hanging.particles[1:], name=r"$\nothing$")
    record(hanging, None, seconds=1, tensions=True, energies=True, plot=tmp_path / "a.png")
    panels = {axes.get_title(): axes for axes in figures[0].axes}
    assert list(panels) == ["Paths", "Height", "Energy", "Tension"]
    time, height = panels["Height"].lines[0].get_data()
    assert height[:16] == pytest.approx(5 * time[:16] ** 2)
    assert panels["Tension"].lines[0].get_ydata()[1:] == pytest.approx(20, rel=1e-2)
    assert (tmp_path / "a.png").read_bytes()[1:4] == b"PNG"


def test_the_python_call_gives_the_arrays_of_the_npz(tmp_path):
    world, options = pliant.load("rod"), {"seconds": 0.2, "tensions": True, "energies": True}
    arrays = pliant.run(world, **options)
    record(world, tmp_path / "rod.npz", **options)
    with np.load(tmp_path / "rod.npz") as saved:
        np.testing.assert_equal(arrays, dict(saved))
    assert world.time == 0
    with pytest.raises(pliant.PliantError, match="world must be a World"):
        pliant.run("rod", seconds=1)
    with pytest.raises(pliant.PliantError, match="record fewer seconds"):
        pliant.run(world, seconds=1.5e6)
