"""matplotlib, IPython, pymunk and an SVG viewer."""

import json
import re
import runpy
import sys
from base64 import b64decode
from io import BytesIO

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest
import resvg_py
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure
from PIL import Image

import pliant


def saved(figure, dpi=100, kind="png"):
    figure.savefig(file := BytesIO(), dpi=dpi, format=kind)
    data = file.getvalue()
    if kind == "svg":
        data = bytes(resvg_py.svg_to_bytes(svg_string=data.decode(), dpi=dpi))
    return np.asarray(Image.open(BytesIO(data)), int)


def test_an_svg_has_the_textures(sampler, unlike, tmp_path):
    [file] = pliant.render(sampler, tmp_path / "a.svg", background="black")
    assert unlike(Image.open(BytesIO(bytes(resvg_py.svg_to_bytes(svg_path=str(file)))))) < 0.02
    assert set(re.findall(r'href="(#|data:|)', file.read_text())) == {"data:"}


@pytest.mark.parametrize("kind", ["png", "svg"])
def test_matplotlib_draws_the_exported_picture(sampler, unlike, kind):
    figure = Figure((4, 3))
    pliant.draw.matplotlib(figure.add_axes((0, 0, 1, 1), facecolor="black"), sampler)
    assert unlike(saved(figure, kind=kind)) < 0.02


@pytest.mark.parametrize(
    "limits", [{}, {"xlim": (3, -1)}, {"ylim": (2, -4)}, {"xlim": (0, 9), "aspect": "auto"}]
)
def test_a_moving_world_stays_in_data_coordinates(limits):
    world, figure = pliant.World(gravity=(0, -2)), Figure((3, 2), dpi=150)
    world.add_particle(
        (1, 1), style={"color": "red", "shape": "square", "size": 0.5, "edge_width": 0}
    )
    axes = figure.add_subplot()
    pliant.draw.matplotlib(axes, world, view=(-2, -2, 2, 2))
    assert not axes.yaxis_inverted()
    axes.set(**limits)
    world.step(60)
    pixels = saved(figure, 150)[::-1]
    red = np.argwhere((pixels[..., 0] - pixels[..., 1] > 127).T)
    assert red.mean(axis=0) + 0.5 == pytest.approx(axes.transData.transform((1, 0)), abs=1.2)


@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_the_matplotlib_example(examples, tmp_path):
    matplotlib.use("agg")
    example = runpy.run_path(examples / "matplotlib_pendulum.py")
    example["figure"].canvas.draw()  # which starts the animation
    before = saved(example["figure"])
    for frame in range(30):
        example["update"](frame)
    assert (saved(example["figure"]) != before)[:, :400].any()
    plt.close("all")
    assert example["curves"][2].get_ydata() == pytest.approx(9.81, abs=0.2)


def test_the_notebook_shows_a_picture_and_then_an_animation(examples):
    names, shown = {}, []
    for cell in json.loads((examples / "notebook.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"][:-1]), names)
            shown.append(DisplayFormatter().format(eval(cell["source"][-1], names))[0])
    with Image.open(BytesIO(shown[0]["image/png"])) as picture:
        assert picture.size == (480, 360)
        assert picture.getpixel((430, 60))[0] > 200
    with Image.open(BytesIO(b64decode(re.search('base64,(.*)"', shown[1]["text/html"])[1]))) as gif:
        assert gif.n_frames == 90
    assert names["world"].time == 0


def test_pymunk_and_a_rope_pull_on_each_other(examples):
    game = runpy.run_path(examples / "pymunk_rope.py")["Game"]()

    def run(seconds):
        for _ in range(round(240 * seconds)):
            game.step()
            yield game

    list(run(2))
    assert game.crate.position.y == pytest.approx(370, abs=2)
    hanging = game.crate.mass + game.rope.mass - game.rope.particles[0].mass
    assert game.rope.links[0].tension == pytest.approx(980 * hanging, rel=0.01)
    game.crate.velocity = 300, 0
    rise = (300 * 3 / 3.6) ** 2 / (2 * 980)  # it shares its momentum with the hook and the rope
    assert 370 - min(game.crate.position.y for _ in run(1)) == pytest.approx(rise, rel=0.2)
    game.world.cut((-1e4, 100), (1e4, 100))
    list(run(3))
    assert game.crate.position.y == pytest.approx(550, abs=1)


@pytest.mark.parametrize(
    ("module", "extra", "call"),
    [
        ("manim", "manim", lambda: pliant.draw.manim(pliant.World())),
        ("matplotlib.axes", "plot", lambda: pliant.draw.matplotlib(None, pliant.World())),
        ("pyglet.window", "pyglet", lambda: pliant.draw.pyglet(None, pliant.World())),
    ],
)
def test_a_missing_extra_names_the_install_line(monkeypatch, module, extra, call):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(pliant.PliantError, match=rf'pip install "\.\[{extra}\]"'):
        call()
