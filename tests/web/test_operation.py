"""Metrics, the log, a proxy's headers and shutdown, as an operator meets them."""

import json
import logging
import os
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from io import BytesIO
from itertools import count
from pathlib import Path
from threading import Event, Semaphore

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from api_client import ApiClient, about
from linkedtv.engine import Engine
from linkedtv.errors import UnavailableError
from linkedtv.folder import DataFolder
from linkedtv.monitoring import Monitor, serving_metrics
from private_viewer import PATH, VIEWER, populate
from running import Server
from server_process import worker_of

SECRET = "only-for-the-metrics"
FORWARDED = {
    "X-Forwarded-For": "192.0.2.1, 192.0.2.7",
    "X-Forwarded-Proto": "https",
    "X-Forwarded-Host": "tv.example.org",
    "X-Request-ID": "ab" * 16,
}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def samples(text):
    """By name, followed by the values of the labels."""
    families = text_string_to_metric_families(text)
    return {
        " ".join([sample.name, *sample.labels.values()]).removeprefix("linkedtv_"): sample.value
        for family in families
        for sample in family.samples
    }


def scrape(api):
    return samples(api.client.get("/metrics", headers=bearer(api.engine.tokens.local)).text)


def logged(capsys):
    return [json.loads(line) for line in capsys.readouterr().err.splitlines()]


def test_metrics_count_by_route_and_name_no_viewer(api):
    before = scrape(api)
    api("POST", "/items", about("film", "Berlin"))
    api.react(VIEWER, "film")
    api("GET", f"{PATH}/profile")
    api.send("GET", "/viewers/nobody/profile")
    api.client.open(f"/{VIEWER}", method=VIEWER)
    after = scrape(api)
    for request in (
        "GET /api/v1/viewers/<viewer_id>/profile 200",
        "GET /api/v1/viewers/<viewer_id>/profile 404",
    ):
        name = f"request_seconds_count {request}"
        assert after[name] - before.get(name, 0) == 1
    assert after["request_seconds_count other none 404"] >= 1
    assert (after["items"], after["viewers"]) == (1, 1)
    assert after["events_stored_total"] - before["events_stored_total"] == 1
    assert after["content_change"] > before["content_change"]
    assert after["process_resident_memory_bytes"] > 0
    assert VIEWER.lower() not in str(after).lower()


def test_metrics_show_sparql_workers_and_failed_background_jobs(api):
    before, tried_again, runs = scrape(api), Event(), count()
    api.engine.background.every(0.01, lambda: tried_again.set() if next(runs) else 1 / 0)
    assert api.client.get("/sparql", query_string={"query": "ASK {}"}).status_code == 200
    tried_again.wait()
    after = scrape(api)
    assert after["background_failures_total"] > before["background_failures_total"]
    assert after["sparql_workers"] >= 1
    assert after["sparql_worker_bytes"] > 1 << 20


def test_metrics_take_their_own_token_or_an_admins_also_on_their_own_port(engine, monkeypatch):
    monkeypatch.setenv("LINKEDTV_METRICS_TOKEN", SECRET)
    api = ApiClient(engine)
    engine.feature(Monitor).gauge("lag", "Events that wait", lambda: {"0": 3, "1": 4}, label="partition")
    engine.feature(Monitor).gauge("broken", "Of a service that is down", lambda: 1 / 0)
    refused = dict.fromkeys(["", "wrong-ü", api.token("player"), api.token("analyst")], 401)
    with serving_metrics(engine, "127.0.0.1", 0) as port:
        url = f"http://127.0.0.1:{port}/metrics"
        for token, status in (refused | {SECRET: 200, api.token("admin"): 200}).items():
            assert api.client.get("/metrics", headers=bearer(token)).status_code == status
            assert requests.get(url, headers=bearer(token)).status_code == status
        found = samples(requests.get(url, headers=bearer(SECRET)).text)
        with (
            pytest.raises(UnavailableError, match="cannot serve"),
            serving_metrics(engine, "127.0.0.1", port),
        ):
            pass
    assert (found["lag 0"], found["lag 1"], found["viewers"]) == (3, 4, 0)
    assert "broken" not in found
    assert api.send("GET", "/tokens", token=SECRET).status_code == 401


@pytest.mark.parametrize("details", [False, True])
def test_the_json_log_joins_a_fault_to_its_request_and_quotes_nothing(engine, monkeypatch, capsys, details):
    engine.folder.settings.write_text(
        f'log_format = "json"\naccess_log = true\nlog_details = {str(details).lower()}'
    )
    api = ApiClient(engine)
    token = populate(api)
    engine.profiles.settle()
    monkeypatch.setattr(engine.profiles, "get", lambda viewer: {}[viewer.id])
    capsys.readouterr()
    answer = api.send("GET", f"{PATH}/profile", token=token)
    api.send("GET", "/concepts", q=VIEWER)
    logging.getLogger("linkedtv.live").warning("a service failed (%s)", OSError(VIEWER))
    logging.lastResort.handle(
        logging.makeLogRecord({"name": "library", "levelname": "WARNING", "msg": VIEWER})
    )
    lines = fault, access, *_ = logged(capsys)
    assert fault["request_id"] == access["request_id"] == answer.headers["X-Request-ID"]
    assert (access["route"], access["status"]) == ("/api/v1/viewers/<viewer_id>/profile", 500)
    assert "KeyError" in fault["traceback"]
    assert [VIEWER in str(line) for line in lines] == [details] * 5
    assert token not in str(lines)


