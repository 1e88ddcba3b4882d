import shutil

import pytest
from playwright.sync_api import expect

from browsing import chromium, open_page
from running import Server

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(tmp_path_factory, sample_folder):
    """One server on the sample data for all tests of a module."""
    with Server(shutil.copytree(sample_folder, tmp_path_factory.mktemp("pages") / "data")) as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Open a path as a role or a viewer. The test fails if the page had a script or policy error."""
    pages = []

    def open_path(path, role=None, viewer=None, **options):
        pages.append(open_page(browser, server, role, viewer, **options))
        pages[-1].goto(path)
        return pages[-1]

    yield open_path
    for page in pages:
        page.context.close()
    assert [fault for page in pages for fault in page.faults] == []
