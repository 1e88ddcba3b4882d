import json
from datetime import UTC, datetime

import pyoxigraph
import pytest
from click.testing import CliRunner

from api_client import DBR, LUMO, about
from linkedtv.cli.main import main
from private_viewer import FREE_TEXT, NAME, PATH, SCOPE, VIEWER, events, found_in, populate

SENSITIVE = [LUMO + name for name in ("Health_treatment", "Religion_belief", "Political_party")]


@pytest.fixture
def token(api):
    return populate(api)


def history(api, **params):
    return api("GET", f"{PATH}/events", **params)["events"]


def test_consent_is_off_until_given_and_has_its_time(api):
    api("POST", "/items", about("a", "Berlin"))
    event = {"viewer": "new", "item": "a", "action": "viewer_looking", "value": 1}
    assert api.send("POST", "/events", event).status_code == 403
    before = datetime.now(UTC)
    state = api("PUT", "/viewers/new/consent", {"tracking": True})
    assert (state["tracking"], state["camera"], state["sensitive"]) == (True, False, False)
    assert before <= datetime.fromisoformat(state["answered"]["tracking"]) <= datetime.now(UTC)
    assert api("POST", "/events", event, api.token("player"))["stored"] == 1


@pytest.mark.parametrize("answers", [{"paused": True}, {"tracking": False}])
def test_the_operators_word_does_not_override_a_pause_or_a_withdrawal(api, token, answers):
    api("PUT", f"{PATH}/consent", answers, token)
    event = {"viewer": VIEWER, "item": "opera", "action": "play"}
    assert api.send("POST", "/events", event, consented=True).status_code == 403
    api("PUT", f"{PATH}/consent", {"paused": False, "tracking": True}, token)
    assert api("POST", "/events", event)["stored"] == 1


def test_history_is_paged_newest_first_with_titles(api, token):
    whole = api("GET", f"{PATH}/events", token=token)
    assert whole["total"] == 4
    assert [(event["title"], event["action"]) for event in whole["events"]] == [
        ("Cup final", "play"),
        ("First night", "thumbs_down"),
        ("In the capital", "stars"),
        ("Cup final", "thumbs_up"),
    ]
    assert whole["events"][1]["context"] == {FREE_TEXT[0]: FREE_TEXT[1]}
    assert (whole["events"][2]["value"], whole["events"][2]["position"]) == (4, 3)
    assert history(api, offset=1, limit=2) == whole["events"][1:3]
    assert history(api, offset=10**30) == []


def test_history_hides_the_title_of_what_is_a_draft_again(api, token):
    api("POST", "/items", about("opera", "Opera", title="Retracted", draft=True))
    assert (history(api)[1]["item"], history(api)[1]["title"]) == ("opera", None)


def test_deleted_events_leave_the_profile_and_stay_out(api, token):
    assert api.weights(VIEWER)[DBR + "Opera"] < 0
    for event in history(api)[1:]:
        api("DELETE", f"{PATH}/events/{event['id']}", token=token)
    assert DBR + "Opera" not in api.weights(VIEWER)
    assert api("POST", "/events", events(), consented=True) == {"stored": 0, "duplicates": 4}
    assert [(event["action"], event["context"]) for event in history(api)] == [("play", {"company": "alone"})]
    assert found_in(api.engine.folder.path, FREE_TEXT) == []
    assert api("POST", "/events", events("other"))["stored"] == 4


def test_only_ones_own_events_can_be_deleted(api, token):
    foreign = api("GET", "/viewers/other/events")["events"][0]["id"]
    for event in (foreign, "a b>", "ä"):
        assert api.send("DELETE", f"{PATH}/events/{event}", token=token).status_code == 404


def test_a_context_stays_while_another_event_has_it(api, token):
    api.react(VIEWER, "berlin", context={FREE_TEXT[0]: FREE_TEXT[1], "day": "weekend"})
    api("DELETE", f"{PATH}/events/{history(api)[0]['id']}")
    assert history(api)[1]["context"] == {FREE_TEXT[0]: FREE_TEXT[1]}


