"""Limits on rates and bodies, and what the log may tell."""

import logging
import re
import resource
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from api_client import ApiClient
from every_route import all_routes
from linkedtv.accounts.rates import RateLimit
from linkedtv.errors import TooFastError
from linkedtv.web.routes import MEGABYTE
from private_viewer import PATH, VIEWER, populate
from running import Server
from server_process import worker_of


def statuses(api, token, count=4):
    return [api.send("GET", "/items/x", token=token).status_code for _ in range(count)]


def test_each_caller_has_a_rate_of_their_own(engine, monkeypatch):
    monkeypatch.setenv("LINKEDTV_REQUESTS_PER_MINUTE", "2")
    monkeypatch.setenv("LINKEDTV_SERVER_REQUESTS_PER_MINUTE", "3")
    api = ApiClient(engine)
    for viewer in "ab":
        api("PUT", f"/viewers/{viewer}/consent", {})
    for token in ("", api.token("editor"), api.token("viewer", "a"), api.token("viewer", "b")):
        assert statuses(api, token) == [404, 404, 429, 429]
    assert statuses(api, api.token("viewer", "a"), 1) == statuses(api, "guessed", 1) == [429]
    assert statuses(api, api.token("player")) == [404, 404, 404, 429]
    assert statuses(api, engine.tokens.local) == [404] * 4
    assert api.send("GET", "/items/x", token="").headers["Retry-After"] == "30"
    assert api.client.get("/health").status_code == 200


def test_a_rate_recovers_with_time(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    limit = RateLimit("tries", 2, 60)
    for now[0] in (0, 0, 31):
        limit.take("key")
    with pytest.raises(TooFastError):
        limit.take("key")


@pytest.mark.parametrize("details", [False, True])
def test_the_log_of_a_fault_names_no_viewer_unless_asked_to(engine, monkeypatch, caplog, details):
    monkeypatch.setenv("LINKEDTV_LOG_DETAILS", str(details))
    api = ApiClient(engine)
    token = populate(api)
    monkeypatch.setattr(engine.profiles, "get", lambda viewer: {}[viewer.id])
    with caplog.at_level(logging.DEBUG):
        assert api.send("GET", f"{PATH}/profile", token=token).status_code == 500
        logging.getLogger("linkedtv.background").error("a job failed", exc_info=KeyError(VIEWER))
    assert "KeyError" in caplog.text
    assert "get_profile" in caplog.text
    assert token not in caplog.text
    assert (VIEWER in caplog.text) == details


def test_bad_bodies_are_refused_under_a_memory_cap_and_nothing_is_logged(data, capfd):
    def megabytes(count):
        return (b" " * MEGABYTE for _ in range(count))

    with Server(data) as server:
        populate(server.api)
        worker = worker_of(server)
        in_use = int(re.search(r"VmData:\s+(\d+)", Path(f"/proc/{worker}/status").read_text())[1]) << 10
        resource.prlimit(worker, resource.RLIMIT_DATA, (in_use + 400 * MEGABYTE,) * 2)
        for route in json_routes():
            url = server.url + re.sub(r"<[^>]*>", "1", route.path.replace("<viewer_id>", VIEWER))
            depth = min(route.max_bytes, MEGABYTE) // 6
            for body in (b"[" * depth, b'{"a":' * depth + b"1" + b"}" * depth):
                assert server.http.request(route.method, url, data=body).status_code == 400, route.path
        for path in ("/api/v1/events", "/api/v1/items", "/api/v1/tokens", "/sparql"):
            assert refusal(server, path, {"Content-Length": str(1 << 40)}, megabytes(0)) == 413, path
            endless = (b"100000\r\n%s\r\n" % chunk for chunk in megabytes(1000))
            assert refusal(server, path, {"Transfer-Encoding": "chunked"}, endless) == 413, path
            assert next(endless, None), "the server read on"
        for padding, status in ((MEGABYTE - 2, 200), (MEGABYTE - 1, 413)):
            chunked = iter([b"{}", b" " * padding])
            assert server.http.put(f"{server.url}/api/v1{PATH}/consent", data=chunked).status_code == status
        assert server.api("GET", f"{PATH}/events")["total"] == 4
    logged = "".join(capfd.readouterr())
    assert VIEWER not in logged
    assert server.token not in logged


def json_routes():
    return [route for route in all_routes() if route.hints.get("body") not in (None, bytes)]


def refusal(server, path, headers, chunks):
    """The status of an answer that comes before the body has ended."""
    address = urlsplit(server.url)
    kind = "application/sparql-query" if path == "/sparql" else "application/json"
    with closing(HTTPConnection(address.hostname, address.port, timeout=60)) as connection:
        connection.putrequest("POST", path)
        for header in (headers | {"Authorization": f"Bearer {server.token}", "Content-Type": kind}).items():
            connection.putheader(*header)
        connection.endheaders()
        with suppress(ConnectionError):
            for chunk in chunks:
                connection.send(chunk)
        return connection.getresponse().status
