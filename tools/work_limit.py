"""A pytest plugin that skips each test that simulates much. Emulated, kernels are 60 times slower.

The work is counted and not timed, so the same tests run on every machine.
"""

from collections.abc import Callable

import pytest

from pliant import World

OVERHEAD = 100
"""A substep's own cost, in particles."""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--work-limit", type=float, default=1e5, help="particles times substeps, in one test"
    )


@pytest.fixture(autouse=True)
def _limit_work(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> None:
    left: float = request.config.getoption("--work-limit")
    step: Callable[..., None] = World.step

    def limited_step(world: World, n: int = 1) -> None:
        nonlocal left
        if isinstance(n, int):
            left -= n * world.substeps * (len(world.particles) + OVERHEAD)
        if left < 0:
            pytest.skip("too long to emulate")
        step(world, n)

    if not request.node.get_closest_marker("unlimited"):
        monkeypatch.setattr(World, "step", limited_step)