def test_a_reset_forgets_the_past_and_keeps_the_account(api, token):
    api("POST", f"{PATH}/reset", token=token)
    assert history(api) == []
    assert api("GET", f"{PATH}/profile", token=token)["preferences"] == []
    assert found_in(api.engine.folder.path, [*FREE_TEXT, SCOPE, NAME]) == [NAME]
    assert api("POST", "/events", events(), consented=True)["stored"] == 0
    assert api.react(VIEWER, "opera", time=datetime.now(UTC).isoformat())["stored"] == 1
    assert api.weights(VIEWER)[DBR + "Opera"] > 0


def test_the_json_export_holds_everything_but_secrets(api, token):
    export = api("GET", f"{PATH}/export", token=token)
    assert export["events"] == history(api)
    assert export["profile"] == api("GET", f"{PATH}/profile")
    assert all(export["graphs"].values())
    assert [row["name"] for row in export["account"]["people"] + export["account"]["scopes"]] == [NAME, SCOPE]
    secrets = api.engine.database.rows("SELECT hash FROM tokens UNION SELECT password_hash FROM people")
    assert not [secret for (secret,) in secrets if secret in json.dumps(export)]
    assert api.engine.viewers.get("other").key not in json.dumps(export)


def test_the_export_finds_new_tables_by_their_keys(api, token):
    database, keys = api.engine.database, [api.engine.viewers.get(name).key for name in (VIEWER, "other")]
    database.rows("CREATE TABLE lists (name, owner REFERENCES viewers, PRIMARY KEY (name, owner))")
    database.rows("CREATE TABLE notes (list, owner, note, FOREIGN KEY (list, owner) REFERENCES lists)")
    for key, note in zip(keys, (b"\xff", "theirs"), strict=True):
        database.rows("INSERT INTO lists VALUES ('later', ?)", key)
        database.rows("INSERT INTO notes VALUES ('later', ?, ?)", key, note)
    assert [row["note"] for row in api("GET", f"{PATH}/export")["account"]["notes"]] == ["ff"]


def test_the_rdf_export_is_the_viewers_graphs_and_their_account(api, token):
    quads = set(pyoxigraph.parse(api("GET", f"{PATH}/export", format="trig"), pyoxigraph.RdfFormat.TRIG))
    viewer = api.engine.viewers.get(VIEWER).iri
    stored = {quad for quad in api.engine.store.oxigraph if quad.graph_name.value.startswith(viewer)}
    assert stored < quads
    assert {quad.graph_name.value for quad in quads - stored} == {f"{viewer}/account"}
    assert {VIEWER, NAME, *FREE_TEXT} <= {quad.object.value for quad in quads}


@pytest.mark.parametrize(
    "entity", ["Diabetes", "Islam", "Homosexuality", "Social_Democratic_Party_of_Germany"]
)
def test_sensitive_concepts_are_learned_only_after_opting_in(api, entity):
    api("POST", "/items", [about("liked", entity, "Opera"), about("b", "Berlin"), about("c", entity)])
    api.react("v", "liked")
    without = api.weights("v")
    assert DBR + "Opera" in without
    assert not without.keys() & {DBR + entity, *SENSITIVE}
    assert DBR + entity not in api("GET", "/viewers/v/export", format="trig")
    api("PUT", "/viewers/v/consent", {"sensitive": True})
    assert api.weights("v")[DBR + entity] > 0
    api("PUT", "/viewers/v/consent", {"sensitive": False})
    assert api.weights("v") == without


def test_the_viewer_commands(sample_data):
    def run(*words):
        result = CliRunner().invoke(main, ["--data", str(sample_data), "viewer", *words])
        assert result.exit_code == 0, result.output
        return result.stdout

    first, *others = run("list").splitlines()
    assert "camera     yes" in run("consent", first, "--camera")
    assert json.loads(run("export", first))["events"]
    run("reset", first)
    assert "sosa:Observation" not in run("export", first, "--format", "trig")
    run("erase", first)
    assert run("list").splitlines() == others
