from api_client import DBR, about
from editing_desk import MERKEL, PARIS, SHOW
from linkedtv.graph.vocabulary import PUBLIC_GRAPHS
from serving_pages import ARTICLE, serving


def listed(api, part, token=""):
    return [
        (one["kind"], one["title"], one["chapter"])
        for one in api("GET", f"/enrichments/{part}", token=token)["enrichments"]
    ]


def test_the_three_kinds_are_items_that_viewers_react_to(api, ada, monkeypatch):
    with serving({"/a": ARTICLE}) as site:
        assert "loopback" in api.send("POST", "/enrichments/politics", {"url": f"{site.url}/a"}).json["error"]
        monkeypatch.setenv("LINKEDTV_FETCH_ALLOWED_HOSTS", '["127.0.0.1"]')
        api("POST", "/enrichments/politics", {"url": f"{site.url}/a#comments"})
    api("POST", "/enrichments/politics", {"entity": PARIS})
    api("POST", "/enrichments/sport", {"item": "politics"})
    assert listed(api, "show") == [
        *(
            ("article", "Angela Merkel on energy", "politics"),
            ("entity", "Paris", "politics"),
            ("chapter", "First", "sport"),
        )
    ]
    article, entity = api("GET", "/enrichments/politics")["enrichments"]
    stored = api.engine.library.get(article["id"])
    assert "shop" not in stored.item.text
    assert "Lisbon" in stored.item.text
    assert stored.entities & {MERKEL, DBR + "Lisbon"} == {MERKEL}
    api.react("v", entity["id"])
    assert api.weights("v")[PARIS] > 0

    api("DELETE", "/enrichments/politics", item=article["id"])
    assert api.send("GET", f"/items/{article['id']}", token="").status_code == 404


def test_enrichments_are_public_exactly_while_their_chapter_is(api, ada):
    def is_public():
        return any(
            "Lisbon" in line for graph in PUBLIC_GRAPHS[:3] for line in api.engine.store.triples(graph)
        )

    api("POST", "/items", [SHOW | {"draft": True}, about("other", "Paris")])
    ada("enrich", chapter="sport", entity=DBR + "Lisbon")
    assert not is_public()
    assert api.send("GET", "/enrichments/show", token="").status_code == 404
    assert listed(api, "show", ada.token) == [("entity", "Lisbon", "sport")]
    assert "publish it first" in api.send("POST", "/enrichments/other", {"item": "sport"}).json["error"]

    api("POST", "/items", SHOW)
    assert listed(api, "sport") == [("entity", "Lisbon", "sport")]
    api("POST", "/enrichments/other", {"entity": DBR + "Lisbon"})
    ada("draft")
    assert is_public()
    api("DELETE", "/items/other")
    assert not is_public()


def test_enrichments_follow_a_merge_at_both_ends(api, ada):
    api("POST", "/items", about("other", "Paris"))
    api("POST", "/enrichments/other", {"item": "sport"})
    ada("enrich", chapter="sport", item="other")
    ada("merge", chapter="politics", other="sport")
    assert listed(api, "show") == [("article", None, "politics")]
    assert listed(api, "other") == [("chapter", "First", "other")]
    api("DELETE", "/enrichments/other", item="politics")
    assert listed(api, "other") == []
