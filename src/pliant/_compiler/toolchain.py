"""Whether the tools that compile the kernels are installed, and how to get them."""

from importlib.util import find_spec

NUMBA_SERIES = "0.68"
"""The kernels extend Numba's compiler, so one that is installed for other work may not serve."""
GET_THE_TOOLS = f'To add the tools: python -m pip install "numba=={NUMBA_SERIES}.*" ziglang'
_NUMBA = "numba"  # PyInstaller packs the metadata of a package that is named in a call to `version`


def has_numba() -> bool:
    """A frozen program may hold Numba for itself, but never pliant's kernel language."""
    if not all(map(find_spec, [_NUMBA, "pliant._compiler.lang"])):
        return False
    from importlib.metadata import version  # slow, and a start from a library never gets here

    return version(_NUMBA).startswith(f"{NUMBA_SERIES}.")


def has_zig() -> bool:
    return find_spec("ziglang") is not None
