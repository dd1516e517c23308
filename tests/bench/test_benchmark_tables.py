"""How the performance page judges its figures. Nothing is timed here."""

from pathlib import Path

import pytest


@pytest.fixture
def tables(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from benchmarks.tables import Tables

    return lambda **parts: Tables({k: {"machine": "", "results": v} for k, v in parts.items()})


def trial(ms, passed=True):
    return {"setting": "", "seconds": ms / 1000, "quality": "strain", "passed": passed}


@pytest.mark.parametrize(
    ("ours", "box2d", "lead", "misses"),
    [
        (trial(1), trial(12), "12 x", 0),
        (trial(2), trial(12), "**6 x, missed**", 1),
        (trial(1), trial(12, passed=False), "12 x", 0),
        (trial(1), trial(80), "50 x", 0),
        (trial(1, passed=False), trial(12), "", 1),
    ],
)
def test_a_lead_is_over_the_faster_peer_and_needs_the_quality(tables, ours, box2d, lead, misses):
    made = tables(cloth={"pliant": ours, "pymunk": trial(50), "box2d": box2d})
    assert made.all()["leads"].endswith(f"| {lead} | 10 x | 25 x |")
    assert made.misses == misses


def test_growth_is_judged_at_the_largest_size_and_the_state_at_every_one(tables):
    keys = "particles", "seconds", "two_threads", "bytes", "same_state"
    sizes = (1, 1, 1, 1, False), (10, 20, 20, 10, True), (100, 280, 140, 100, True)
    made = tables(scaling={"cloth": [dict(zip(keys, size, strict=True)) for size in sizes]})
    bold = made.all()["scaling"].split("**")[1::2]
    assert bold == ["differs, missed", "14 x, missed"]
