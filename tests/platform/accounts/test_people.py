import time
from contextlib import closing

import pytest
from click.testing import CliRunner

from linkedtv.accounts.people import People
from linkedtv.cli.main import main
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError, InputError, NotFoundError, TooFastError, UnauthorizedError
from linkedtv.folder import DataFolder
from private_viewer import PASSWORD, found_in


@pytest.fixture
def people(engine, monkeypatch):
    monkeypatch.setenv("LINKEDTV_SIGN_IN_FAILURES_PER_NAME", "3")
    monkeypatch.setenv("LINKEDTV_SIGN_IN_FAILURES_PER_CLIENT", "4")
    people = engine.feature(People)
    assert people.all() == []
    people.create("Zoë", PASSWORD, "editor")
    return people


def fail(people, name, client):
    with pytest.raises(UnauthorizedError, match="the name or the password is wrong"):
        people.sign_in(name, "wrong password", client)


def test_signing_in_gives_a_token_with_the_persons_name_and_role(engine, people):
    issued = people.sign_in(" ZOE\u0308 ", PASSWORD, "here")
    caller = engine.tokens.caller(issued.token)
    assert (caller.name, caller.role, caller.viewer_id) == ("zoë", "editor", None)
    assert issued.expires
    assert found_in(engine.folder.path, [PASSWORD, issued.token, "$argon2id$"]) == ["$argon2id$"]


def test_a_viewers_sign_in_is_good_for_that_viewer_and_gives_no_consent(api, people):
    people.create("ann", PASSWORD, "viewer", "v1")
    token = api("POST", "/sign-in", {"name": "ann", "password": PASSWORD}, token="")["token"]
    assert api("GET", "/viewers/v1/consent", token=token)["tracking"] is False
    assert api.send("GET", "/viewers/v2/consent", token=token).status_code == 403


@pytest.mark.parametrize(
    ("details", "error"),
    [
        (("zoë", PASSWORD, "admin"), ConflictError),
        (("ann", "short", "admin"), InputError),
        (("ann", "x" * 1001, "admin"), InputError),
        ((" ", PASSWORD, "admin"), InputError),
        (("a/b", PASSWORD, "admin"), InputError),
        (("ann", PASSWORD, "player"), InputError),
        (("ann", PASSWORD, "viewer"), InputError),
        (("ann", PASSWORD, "admin", "v1"), InputError),
    ],
)
def test_a_bad_account_is_refused(people, details, error):
    with pytest.raises(error):
        people.create(*details)
    assert len(people.all()) == 1


def test_a_refusal_does_not_quote_the_password(api):
    for password in ("hunter2", 1234567, ["hunter2"]):
        response = api.send("POST", "/accounts", {"name": "a", "password": password, "role": "admin"})
        assert response.status_code == 400
        assert "hunter2" not in response.text


@pytest.mark.parametrize("name", ["zoë", "nobody", "\ud800\x00"], ids=["known", "unknown", "unprintable"])
def test_attempts_on_one_name_are_limited_whether_it_exists_or_not(people, name):
    for client in "abc":
        fail(people, name, client)
    with pytest.raises(TooFastError):
        people.sign_in(name, PASSWORD, "d")


def test_failures_from_one_client_are_limited_and_successes_are_not(people):
    for _ in range(5):
        people.sign_in("zoë", PASSWORD, "here")
    for name in "abcd":
        fail(people, name, "here")
    with pytest.raises(TooFastError):
        people.sign_in("zoë", PASSWORD, "here")
    assert people.sign_in("zoë", PASSWORD, "elsewhere")


@pytest.mark.parametrize(
    "end",
    [lambda people: people.set_password("Zoë", "another password"), lambda people: people.remove("Zoë")],
)
def test_a_new_password_or_removal_signs_out_that_person_alone(engine, people, end):
    token, namesake = people.sign_in("zoë", PASSWORD, "here").token, engine.tokens.issue("player", name="zoë")
    engine.tokens.caller(token)
    end(people)
    with pytest.raises(UnauthorizedError):
        engine.tokens.caller(token)
    with pytest.raises(UnauthorizedError):
        people.sign_in("zoë", PASSWORD, "here")
    assert engine.tokens.caller(namesake.token).role == "player"
    with pytest.raises(NotFoundError):
        people.remove("nobody")


def test_tokens_expire_and_can_be_revoked(api, monkeypatch):
    brief, lasting = (api("POST", "/tokens", {"role": "player", "days": days}) for days in (1, None))
    assert api("GET", "/viewers", token=brief["token"]) == {"viewers": []}
    later = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert api.send("GET", "/viewers", token=brief["token"]).status_code == 401
    api("GET", "/viewers", token=lasting["token"])
    api("DELETE", f"/tokens/{lasting['id']}")
    assert api.send("GET", "/viewers", token=lasting["token"]).status_code == 401


def test_the_account_commands_read_the_password_from_standard_input(data):
    def run(*words, typed=None):
        result = CliRunner().invoke(main, ["--data", str(data), "account", *words], input=typed)
        assert result.exit_code == 0, result.output
        return result.stdout

    run("create", "ann", "--role", "admin", typed=f"{PASSWORD}\n")
    run("password", "ann", typed="\ufeff spaces count \r\n")
    with closing(Engine(DataFolder(data))) as engine:
        assert engine.feature(People).sign_in("ann", " spaces count ", "here")
    assert "ann" in run("list")
    run("remove", "ann")
    assert "ann" not in run("list")
