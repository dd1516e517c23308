import pytest
from soak import soak


@pytest.mark.parametrize("seed", range(16))
def test_violent_scene_ends_untangled(seed):
    assert soak(seed) == []
