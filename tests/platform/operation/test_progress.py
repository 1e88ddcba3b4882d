import json
import sys
from io import StringIO
from threading import Condition

import pytest

from api_client import about
from linkedtv.cli import progress
from linkedtv.cli.api import Api, LocalApi, viewer_path
from linkedtv.errors import InputError
from linkedtv.operation.progress import job, running, tracked
from linkedtv.recommend import training


class Screen(StringIO):
    """Standard error, on which a job can wait for its own progress to show."""

    terminal = False

    def __init__(self):
        super().__init__()
        self._written = Condition()

    def isatty(self):
        return self.terminal

    def write(self, text):
        with self._written:
            self._written.notify_all()
            return super().write(text)

    def wait_for(self, text):
        with self._written:
            assert self._written.wait_for(lambda: text in self.getvalue(), 60), self.getvalue()


@pytest.fixture
def watch(monkeypatch):
    def new_screen():
        monkeypatch.setattr(progress, "BAR_SECONDS", 0.01)
        monkeypatch.setattr(progress, "LINE_SECONDS", 0.01)
        monkeypatch.setattr(sys, "stderr", Screen())
        return sys.stderr

    return new_screen


def test_a_job_is_listed_for_admins_while_it_runs(api):
    for number in tracked("Counting", range(3)):
        (listed,) = (each for each in api("GET", "/jobs")["jobs"] if each["title"] == "Counting")
        assert (listed["done"], listed["total"]) == (number, 3)
    with pytest.raises(KeyError), job("Failing"):
        raise KeyError
    assert not {"Counting", "Failing"} & {each.title for each in running()}


@pytest.mark.parametrize("terminal", [False, True])
def test_a_terminal_gets_a_bar_and_a_log_gets_lines(watch, terminal):
    screen = watch()
    screen.terminal = terminal
    with progress.progress_shown(), job("Counting", 4000) as counting:
        counting.done = 1000
        screen.wait_for("1,000 of 4,000")
    assert ("\r" in screen.getvalue()) == ("25% |" in screen.getvalue()) == terminal


def test_train_shows_its_stage(api, watch, monkeypatch):
    api("POST", "/items", about("film", "Berlin"))
    screen, fit = watch(), training.fit_audience
    monkeypatch.setattr(
        training, "fit_audience", lambda *given: screen.wait_for("Fitting the audience") or fit(*given)
    )
    assert LocalApi(api.app, api.engine.tokens.local).post("/train")["viewers"] == 0


def test_a_command_shows_the_jobs_and_the_backlog_of_a_server(watch, monkeypatch):
    monkeypatch.setattr(progress, "running", list)
    screen = watch()

    class Scripted(Api):
        state = {"jobs": [{"title": "Linking", "total": 10, "done": 7, "started": 0}], "waiting_profiles": 8}

        def _send(self, method, target, body, headers):
            if target == "/api/v1/jobs":
                return 200, json.dumps(self.state)
            screen.wait_for("Linking: 70% 7 of 10")
            self.state = {"jobs": [], "waiting_profiles": 2}
            screen.wait_for("Storing profiles: 75% 6 of 8")
            return 204, b""

    Scripted("token").settle()


@pytest.mark.parametrize("viewer", ["anna/trackers", "..", ""])
def test_a_command_refuses_an_id_that_would_lead_to_another_route(viewer):
    with pytest.raises(InputError, match="is no viewer id"):
        viewer_path(viewer)
