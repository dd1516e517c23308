import pytest

from pliant._compiler.loader import entry


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Otherwise each worker would compile the same kernels, at the same time."""
    entry(
        "step_with_contacts", meanwhile=("plan", "plan_contacts", "build_shapes", "paint", "query")
    )
    entry("step", meanwhile=("step_creatures", "drive", "break_parts", "play_motions", "cut_mesh"))
