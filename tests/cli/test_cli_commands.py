import csv
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from pliant import _playground
from pliant._cli import main
from pliant._scene import gallery_names

STONE = """
[scene]
view = [-1, -1, 1, 1]
background = "#102030"
seconds = 0.5

[world]
gravity = [0, 2]

[[particle]]
name = "stone[b]"
position = [0, 0]
radius = 0.1
style = "red"
"""


@pytest.fixture
def pliant(tmp_path, monkeypatch, capsys):
    """Runs a command beside `stone.toml`, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stone.toml").write_text(STONE)

    def run(command):
        with pytest.raises(SystemExit) as end:
            main(command.split())
        return end.value.code, *capsys.readouterr()

    return run


def python(*arguments, **environment):
    command, environment = [sys.executable, *arguments], os.environ | environment
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


def test_list_has_a_line_for_each_scene(pliant):
    status, output, _ = pliant("list")
    assert status == 0
    assert [line.split()[0] for line in output.splitlines()] == gallery_names()
    assert {"rod", "springs", "snake", "blob"} <= set(gallery_names())


@pytest.mark.parametrize("command", ["--help", "list", "check springs"])
def test_quick_commands_do_not_import_numba(command):
    done = python("-X", "importtime", "-m", "pliant", *command.split())
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "llvmlite", "pygame"}


def test_check_says_what_is_in_a_scene(pliant):
    status, output, errors = pliant("check stone.toml")
    assert (status, errors) == (0, "")
    for fact in ("1 particle, 0 links", "stone[b]", "gravity (0, 2)", "1 [[particle]]"):
        assert fact in output


def test_check_on_a_console_that_lacks_a_letter(tmp_path):
    (tmp_path / "a.toml").write_text('[scene]\ntitle = "Zoë"', encoding="utf-8")
    done = python("-m", "pliant", "check", str(tmp_path / "a.toml"), PYTHONIOENCODING="ascii")
    assert "Zo?" in done.stdout


def test_run_writes_a_free_fall(pliant):
    assert pliant("run stone.toml -o fall.csv --seconds 1")[0] == 0
    with open("fall.csv", newline="") as file:
        last = list(csv.DictReader(file))[-1]
    assert (float(last["time"]), float(last["y"])) == pytest.approx((1, 1))
    assert pliant("run stone.toml -o fall.npz")[0] == 0
    with np.load("fall.npz") as arrays:
        assert arrays["positions"][-1, 0] == pytest.approx((0, 0.25))  # the scene's own 0.5 s


def test_render_takes_view_and_background_from_the_scene(pliant, tmp_path):
    status, output, _ = pliant("render stone.toml -o stone.png --size 200X200 --seconds 0.5")
    assert status == 0
    assert str(tmp_path.resolve() / "stone.png") in output
    with Image.open("stone.png") as image:
        pixels = np.asarray(image.convert("RGB")).astype(int)
    assert pixels.shape == (200, 200, 3)
    assert pixels[5, 5].tolist() == [16, 32, 48]
    red = np.argwhere(pixels[..., 0] - pixels[..., 2] > 100)
    assert red.mean(axis=0) == pytest.approx((124.5, 99.5), abs=1)


def test_render_an_animation(pliant):
    assert pliant("render stone.toml -o stone.gif --fps 10 --size 300x200")[0] == 0
    with Image.open("stone.gif") as image:
        assert (image.size, image.n_frames, image.info["duration"]) == ((300, 200), 5, 100)


def test_render_never_writes_over_its_own_scene(pliant, tmp_path):
    (tmp_path / "a.json").write_text('{"format": 1}')
    assert "is the scene itself" in pliant("render a.json -o ./a.json")[2]
    assert (tmp_path / "a.json").read_text() == '{"format": 1}'


def test_render_numbered_transparent_frames_that_follow_a_thing(pliant):
    options = "--transparent --follow stone[b] --zoom 2 --view=-2,-2,2,2 --size 40x40 --loop"
    assert "Wrote 15 files" in pliant(f"render stone.toml -o frames/##.png {options}")[1]
    with Image.open("frames/14.png") as image:
        assert (image.getpixel((0, 0))[3], image.getpixel((20, 22))[3]) == (0, 255)


def test_a_terminal_gets_a_progress_bar(pliant, monkeypatch):
    assert "Rendering" not in pliant("render stone.toml -o a.gif --size 40x30")[2]
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    errors = pliant("render stone.toml -o a.gif --size 40x30")[2]
    assert "Rendering stone" in errors
    assert "100%" in errors


def test_play_and_no_command_open_the_playground(pliant, monkeypatch):
    opened = []
    monkeypatch.setattr(_playground, "play", opened.append)
    assert [pliant(command)[0] for command in ("", "play", "play rod")] == [0, 0, 0]
    assert opened == [None, None, "rod"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("check sprngs", "did you mean 'springs'?"),
        ("check stone", "did you mean 'stone.toml'?"),
        ("play sprngs", "did you mean 'springs'?"),
        ("render rod", "--output"),
        ("render rod -o out.bmpp", "bmpp"),
        ("render rod -o stone.toml", ".toml"),
        ("render rod -o stone.toml/out.png", "stone.toml"),
        ("render rod -o out.gif --size big", "such as 800x600"),
        ("render rod -o out.gif --size 0x10", "size"),
        ("render rod -o out.gif --size 900000x900000", "size"),
        ("render rod -o out.gif --fps 0", "fps"),
        ("render rod -o out.gif --seconds -1", "seconds"),
        ("render rod -o out.gif --seconds nan", "seconds"),
        ("render rod -o out.gif --view wide", "--view must be fit"),
        ("render stone.toml -o out.gif --follow stone", "did you mean 'stone[b]'?"),
        ("render rod -o out.gif --transparent --background red", "not both"),
        ("run rod", "--plot"),
        ("run rod -o out.csv --tensions --plot out.gif", ".pdf"),
        ("run rod -o out.txt", ".csv"),
        ("run rod -o out.csv --seconds inf", "seconds"),
        ("rendr rod", "render"),
    ],
)
def test_a_mistake_is_a_message_and_writes_nothing(pliant, tmp_path, command, cause):
    status, output, errors = pliant(command)
    assert status != 0
    assert output == ""
    assert cause in errors
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("stone.toml", STONE)]


@pytest.mark.parametrize("command", ["render", "sweep --vary drag=0 --jobs 1"])
def test_settling_comes_before_the_first_frame(pliant, command):
    for name, times in {"a": "--settle 0.5 --seconds 0.25", "b": "--seconds 0.75"}.items():
        assert pliant(f"{command} stone.toml -o {name}.png --size 60x60 {times}")[0] == 0
    assert np.array_equal(Image.open("a.png"), Image.open("b.png"))


def test_a_warning_is_one_plain_line(pliant, tmp_path):
    shapes = '<rect width="9" height="9"/><image id="photo" href="photo.png"/>'
    (tmp_path / "a.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{shapes}</svg>')
    (tmp_path / "a.toml").write_text('[[svg]]\npath = "a.svg"\n[[level]]\npath = "a.svg"')
    status, _, errors = pliant("check a.toml")
    reason = "is left out: it links to another file, which is never opened"
    assert (status, errors) == (0, f"pliant: warning: path 'a.svg': <image> 'photo' {reason}\n")
