"""A pygame example, frozen, against the ordinary install."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PyInstaller.config import CONF

import pliant
from pliant._compiler.aot import library
from pliant._compiler.aot.build import build_libraries
from pliant._compiler.aot.library import FILE_NAME, open_library
from pliant._compiler.aot.own_library import make_library
from pliant._compiler.aot.targets import host_platform, targets_of

PROBE = Path(__file__).with_name("probe.py")
GAME = Path(pliant.__file__).with_name("examples") / "pygame_camera.py"
HEADLESS = {"SDL_VIDEODRIVER": "dummy", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
# These choose NumPy's matrix code, and so the last bits of a body as it is built.
HEADLESS |= {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS")}
UNFROZEN = [sys.executable, "-c", "import runpy, sys; [*map(runpy.run_path, sys.argv[1:])]"]


def run(command, folder, environment):
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def play(command, folder, **environment):
    return json.loads(run(command, folder, HEADLESS | environment).stdout)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("my game")


@pytest.fixture(scope="module")
def program(folder):
    script = shutil.copy(GAME, folder / "game.py")
    command = [sys.executable, "-m", "PyInstaller", "--runtime-hook", PROBE, script]
    assert "Packing" in run(command, folder, os.environ).stderr
    return shutil.which("game", path=folder / "dist" / "game")


@pytest.fixture(scope="module")
def ordinary(folder):
    report = play([*UNFROZEN, PROBE, GAME], folder, **os.environ)
    assert report["can_import_numba"]
    assert not report["imported_numba"]
    assert report["time"] == pytest.approx(1.5)
    assert list(report["gallery"]) == pliant.gallery_names()
    return report


def test_the_frozen_game_gives_the_same_states_and_picture(folder, program, ordinary):
    assert play([program], folder) == ordinary | {"can_import_numba": False}


def test_so_does_the_most_portable_library(folder, program, ordinary):
    run([sys.executable, "-m", "pliant", "compile", "-o", "kernels"], folder, os.environ)
    done = run([program], folder, HEADLESS | {"PLIANT_KERNELS_DIR": str(folder / "kernels")})
    assert "cannot use" not in done.stderr
    assert json.loads(done.stdout) == ordinary | {"can_import_numba": False}


def test_it_holds_neither_numba_nor_llvm(folder, program):
    files = [path for path in Path(program).parent.rglob("*") if not path.is_symlink()]
    modules = (folder / "build" / "game" / "PYZ-00.toc").read_text()
    assert "'pliant.draw'" in modules
    for word in "numba", "llvm", "matplotlib", "ipython":  # all of which are installed
        assert not [path for path in files if word in path.name.lower()]
        assert f"'{word}" not in modules
    size = sum(path.stat().st_size for path in files if path.is_file())
    kernels = sum(path.stat().st_size for path in files if path.parent.name == "libraries")
    print(f"\nThe game takes {size / 1e6:.0f} MB, and its kernels {kernels / 1e6:.1f} MB of that.")


def test_it_shows_its_first_frame_within_a_second(folder, program):
    def wait():
        start = time.time()
        return play([program], folder, ONLY_FIRST_FRAME="1")["first_frame"] - start

    # The least of several, so that other work on the machine does not count.
    waits = [wait() for _ in range(5)]
    while (seconds := min(waits)) >= 1 and len(waits) < 25:
        waits.append(wait())
    print(f"\nIts first frame comes after {seconds:.2f} s.")
    assert seconds < 1


def test_without_its_libraries_it_says_so(program):
    [libraries] = Path(program).parent.rglob("aot/libraries")
    hidden = libraries.rename(libraries.with_name("hidden"))
    try:
        done = subprocess.run([program], env=HEADLESS, capture_output=True, text=True)
    finally:
        hidden.rename(libraries)
    assert done.returncode == 1
    assert "is not here to take its place" in done.stderr


@pytest.fixture
def packed(toys, tmp_path, monkeypatch):
    """The hook's function that chooses the libraries."""
    monkeypatch.setitem(CONF, "workpath", str(tmp_path / "build"))
    hook = runpy.run_path(str(Path(pliant.__file__).with_name("_pyinstaller") / "hook-pliant.py"))
    return hook["libraries"]


def test_with_no_numba_the_hook_packs_the_commands_library_or_else_every_level(packed, without):
    paths = {each: library.INSTALLED / each.file_name for each in targets_of(host_platform())}
    build_libraries(paths)
    without("numba")
    assert packed() == list(paths.values())
    own = make_library(library.BUILT_IN.parent)
    assert packed() == [own]


def test_the_hook_compiles_for_itself_when_no_library_fits(packed, tmp_path, monkeypatch):
    (tmp_path / FILE_NAME).write_text("left over")
    monkeypatch.setenv("PLIANT_KERNELS_DIR", str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setenv("CC", "no-such-compiler")
        with pytest.raises(SystemExit, match="needs a C compiler"):
            packed()
    [path] = packed()
    assert open_library(path)["hypotenuse"](35) == 37
    made = path.stat().st_mtime_ns
    assert packed()[0].stat().st_mtime_ns == made
