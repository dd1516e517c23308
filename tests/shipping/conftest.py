from unittest.mock import patch

import pytest

from pliant._compiler import loader, notices, toolchain
from pliant._compiler.aot import library
from pliant._compiler.entry_points import HOMES


@pytest.fixture(scope="session")
def toy_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def toys(tmp_path, monkeypatch, toy_cache):
    """A pliant that has loaded nothing, and has only toy entry points and no installed library."""

    def forget():
        loader._prebuilt.cache_clear()
        notices.say_once.cache_clear()

    for name in ("PLIANT_JIT", "PLIANT_KERNELS_DIR", "NUMBA_BOUNDSCHECK", "CC"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PLIANT_CACHE_DIR", str(toy_cache))
    monkeypatch.setattr(library, "INSTALLED", tmp_path / "libraries")
    monkeypatch.setattr(library, "BUILT_IN", tmp_path / "package" / library.FILE_NAME)
    monkeypatch.setattr(loader, "_loaded", {})
    forget()
    with patch.dict(HOMES, hypotenuse="toy_entries", relay="toy_entries", clear=True):
        yield
    forget()


@pytest.fixture
def without(monkeypatch):
    """A function that makes a package look as if it were not installed."""

    def hide(package):
        find = toolchain.find_spec
        monkeypatch.setattr(
            toolchain, "find_spec", lambda name: None if name == package else find(name)
        )

    return hide
