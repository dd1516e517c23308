"""`pliant compile`, and which library is used. Toy entry points stand for the real ones."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from pliant import PliantError
from pliant._cli import main
from pliant._compiler import loader, toolchain
from pliant._compiler.aot import library, linkers, stamp, targets
from pliant._compiler.aot.build import build_libraries
from pliant._compiler.aot.library import FILE_NAME
from pliant._compiler.aot.own_library import make_library
from pliant._compiler.entry_points import HOMES

LEVELS = targets.targets_of(targets.host_platform())
needs_a_c_compiler = pytest.mark.skipif(
    sys.platform == "win32" or not any(map(shutil.which, linkers.COMPILERS)),
    reason="needs a C compiler; on Windows, none has been tried",
)


def pliant(*arguments):
    with pytest.raises(SystemExit) as ending:
        main([*map(str, arguments)])
    return ending.value.code


@pytest.fixture
def folder(toys, tmp_path, monkeypatch):
    folder = tmp_path / "my kernels"
    monkeypatch.setenv("PLIANT_KERNELS_DIR", str(folder))
    return folder


@pytest.fixture
def installed(toys):
    """The libraries of a wheel, the most portable first."""
    paths = {target: library.INSTALLED / target.file_name for target in LEVELS}
    build_libraries(paths)
    return list(paths.values())


@pytest.mark.parametrize("linker", ["zig", pytest.param("cc", marks=needs_a_c_compiler)])
def test_the_library_is_used_without_numba_until_it_is_removed(folder, capsys, without, linker):
    if linker == "cc":
        without("ziglang")
    assert pliant("compile") == 0
    assert str(folder / FILE_NAME) in capsys.readouterr().out
    assert [path.name for path in folder.iterdir()] == [FILE_NAME]
    program = "import sys; from pliant._compiler.loader import code_address, entry, is_prebuilt\n"
    program += "print(entry('relay')(code_address('hypotenuse')), is_prebuilt())\n"
    program += "print('numba' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("37 True\nFalse\n", "")
    assert pliant("compile", "--remove") == 0
    assert not any(folder.iterdir())


def test_with_no_numba_the_command_copies_an_installed_library_and_never_removes_it(
    installed, without
):
    without("numba")
    for target, path in zip(LEVELS, installed, strict=True):
        assert pliant("compile", "--cpu", target.cpu) == 0
        assert library.BUILT_IN.read_bytes() == path.read_bytes()
    assert pliant("compile") == 0
    assert library.BUILT_IN.read_bytes() == installed[0].read_bytes()
    assert library.libraries_to_try()[0] == library.BUILT_IN
    assert pliant("compile", "--remove") == 0
    assert pliant("compile", "--remove", "-o", library.INSTALLED) == 1
    assert not library.BUILT_IN.exists()
    assert all(map(Path.exists, installed))
    assert loader.entry("hypotenuse")(35) == 37


def test_with_neither_numba_nor_a_library_it_says_what_to_install(toys, without, capsys):
    without("numba")
    assert pliant("compile") == 1
    assert toolchain.GET_THE_TOOLS in capsys.readouterr().err
    for need in (loader.web_module, lambda: loader.entry("hypotenuse")):
        with pytest.raises(PliantError, match=r"no kernels for .* pip install"):
            need()


def test_the_best_level_that_the_processor_has_is_chosen(installed, monkeypatch):
    for count in range(1, len(LEVELS) + 1):
        monkeypatch.setattr(library, "cpu_has", targets.cpu_levels()[:count].__contains__)
        assert library.libraries_to_try() == [installed[count - 1]]


@pytest.mark.skipif(not os.path.exists("/proc/cpuinfo"), reason="Linux's view is the reference")
@pytest.mark.parametrize(("level", "flag"), [("x86-64-v3", "avx2"), ("x86-64-v4", "avx512vl")])
def test_the_processors_level_is_known(level, flag):
    with open("/proc/cpuinfo") as facts:
        assert targets.cpu_has(level) == (flag in facts.read().split())


def test_after_an_edit_numba_compiles_only_what_it_reaches(installed, monkeypatch, without):
    monkeypatch.setattr(stamp, "sources_digest", lambda: "edited")
    HOMES["relay"] = "pliant._kernels.maths"
    assert list(loader._prebuilt()) == ["hypotenuse"]
    loader._prebuilt.cache_clear()
    without("numba")
    with pytest.raises(PliantError, match="another version"):
        loader.entry("hypotenuse")


@pytest.mark.parametrize("variable", ["PLIANT_JIT", "NUMBA_BOUNDSCHECK"])
def test_a_variable_asks_for_numba_if_it_is_there(installed, monkeypatch, without, variable):
    def is_prebuilt_at(value):
        monkeypatch.setenv(variable, value)
        loader._prebuilt.cache_clear()
        return loader.is_prebuilt()

    assert [is_prebuilt_at(value) for value in ("", "0", "1")] == [True, True, False]
    without("numba")
    assert is_prebuilt_at("1")


def test_only_the_declared_series_of_numba_is_used(monkeypatch):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    tools = project["project"]["optional-dependencies"]["kernels"]
    assert f"numba=={toolchain.NUMBA_SERIES}.*" in tools
    assert toolchain.has_numba()
    monkeypatch.setattr(toolchain, "NUMBA_SERIES", "0.6")
    assert not toolchain.has_numba()


def cut_short(path, monkeypatch):
    path.write_bytes(path.read_bytes()[:-1500])


def older_processor(path, monkeypatch):
    monkeypatch.setattr(library, "cpu_has", lambda level: False)


def other_layout_when_frozen(path, monkeypatch):
    monkeypatch.setattr(stamp, "sources_digest", lambda: None)
    monkeypatch.setattr(stamp, "Canvas", stamp.State)


MISFITS = [
    ("another version", lambda path, patch: patch.setattr(stamp, "sources_digest", lambda: "new")),
    ("another version", other_layout_when_frozen),
    ("and this is", lambda path, patch: patch.setattr(library, "host_platform", lambda: "cpm z80")),
    ("needs a processor", older_processor),
    ("cannot be read", lambda path, patch: path.unlink()),
    ("damaged", lambda path, patch: path.write_text("")),
    ("damaged", lambda path, patch: path.write_bytes(library.STAMP_MARK + b"{\0")),
    pytest.param("damaged", cut_short, marks=pytest.mark.skipif("sys.platform != 'linux'")),
]


@pytest.mark.parametrize(("reason", "spoil"), MISFITS)
def test_a_library_that_does_not_fit_is_passed_over_aloud(
    folder, monkeypatch, capsys, without, reason, spoil
):
    spoil(make_library(folder), monkeypatch)
    assert not loader.is_prebuilt()
    assert not loader.is_prebuilt()
    said = capsys.readouterr().err
    assert said.count(reason) == said.count("using Numba instead") == 1
    loader._prebuilt.cache_clear()
    without("numba")
    with pytest.raises(PliantError, match=reason):
        loader.entry("hypotenuse")


def test_an_installed_library_takes_the_place_of_one_that_does_not_fit(installed, folder, capsys):
    assert loader.is_prebuilt()
    assert f"using {library.INSTALLED}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("environment", "arguments", "message"),
    [
        ({"PATH": "", "CC": ""}, [], "needs a C compiler, and none is on the PATH"),
        ({"CC": "no-such-cc -O2"}, [], "CC is 'no-such-cc -O2', which was not found"),
        ({"CC": "it's"}, [], "which was not found"),
        ({"CC": sys.executable}, [], "could not link"),
        ({}, ["--cpu", "pentium"], "not 'pentium'"),
    ],
)
def test_the_command_says_what_is_wrong_and_keeps_the_old_library(
    folder, monkeypatch, capsys, without, environment, arguments, message
):
    if "PATH" in environment:
        without("ziglang")
    folder.mkdir()
    (folder / FILE_NAME).write_text("old")
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert pliant("compile", *arguments) == 1
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in folder.iterdir()] == ["old"]
