"""Every role on every route. Who may do what is stated here by path, apart from what the routes declare."""

import re
import shutil
from contextlib import closing

import pytest

from api_client import ApiClient
from every_route import all_routes
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.web.routes import PREFIX
from private_viewer import DRAFT_TITLE, NAME, PATH, VIEWER, WORDS, populate

ROUTES = all_routes()

ROLES = ("anonymous", "viewer", "tracker", "player", "editor", "analyst", "admin")
EVERYONE = " ".join(ROLES)

# The first pattern that fits counts. A route that fits none is for admins alone.
WHO_MAY = {
    r"POST /backups": "",
    r"POST /viewers/<viewer_id>/(tokens|links)": "player admin",
    r"\w+ /viewers/<viewer_id>(/.*)?": "viewer player admin",
    r"GET /viewers|POST /recommendations": "player admin",
    r"GET /(search|related/<path:\w+>)": EVERYONE,
    r"POST /related": "viewer player editor analyst admin",
    r"POST /events": "viewer player admin",
    r"POST /(sign-in|tracker/pair)": EVERYONE,
    r"\w+ /tracker(/attention)?": "tracker admin",
    r"GET /(bags|concepts|topics|(items|similar|enrichments|exports)/<path:\w+>)": EVERYONE,
    r"\w+ /(editing|items|enrichments|annotate|relink|media|crossmodal(?!/fit))(/.*)?": "editor admin",
    r"GET /(audience/.*|vocabularies)": "editor analyst admin",
    r"GET /(evaluation|experiments|interest-table|interest-rules)(/.*)?": "analyst admin",
}


def name_of(route):
    return f"{route.method} {route.path.removeprefix(PREFIX)}"


def allowed_roles(route):
    return next(
        (who for pattern, who in WHO_MAY.items() if re.fullmatch(pattern, name_of(route))), "admin"
    ).split()


def path_of(route, **values):
    def value(variable):
        return values.get(variable[2], "1" if variable[1] == "int" else "nothing")

    return re.sub(r"<(?:(\w+):)?(\w+)>", value, route.path.removeprefix(PREFIX))


def each(routes):
    return pytest.mark.parametrize("route", routes, ids=name_of)


@pytest.fixture(scope="module")
def api(tmp_path_factory, empty_folder):
    folder = DataFolder(shutil.copytree(empty_folder, tmp_path_factory.mktemp("roles") / "data"))
    with closing(Engine(folder)) as engine:
        api = ApiClient(engine)
        populate(api)
        before = api("GET", f"{PATH}/export")
        api.staff = {role: api.token(role) for role in ("player", "editor", "analyst", "admin")}
        yield api
        after = api("GET", f"{PATH}/export")
        assert (after["events"], after["account"]) == (before["events"], before["account"])
        assert after["graphs"]["stated"] == before["graphs"]["stated"]


def token_of(api, role):
    """Viewers and trackers belong to `me`, who is made anew, since a route may erase them."""
    api.engine.viewers.set_consent(["me"], {"tracking": True, "camera": True}, "test")
    return api.token(role, "me") if role in ("viewer", "tracker") else api.staff.get(role, "")


def assert_refused(response, role):
    assert response.status_code == (401 if role == "anonymous" else 403), (
        f"WHO_MAY keeps {role} out: {response.text}"
    )


def assert_no_leak(response, role):
    hidden = [] if role in ("player", "admin") else [word for word in WORDS if word != VIEWER]
    if role not in ("editor", "analyst", "admin"):
        hidden.append(DRAFT_TITLE)
    assert not [word for word in hidden if word in response.text], role


@each(ROUTES)
def test_exactly_the_stated_roles_get_in(api, route):
    for role in ROLES:
        admitted = role in allowed_roles(route)
        harmless = route.method == "GET" or not admitted
        values = {"item_id": "draft", "part_id": "draft"} if harmless else {}
        body = {"path": "nowhere"} if route.method != "GET" else None
        response = api.send(route.method, path_of(route, viewer_id="me", **values), body, token_of(api, role))
        if admitted:
            assert response.status_code not in (401, 500), (role, response.text)
            assert not re.search("the role .* may not|one viewer only", response.text), role
        else:
            assert_refused(response, role)
        assert_no_leak(response, role)
        assert role in ("player", "admin") or VIEWER not in response.text


@each([route for route in ROUTES if "<viewer_id>" in route.path])
def test_no_other_viewers_data_is_reached_or_shown_to_exist(api, route):
    for role in ("anonymous", "viewer", "tracker", "editor", "analyst"):
        token = token_of(api, role)
        real, missing = (
            api.send(route.method, path_of(route, viewer_id=name), {}, token) for name in (VIEWER, "x")
        )
        assert_refused(real, role)
        assert real.text == missing.text


@each([route for route in ROUTES if "viewer" in getattr(route.hints.get("params"), "model_fields", ())])
def test_a_viewer_in_the_query_string_is_guarded_too(api, route):
    for role in ("anonymous", "viewer", "tracker", "editor", "analyst"):
        path = path_of(route, item_id="opera")
        assert_refused(
            api.send(route.method, path, None, token_of(api, role), viewer=VIEWER, q="opera"), role
        )


def test_a_viewer_sends_events_for_nobody_else_and_vouches_for_no_consent(api):
    mine, token = {"viewer": "me", "item": "opera", "action": "play"}, token_of(api, "viewer")
    assert_refused(api.send("POST", "/events", [mine, mine | {"viewer": VIEWER}], token), "viewer")
    assert_refused(api.send("POST", "/events", mine, token, consented=True), "viewer")
    assert api.send("POST", "/events", mine | {"item": "draft"}, token).status_code == 400
    assert api("POST", "/events", mine, token)["stored"] == 1


def test_the_words_that_must_not_leak_are_there_to_be_found(api):
    assert DRAFT_TITLE in api.send("GET", "/items/draft", token=api.staff["editor"]).text
    assert NAME in api.send("GET", f"{PATH}/export", token=api.staff["player"]).text
