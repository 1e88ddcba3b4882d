import pytest

from outside_engines import Engines


@pytest.fixture(scope="session")
def engines():
    with Engines() as engines:
        yield engines
