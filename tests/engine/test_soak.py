import pytest
from soak import soak


@pytest.mark.parametrize("seed", range(16))
def test_violent_scene_ends_untangled(seed):
    assert soak(seed) == []


def test_a_rigid_body_caught_in_cloth_keeps_its_shape():
    assert soak(177, check_every=5) == []
