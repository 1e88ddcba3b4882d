from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from api_client import DBR, ApiClient
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from linkedtv.graph.vocabulary import GRAPH
from linkedtv.upkeep.retention import Retention
from private_viewer import FREE_TEXT, PATH, VIEWER, found_in, populate


def test_observations_expire_by_their_receipt_with_what_was_learned_from_them(api, monkeypatch):
    def after(days):
        return datetime.now(UTC) + timedelta(days=days)

    populate(api)
    for number in range(5):
        api.react(f"v{number}", "berlin")
    api("POST", "/train")
    monkeypatch.setattr("linkedtv.events.recorder.datetime", SimpleNamespace(now=lambda _: after(10)))
    api.react(VIEWER, "football", time="1999-01-01T00:00:00Z")
    retention = api.engine.feature(Retention)

    retention.expire(after(728))
    assert api("GET", f"{PATH}/events")["total"] == 5

    retention.expire(after(730))
    assert [event["time"][:4] for event in api("GET", f"{PATH}/events")["events"]] == ["1999"]
    api("POST", "/audience/settle")
    weights = api.weights(VIEWER)
    assert weights[DBR + "Jazz"] == 0.7
    assert not weights.keys() & {DBR + "Opera", DBR + "Berlin"}
    assert api.engine.store.triples(GRAPH.audience) == []
    assert found_in(api.engine.folder.path, FREE_TEXT) == []

    retention.expire(after(740))
    assert api("GET", f"{PATH}/events")["total"] == 0


def test_finding_that_nothing_is_due_reads_no_observations(data, monkeypatch):
    with closing(Engine(DataFolder(data))) as engine:
        populate(ApiClient(engine))
    with closing(Engine(DataFolder(data))) as engine:
        select, questions = engine.store.select, []
        monkeypatch.setattr(
            engine.store, "select", lambda question: questions.append(question) or select(question)
        )
        engine.feature(Retention).expire()
        assert questions
        assert not [question for question in questions if "generatedAtTime" in question]


def test_a_shorter_setting_holds_from_the_first_request(data):
    with closing(Engine(DataFolder(data))) as engine:
        populate(ApiClient(engine))
    DataFolder(data).settings.write_text("retention_days = 1e-9")
    with closing(Engine(DataFolder(data))) as engine:
        assert list(ApiClient(engine).weights(VIEWER)) == [DBR + "Jazz"]
