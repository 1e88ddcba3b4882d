import pytest

from api_client import DBR, LUMO
from linkedtv.profiles.contexts import profile_in
from linkedtv.profiles.scopes import MAX_SCOPES
from small_newsroom import FOOTBALL, POLITICS, SPORT, like, prefer, publish, topics_of

CHRISTIANITY = LUMO + "Christianity"


@pytest.fixture
def news(api):
    publish(api)
    like(api, "ann", "football", context={"company": "friends", "Weather": "Rain"})
    like(api, "ann", "politics", context={"company": "alone", "device": "phone"})
    return api


def leading(api, **options):
    return set(topics_of(api.scores("ann", top=4, **options)))


def test_each_context_leads_with_its_own_taste_and_an_unknown_one_falls_back(news):
    assert leading(news, context="company:friends") == leading(news, context=" WEATHER: rain") == {"football"}
    assert leading(news, context=["company:alone", "device:tv"]) == {"politics"}
    general, alone = news.weights("ann"), news.weights("ann", context="company:alone")
    assert alone.get(FOOTBALL, 0) < general[FOOTBALL] / 2
    assert news.weights("ann", context="mood:sad") == general
    assert news.weights("ann", context=["company:alone", "company:friends"]) == general
    assert news.send("GET", "/viewers/ann/profile", format="turtle", context="mood:sad").status_code == 400


def test_a_context_in_which_taste_is_the_same_changes_little(news):
    for topic in ("football", "politics"):
        like(news, "bob", topic, (0, 1), context={"day": "weekend"})
        like(news, "bob", topic, (2, 3, 4))
    like(news, "bob", "space", (0, 1, 2))
    general, weekend = news.weights("bob"), news.weights("bob", context="day:weekend")
    assert general[DBR + "Mars"] / 2 < weekend[DBR + "Mars"] < general[DBR + "Mars"]


def test_a_micro_profile_is_kept_until_the_next_event_or_edit(news):
    def current():
        return profile_in(news.engine, news.engine.viewers.get("ann"), ["company:alone"])

    assert current() is current()
    assert DBR + "Mars" not in news.weights("ann", context="company:alone")
    like(news, "ann", "space", context={"company": "alone"})
    assert news.weights("ann", context="company:alone")[DBR + "Mars"] > 0
    prefer(news, "ann", DBR + "Mars", weight=-0.4)
    assert news.weights("ann", context="company:alone")[DBR + "Mars"] == -0.4


def test_contexts_are_listed_with_their_counts(news):
    like(news, "ann", "space", (0,), context={"company": "alone"})
    news("PUT", "/viewers/ann/scopes", {"name": "Work"})
    counts = [
        (entry["context"], entry["items"]) for entry in news("GET", "/viewers/ann/contexts")["contexts"]
    ]
    assert counts == [
        ("company:alone", 4), ("company:friends", 3), ("device:phone", 3), ("weather:rain", 3), ("scope:work", 0)
    ]  # fmt: skip


def test_a_scope_stresses_its_concepts_and_its_events(news):
    general = news.weights("ann")
    answer = news("PUT", "/viewers/ann/scopes", {"name": "Work", "concepts": ["Politics"]}, lang="de")
    assert answer["scopes"] == [{"name": "work", "concepts": [{"concept": POLITICS, "label": "Politik"}]}]
    assert leading(news, context="scope:work") == {"politics"}
    assert news.weights("ann") == general
    news("DELETE", "/viewers/ann/scopes", name="work")
    assert news.weights("ann", context="scope:work") == general
    like(news, "ann", "space", context={"scope": "work"})
    assert leading(news, context="scope:work") == {"space"}
    assert news.send("DELETE", "/viewers/ann/scopes", name="work").status_code == 404


def test_scopes_are_limited_stay_out_of_the_graph_and_go_with_their_viewer(news):
    engine, viewer = news.engine, news.engine.viewers.get("ann")
    assert (
        news.send("PUT", "/viewers/ann/scopes", {"name": "x", "concepts": ["no such thing"]}).status_code
        == 404
    )
    for number in range(MAX_SCOPES):
        news("PUT", "/viewers/ann/scopes", {"name": f"moonlighting {number}", "concepts": [SPORT]})
    assert news.send("PUT", "/viewers/ann/scopes", {"name": "one more"}).status_code == 413
    like(news, "ann", "space", context={"scope": "moonlighting 0"})
    engine.profiles.settle()
    assert not any(
        "moonlighting" in line for graph in viewer.graphs.all for line in engine.store.triples(graph)
    )
    news("DELETE", "/viewers/ann")
    assert b"moonlighting" not in engine.folder.accounts.read_bytes()


def test_starting_topics_are_ordered_by_current_content(news):
    expired = {"entities": [{"iri": DBR + "Barack_Obama"}], "expires": "2001-01-01T00:00:00Z"}
    news("POST", "/items", [{"id": f"old-{number}", **expired} for number in range(3)])
    topics = news("GET", "/topics", token="", lang="de", top=40)["topics"]
    counts = [topic["items"] for topic in topics]
    assert (len(counts), counts) == (40, sorted(counts, reverse=True))
    assert {"concept": POLITICS, "label": "Politik", "items": 8} in topics


def test_a_start_widens_the_chosen_topics_at_lower_weights(news):
    news("PUT", "/viewers/new/consent", {"tracking": False})
    news("POST", "/viewers/new/start", {"topics": ["Football", "Angela Merkel"]})
    weights = news.weights("new")
    assert weights[FOOTBALL] == weights[DBR + "Angela_Merkel"] > weights[SPORT] > 0
    assert weights[FOOTBALL] > weights[POLITICS] > 0
    assert topics_of(news.scores("new"))[-8:] == ["space"] * 8


def test_a_start_leaves_alone_what_is_blocked_stated_learned_or_sensitive(news):
    prefer(news, "ann", POLITICS, state="blocked")
    prefer(news, "ann", FOOTBALL, weight=0.9)
    before = news.weights("ann")
    news("POST", "/viewers/ann/start", {"topics": [POLITICS, FOOTBALL, CHRISTIANITY]})
    after = news.weights("ann")
    assert {concept: after[concept] for concept in before} == before
    assert after.keys() - before.keys() == {CHRISTIANITY}
    news("PUT", "/viewers/ann/consent", {"sensitive": True})
    news("POST", "/viewers/ann/start", {"topics": [CHRISTIANITY]})
    assert news.weights("ann").keys() > after.keys()
