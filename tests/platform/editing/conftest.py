import pytest

from editing_desk import SHOW, Editor


@pytest.fixture
def ada(api):
    api("POST", "/items", SHOW)
    return Editor(api)


@pytest.fixture
def ben(api, ada):
    return Editor(api, "ben")
