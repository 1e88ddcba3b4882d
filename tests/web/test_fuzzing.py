"""schemathesis makes requests from the OpenAPI description; none may get a 5xx."""

import os
import shutil
import socket
from contextlib import closing

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from api_client import DBR, ApiClient
from every_route import all_routes
from linkedtv.engine import Engine
from linkedtv.errors import UnavailableError
from linkedtv.folder import DataFolder
from linkedtv.media.extras import require_extra
from linkedtv.web.openapi import describe_api
from private_viewer import ITEMS

EXAMPLES = int(os.environ.get("LINKEDTV_FUZZ_EXAMPLES", 10))
EXTRAS = {"transcribe_speech": "speech", "read_screen_text": "ocr"}
VALID = {
    "viewer": "v",
    "viewer_id": "v",
    "item": "opera",
    "item_id": "opera",
    "part_id": "opera",
    "concept": DBR + "Opera",
}


@pytest.fixture(scope="module")
def api(tmp_path_factory, empty_folder):
    folder = DataFolder(shutil.copytree(empty_folder, tmp_path_factory.mktemp("fuzzed") / "data"))
    with closing(Engine(folder)) as engine:
        api = ApiClient(engine)
        api.schema = schemathesis.openapi.from_dict(describe_api())
        yield api


@pytest.fixture(autouse=True)
def no_way_out(monkeypatch, tmp_path):
    """A route that takes an address or a file name must not reach the made-up ones."""

    def refuse(*_, **__):
        raise OSError("this test has no network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.chdir(tmp_path)


def with_valid_ids(value, valid):
    """Made-up ids would be refused before the rest of a request is looked at."""
    if isinstance(value, list):
        return [with_valid_ids(entry, valid) for entry in value]
    if isinstance(value, dict):
        return {name: valid.get(name) or with_valid_ids(entry, valid) for name, entry in value.items()}
    return value


def valid_ids(api):
    api("POST", "/items", ITEMS)
    api("PUT", "/viewers/v/consent", {"tracking": True, "camera": True, "paused": False})
    api.react("v", "football")
    groups = api("GET", "/viewers/v/groups")["groups"] or [api("POST", "/viewers/v/groups", {"name": "g"})]
    return VALID | {"event": api("GET", "/viewers/v/events")["events"][0]["id"], "group_id": groups[0]["id"]}


@pytest.mark.parametrize("route", all_routes(), ids=lambda route: route.handler.__name__)
def test_no_request_gets_a_server_error(api, route):
    if extra := EXTRAS.get(route.handler.__name__):
        try:
            require_extra(extra)
        except UnavailableError as error:
            pytest.skip(str(error))
    operation = api.schema.find_operation_by_id(route.handler.__name__)
    valid = valid_ids(api)
    token = api.token("tracker", "v") if route.roles == ("tracker",) else api.token("admin")
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])
    takes_input = "<" in route.path or route.hints.keys() & {"body", "params"}

    @settings(max_examples=EXAMPLES, phases=[Phase.generate])
    @given(cases if takes_input else operation.as_strategy())
    def send(case):
        variants = [(case.path_parameters, case.query, case.body)]
        for case.path_parameters, case.query, case.body in [
            *variants,
            with_valid_ids(list(*variants), valid),
        ]:
            response = case.call(app=api.app, headers={"Authorization": f"Bearer {token}"})
            case.validate_response(response, checks=[not_a_server_error])

    send()
