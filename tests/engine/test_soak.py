import pytest
from soak import soak


@pytest.mark.parametrize("seed", range(16))
def test_violent_scene_ends_untangled(seed):
    assert soak(seed) == []


def test_crushed_rigid_bodies_stay_joined_and_within_the_bounds():
    assert soak(64, check_every=10) == []
