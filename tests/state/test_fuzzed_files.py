"""A short, seeded run of `fuzz.py`."""

import fuzz
import pytest


@pytest.mark.parametrize(("damaged", "trials"), [(fuzz.scene, 20), (fuzz.snapshot, 30)])
def test_a_damaged_file_is_refused_or_works(damaged, trials, tmp_path):
    loaded = [fuzz.trial(damaged, seed, tmp_path) for seed in range(trials)]
    assert 0 < sum(loaded) < trials
