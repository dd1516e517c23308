"""Libraries for other platforms, and the cache of object files."""

import ast
import json
import os
import shutil
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

import pytest

from pliant import PliantError
from pliant._compiler import loader, sources
from pliant._compiler.aot import library, objects
from pliant._compiler.aot.build import build_libraries, entries_of
from pliant._compiler.aot.targets import ALL_TARGETS, WEB, targets_matching
from pliant._compiler.entry_points import HOMES
from pliant._layout.driver import CALLED

HOST_THE_MODULE = """
const module = new WebAssembly.Module(require("fs").readFileSync(0));
const { exports } = new WebAssembly.Instance(module);
const answer = Number(exports.pliant_relay(exports.pliant_hypotenuse_code()));
console.log(JSON.stringify([WebAssembly.Module.imports(module), Object.keys(exports), answer]));
"""


def modules_named_by(node):
    if isinstance(node, ast.ImportFrom):
        assert not node.level, "a relative import would be missed"
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def source_of(name):
    if name.startswith("pliant") and name in sys.modules:
        return Path(sys.modules[name].__file__)
    return None


def test_every_public_function_of_an_entry_module_is_listed():
    found = {
        name: home
        for home in set(HOMES.values())
        for name, function in vars(import_module(home)).items()
        if getattr(function, "__module__", None) == home and not name.startswith("_")
    }
    assert found == HOMES
    assert {*CALLED, "drive", "build_shapes", "paint"} <= set(entries_of(WEB))


@pytest.mark.parametrize("home", sorted(set(HOMES.values())))
def test_the_sources_of_an_entry_point_hold_all_that_it_imports(home):
    """Otherwise an edit would leave old code in use. Python's own parser is the reference."""
    import_module(home)
    files = sources.imported_sources(home)
    for path in files:
        for node in ast.walk(ast.parse(path.read_bytes())):
            for module in filter(None, map(source_of, modules_named_by(node))):
                assert module in files, f"{path} imports {module}"


def test_a_library_is_linked_for_every_target(toys, tmp_path):
    paths = {target: tmp_path / "all" / target.file_name for target in ALL_TARGETS}
    build_libraries(paths)
    assert sorted(paths.values()) == sorted((tmp_path / "all").iterdir())
    # Each format's first bytes, and its number for the machine.
    marks = {
        "linux x86_64": (b"\x7fELF", b"\3\0\x3e\0"),
        "linux aarch64": (b"\x7fELF", b"\3\0\xb7\0"),
        "windows x86_64": (b"MZ", b"PE\0\0\x64\x86"),
        "windows aarch64": (b"MZ", b"PE\0\0\x64\xaa"),
        "macos x86_64": (b"\xcf\xfa\xed\xfe\x07\0\0\1", b"libSystem"),
        "macos aarch64": (b"\xcf\xfa\xed\xfe\x0c\0\0\1", b"libSystem"),
        "pyodide wasm32": (b"\0asm", b"dylink.0"),
        "web wasm32": (b"\0asm", b"__heap_base"),
    }
    for target, path in paths.items():
        contents, (start, inside) = path.read_bytes(), marks[target.platform]
        assert contents.startswith(start), target
        assert inside in contents, target
        assert b"pliant_relay_code" in contents, target
        assert library.read_stamp(path, target.platform)["cpu"] == target.cpu


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_web_module_imports_nothing_and_its_entry_points_call_one_another(toys):
    done = subprocess.run(
        ["node", "-e", HOST_THE_MODULE], input=loader.web_module(), capture_output=True, check=True
    )
    imports, exports, answer = json.loads(done.stdout)
    assert (imports, answer) == ([], 37)
    assert {"memory", "__heap_base"} <= set(exports)


def test_an_installed_web_module_needs_no_numba(toys, without):
    path = library.INSTALLED / WEB.file_name
    build_libraries({WEB: path})
    without("numba")
    assert loader.web_module() == path.read_bytes()


def test_only_what_an_edit_reaches_is_compiled_again(toys, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    HOMES["edited"] = "edited_entries"
    cache, made = tmp_path / "objects", []
    cache.mkdir()
    for factor in (2, 30):
        (tmp_path / "edited_entries.py").write_text(f"def edited(n):\n    return {factor} * n\n")
        before = set(cache.iterdir())
        objects.object_files({WEB: ["hypotenuse", "edited"]}, cache)
        made.append(sorted(path.name.partition("-")[0] for path in set(cache.iterdir()) - before))
    assert made == [3 * ["edited"] + 3 * ["hypotenuse"], 3 * ["edited"]]


def test_the_cache_drops_what_has_long_been_unused(toys, tmp_path):
    cache = tmp_path / "objects"
    cache.mkdir()
    (cache / "forgotten.o").touch()
    objects.object_files({WEB: ["hypotenuse"]}, cache)
    files, long_ago = set(cache.iterdir()), time.time() - 2 * objects.KEPT_FOR
    for path in files:
        os.utime(path, (long_ago, long_ago))
    objects.object_files({WEB: ["hypotenuse"]}, cache)
    assert files - set(cache.iterdir()) == {cache / "forgotten.o"}


def test_a_kernel_that_does_not_compile_is_reported(toys, tmp_path, monkeypatch):
    (tmp_path / "wrong_entries.py").write_text("def wrong(n):\n    return n.no_such_field\n")
    monkeypatch.syspath_prepend(tmp_path)
    HOMES["wrong"] = "wrong_entries"
    with pytest.raises(PliantError, match="no_such_field"):
        objects.object_files({WEB: ["wrong"]}, tmp_path)


def test_targets_are_chosen_by_name():
    assert targets_matching(["*"]) == ALL_TARGETS
    names = [target.name for target in targets_matching(["*-aarch64", "web", "linux-a*"])]
    assert names == ["linux-aarch64", "windows-aarch64", "macos-aarch64", "web"]
    with pytest.raises(PliantError, match=r"'amiga' matches none .* pyodide"):
        targets_matching(["amiga"])
