import pytest


@pytest.fixture(params=["j48", "forest"])
def name(request):
    return request.param
