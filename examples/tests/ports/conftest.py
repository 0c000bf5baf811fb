"""The engines under test. The NumPy port's tests are skipped where it is not installed."""

import pytest

from examples.ports import engines


def _engine(name):
    if name == "numpy":
        pytest.importorskip("numba")
    return engines.engine(name)


@pytest.fixture(scope="module", params=["packed", "numpy"])
def port(request):
    return _engine(request.param)


@pytest.fixture(scope="module", params=engines.ENGINES)
def engine(request):
    return _engine(request.param)