def test_the_text_log_heeds_its_level_and_has_no_access_lines_by_default(engine, capsys):
    engine.folder.settings.write_text('log_level = "error"')
    ApiClient(engine)("GET", "/viewers")
    logging.getLogger("linkedtv.any").warning("quiet")
    logging.getLogger("linkedtv.any").error("loud", extra={"fields": {"path": "a\nb"}})
    assert re.fullmatch(r'\S+ error linkedtv.any loud path="a\\nb"\n', capsys.readouterr().err)


@pytest.mark.parametrize(
    ("trusted", "peers"),
    [
        ("[]", {"10.0.0.1": False}),
        ('["10.0.0.0/8"]', {"10.0.0.1": True, "::ffff:10.0.0.2": True, "192.0.2.9": False}),
    ],
)
def test_only_a_trusted_proxy_speaks_for_its_clients(engine, capsys, trusted, peers):
    engine.folder.settings.write_text(
        f'trusted_proxies = {trusted}\naccess_log = true\nlog_details = true\nlog_format = "json"'
    )
    api = ApiClient(engine)
    api("PUT", "/viewers/anna/consent", {})
    for peer, believed in peers.items():
        via = {"environ_base": {"REMOTE_ADDR": peer}}
        link = api.client.post(
            "/api/v1/viewers/anna/links", headers=FORWARDED | bearer(engine.tokens.local), **via
        )
        page = api.client.get("/sign-in", headers=FORWARDED, **via)
        assert link.json["url"].startswith("https://tv.example.org/" if believed else "http://localhost/")
        assert ("Secure" in page.headers["Set-Cookie"]) == believed
        assert (page.headers["X-Request-ID"] == FORWARDED["X-Request-ID"]) == believed
        assert logged(capsys)[-1]["client"] == ("192.0.2.7" if believed else peer)


def test_a_refused_body_is_read_to_its_end_for_a_proxy_alone(engine):
    engine.folder.settings.write_text('trusted_proxies = ["10.0.0.1"]')
    client, size = ApiClient(engine).client, 1 << 20
    for peer, read in (("10.0.0.1", size), ("192.0.2.9", 0)):
        body = BytesIO(bytes(size))
        assert (
            client.post("/api/v1/items", input_stream=body, environ_base={"REMOTE_ADDR": peer}).status_code
            == 401
        )
        assert body.tell() == read


def test_a_missing_route_names_its_cause(api):
    slashed, wrong_method = api.send("GET", "/viewers/de%2Fanna/profile"), api.send("DELETE", "/train")
    assert (slashed.status_code, wrong_method.status_code) == (404, 405)
    assert "a viewer id cannot hold '/'" in slashed.json["error"]
    assert "only POST" in wrong_method.json["error"]


def test_sigterm_is_heeded_whichever_thread_the_kernel_gives_it_to(data):
    with Server(data) as server:
        worker = worker_of(server)
        threads = {int(task.name) for task in Path(f"/proc/{worker}/task").iterdir()} - {worker}
        # Linux prefers the thread whose id is named. The oldest ones last as long as the process.
        os.kill(min(threads, key=lambda thread: (thread < worker, thread)), signal.SIGTERM)
        server.process.wait(timeout=120)
    assert not (data / "server.json").exists()


def test_a_server_that_stops_stores_the_profiles_that_wait(data, capfd):
    with Server(data) as server:
        server.api("POST", "/items", about("film", "Berlin"))
        # By then the server has warmed up, and has no thread left that delays its end.
        time.sleep(5)
        event = {"viewer": "anna", "item": "film", "action": "thumbs_up"}
        server.api("POST", "/events", event, consented=True)
    assert "Traceback" not in capfd.readouterr().err
    with closing(Engine(DataFolder(data))) as engine:
        assert len(engine.backlog) == 0


def test_sigterm_under_load_answers_what_is_under_way_and_loses_nothing(data):
    answered = Semaphore(0)

    def send_until_refused(viewer):
        statuses = []
        with requests.Session() as http, suppress(requests.ConnectionError):
            while True:
                event = {"viewer": viewer, "item": "film", "action": "thumbs_up"}
                url = f"{server.url}/api/v1/events?consented=true"
                statuses.append(http.post(url, json=event, headers=bearer(server.token)).status_code)
                if len(statuses) == 10:
                    answered.release()
        return statuses

    viewers = "abcd"
    with ThreadPoolExecutor(len(viewers)) as pool, Server(data) as server:
        server.api("POST", "/items", about("film", "Berlin"))
        sending = pool.map(send_until_refused, viewers)
        assert all(answered.acquire(timeout=120) for _ in viewers)
    assert server.process.returncode == 0
    with closing(Engine(DataFolder(data))) as engine:
        assert len(engine.backlog) == 0
        api = ApiClient(engine)
        for viewer, statuses in zip(viewers, sending, strict=True):
            assert set(statuses) == {200}
            assert api("GET", f"/viewers/{viewer}/events")["total"] == len(statuses)
