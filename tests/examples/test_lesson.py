"""The lesson notebook runs, and what it measures agrees with theory that is worked out here."""

import json
from importlib.resources import files

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.linalg import expm
from scipy.optimize import brentq
from scipy.special import ellipk

CELLS = json.loads((files("pliant.examples") / "lesson.ipynb").read_text("utf-8"))["cells"]
CODE = [cell for cell in CELLS if cell["cell_type"] == "code"]


@pytest.fixture(scope="module")
def lesson():
    matplotlib.use("agg")
    names = {"shown": []}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plt, "show", lambda: names["shown"].append(plt.gcf()))
        for cell in CODE:
            exec("".join(cell["source"]), names)
    yield names
    plt.close("all")


def test_it_is_stored_without_outputs_and_plots_each_experiment(lesson):
    assert not any(cell["outputs"] for cell in CODE)
    assert [len(figure.axes) for figure in lesson["shown"]] == [2, 2, 2]


def test_the_pendulum(lesson):
    releases = np.radians(lesson["releases"])
    exact = 4 * np.sqrt(1 / 9.81) * ellipk(np.sin(releases / 2) ** 2)
    assert lesson["exact_period"](releases) == pytest.approx(exact, rel=1e-12)
    assert lesson["periods"] == pytest.approx(exact, rel=1e-4)
    assert lesson["pulls"] == pytest.approx(lesson["exact_pulls"], abs=0.1)
    assert lesson["pulls"].max() == pytest.approx(4 * 0.5 * 9.81, rel=1e-3)


def test_the_springs(lesson):
    pull = -np.array([[22, -2], [-2, 22]]) / 0.5
    motion = np.block([[np.zeros((2, 2)), np.eye(2)], [pull, np.zeros((2, 2))]])
    exact = np.array([0.3 * expm(motion * time)[:2, 0] for time in lesson["time"][::20]])
    assert lesson["exact_shifts"][::20] == pytest.approx(exact, abs=1e-9)
    assert lesson["shifts"][::20] == pytest.approx(exact, abs=5e-4)


def test_the_chain(lesson):
    a = brentq(lambda a: 2 * a * np.sinh(1 / a) - 4, 0.1, 10)
    (x, y), tensions = lesson["chain"].positions.T, lesson["chain"].links.tensions
    assert lesson["a"] == pytest.approx(a)
    assert y == pytest.approx(a * (np.cosh(x / a) - np.cosh(1 / a)), abs=2e-3)
    assert abs(lesson["start"][:, 1] - y).max() > 0.1
    assert tensions == pytest.approx(9.81 / 4 * a * np.cosh(lesson["middles"] / a), rel=5e-3)
