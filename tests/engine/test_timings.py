"""Timings are never compared with a speed here, only with each other."""

import time

import pytest

import pliant


def test_timings_name_the_stages_that_ran_and_fit_within_the_call():
    world = pliant.World()
    pliant.Rope(world, (0, 0), (100, 0), pin="start", radius=0)
    assert set(world.timings.values()) == {0}
    world.step()
    assert world.timings["planning"] > 0
    start = time.perf_counter()
    world.step(20)
    elapsed, timings = time.perf_counter() - start, world.timings
    assert min(timings[stage] for stage in ("transfer", "integration", "strands")) > 0
    assert timings["planning"] == timings["neighbours"] == timings["creatures"] == 0
    assert sum(timings.values()) <= elapsed
    with pytest.raises(TypeError):
        timings["links"] = 0
