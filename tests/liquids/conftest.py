import pytest


@pytest.fixture(params=[0.03, 4], ids=["metres", "pixels"])
def unit(request):
    """The spacing."""
    return request.param
