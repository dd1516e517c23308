import pytest
from rigs import Units


@pytest.fixture(params=[1, 100], ids=["metres", "pixels"])
def m(request):
    """`m(0.5)` is half a metre in the units of the run."""
    return Units(request.param)
