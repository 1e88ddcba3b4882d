import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from api_client import ApiClient
from linkedtv.cli.sample_data import load_samples
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    return SHARED_DATA


def fail_if_skipped():
    """CI installs everything, so there a skip means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("LINKEDTV_FAIL_ON_SKIP"):
        report.outcome = "failed"
        report.longrepr = f"skipped where nothing may be: {report.longrepr[-1]}"
    return report


pytest_runtest_makereport = pytest_make_collect_report = pytest.hookimpl(wrapper=True)(fail_if_skipped)


@pytest.fixture(scope="session")
def empty_folder(tmp_path_factory):
    """A data folder with the ontology installed, which is quicker to copy than to make."""
    folder = DataFolder(tmp_path_factory.mktemp("empty") / "data")
    Engine(folder).close()
    return folder.path


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory, empty_folder):
    """A data folder with the demo's content and viewers. Copy it before changing it."""
    folder = DataFolder(shutil.copytree(empty_folder, tmp_path_factory.mktemp("samples") / "data"))
    with closing(Engine(folder)) as engine:
        load_samples(engine)
    return folder.path


@pytest.fixture
def data(tmp_path, empty_folder):
    return shutil.copytree(empty_folder, tmp_path / "data")


@pytest.fixture
def sample_data(tmp_path, sample_folder):
    return shutil.copytree(sample_folder, tmp_path / "sample-data")


@pytest.fixture
def engine(data):
    with closing(Engine(DataFolder(data))) as engine:
        yield engine


@pytest.fixture
def sample_engine(sample_data):
    with closing(Engine(DataFolder(sample_data))) as engine:
        yield engine


@pytest.fixture
def api(engine):
    return ApiClient(engine)


@pytest.fixture
def sample_api(sample_engine):
    return ApiClient(sample_engine)
