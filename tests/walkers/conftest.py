import pytest
from grounds import PRESETS, Stage


@pytest.fixture(params=[(80, 980, -1), (1.7, 9.8, 1)], ids=["pixels", "metres"])
def stage(request):
    return Stage(*request.param)


@pytest.fixture(params=PRESETS)
def preset(request):
    return request.param
