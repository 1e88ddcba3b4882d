import shutil
import unicodedata
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api_client import ApiClient, about
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from small_newsroom import FOOTBALL, like, prefer, publish, topics_of

SHOW = {
    "id": "show",
    "kind": "programme",
    "title": "Late edition",
    "lang": "en",
    "chapters": [
        {"id": "match", "start": 0, "title": "A narrow win"},
        {"id": "orchard", "start": 60, "end": 600, "title": "Harvest"},
    ],
    "cues": [
        {"start": 5, "end": 9, "text": "Borussia Dortmund won last night."},
        {"start": 61, "end": 65, "text": "Now to the countryside 🍐."},
        {"start": 82, "end": 85, "text": "The quinces are ripe."},
    ],
}
ARTICLES = [
    {
        "id": "recipe",
        "kind": "article",
        "lang": "en",
        "title": "Quince",
        "text": "Boil the fruit for an hour.",
    },
    {
        "id": "munich",
        "kind": "article",
        "lang": "en",
        "title": "Fair",
        "text": "A fair has opened in Munich.",
    },
    {"id": "brücke", "kind": "post", "lang": "de", "text": "Die Brücken an der Straße sind gesperrt."},
    about("untitled", "Yuri_Gagarin"),
    {"id": "draft", "title": "Quince embargo", "draft": True},
    {"id": "old", "title": "Quince of old", "expires": "2001-01-01T00:00:00Z"},
    {"id": "fruit", "title": "Quince", "kind": "entity"},
]


def found(api, words="", **params):
    return [item["id"] for item in api("GET", "/search", q=words, **params)["items"]]


@pytest.fixture(scope="module")
def news(tmp_path_factory, empty_folder):
    with closing(
        Engine(DataFolder(shutil.copytree(empty_folder, tmp_path_factory.mktemp("s") / "d")))
    ) as engine:
        api = ApiClient(engine)
        api("POST", "/items", [SHOW, *ARTICLES])
        yield api


def test_titles_weigh_more_and_drafts_expired_items_and_entities_never_show(news):
    assert found(news, "quince") == ["recipe", "orchard"]
    assert found(news, "embargo") == []


def test_a_result_marks_its_words_and_jumps_to_their_cue(news):
    (item,) = news("GET", "/search", token="", q="ripe quince")["items"]
    snippet = item["snippet"]
    assert [snippet["text"][start:end] for start, end in snippet["marks"]] == ["quinces", "ripe"]
    assert (item["position"], item["programme"], item["programme_title"]) == (82, "show", "Late edition")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("sport", "match"),
        ("Fußball", "match"),
        ("sport night", "match"),
        ("münchen", "munich"),
        ("BRUCKE strasse", "brücke"),
        (unicodedata.normalize("NFD", "Brücke"), "brücke"),
        ("borussia", "match"),
        ("gagarin", "untitled"),
        ("late edition", "show"),
        ('title:"fair (', "munich"),
    ],
)
def test_words_and_concepts_find(news, words, expected):
    assert found(news, words) == [expected]


def test_a_misspelling_gives_the_closest_and_says_so(news):
    answer = news("GET", "/search", q="countrysde")
    assert (answer["loose"], [item["id"] for item in answer["items"]]) == (True, ["orchard"])


@given(st.text(max_size=40))
def test_any_words_are_only_words(news, words):
    assert news.send("GET", "/search", q=words).status_code == 200


def test_facets_count_what_their_filters_leave_and_pages_join_up(news):
    answer = news("GET", "/search")
    assert answer["total"] == 6
    for facet, values in answer["facets"].items():
        assert values
        for value in values:
            assert len(found(news, **{facet: value["value"]})) == value["count"]
    assert found(news, top=2) + found(news, offset=2) == found(news)
    assert found(news, "quince", kind="programme") == ["orchard"]


def test_the_index_follows_edits(api):
    api("POST", "/items", SHOW)
    assert found(api, "quinces") == ["orchard"]
    api("POST", "/items", SHOW | {"cues": [*SHOW["cues"][:2], {"start": 82, "end": 85, "text": "Medlars."}]})
    assert (found(api, "quinces"), found(api, "medlar")) == ([], ["orchard"])
    api("POST", "/items", SHOW | {"draft": True})
    assert found(api, "countryside") == []
    api("POST", "/items", SHOW)
    assert found(api, "countryside") == ["orchard"]
    api("DELETE", "/items/show")
    assert found(api, "countryside") == []


@pytest.mark.parametrize("lost", [None, "search/mark.json", "search/meta.json", "snapshot.npz"])
def test_the_index_catches_up_or_is_rebuilt_after_a_restart(data, lost):
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        api("POST", "/items", {"id": "z", "title": "Zither"})
        assert found(api, "zither") == ["z"]
        api("POST", "/items", {"id": "a", "title": "Accordion"})
    if lost:
        (data / "cache" / lost).write_text("damaged")
    with closing(Engine(DataFolder(data))) as engine:
        api = ApiClient(engine)
        assert (found(api, "zither"), found(api, "accordion")) == (["z"], ["a"])


def test_taste_reorders_as_far_as_asked_and_blocks_always_hold(api):
    like(publish(api), "ann", "space")
    assert found(api, viewer="ann", personalization=0) == found(api)
    assert set(topics_of(found(api, viewer="ann", top=5))) == {"space"}
    assert not {"space-0", "space-1", "space-2"} & set(found(api, viewer="ann", top=5))
    assert api("GET", "/search", viewer="ann")["items"][0]["reasons"]
    prefer(api, "ann", FOOTBALL, state="blocked")
    assert found(api, "sport")
    assert found(api, "sport", viewer="ann", personalization=0) == []


def test_vague_queries_are_personalized_more_than_precise_ones(api):
    like(publish(api, each=20), "ann", "space")
    api("POST", "/items", about("final", "Lionel_Messi", title="Sport on the final day"))
    vague, name, title = (
        api("GET", "/search", q=words, viewer="ann")["personalization"]
        for words in ("sport", "Lionel Messi", "sport on the final day")
    )
    assert vague > name > title


def test_media_preferences_move_results_and_hide_none(news):
    news("PUT", "/viewers/bob/consent", {"tracking": False})

    def order(**media):
        news("PUT", "/viewers/bob/media-preferences", media)
        return found(news, viewer="bob", personalization=1)

    assert order(language=["de"])[0] == "brücke"
    assert set(order(kind=["article"])[:2]) == {"recipe", "munich"}
    assert order(kind=["programme"], longest_minutes=2)[0] == "match"
    assert order(longest_minutes=2)[-1] == "orchard"
    assert news("GET", "/viewers/bob/media-preferences")["longest_minutes"] == 2


def test_new_means_unseen_since_the_last_visit_or_within_a_week(api):
    def ago(days):
        return (datetime.now(UTC) - timedelta(days=days)).isoformat()

    api(
        "POST",
        "/items",
        [{"id": f"d{days}", "published": ago(days)} for days in (1, 2, 20, 60)] + [{"id": "x"}],
    )
    assert found(api, new=True) == ["d1", "d2"]
    api.react("ann", "d60", time=ago(30))
    assert found(api, new=True, viewer="ann") == ["d1", "d2", "d20"]
    api.react("ann", "d1")
    assert found(api, new=True, viewer="ann") == ["d2"]


def test_words_that_only_share_a_stem_are_kept_apart(api):
    texts = {"zoo": "One animal escaped.", "cartoon": "An animated anime."}
    api("POST", "/items", [{"id": name, "lang": "en", "text": text} for name, text in texts.items()])
    (item,) = api("GET", "/search", q="animals")["items"]
    assert (item["id"], item["snippet"]["marks"]) == ("zoo", [[4, 10]])
    assert found(api, "anime") == ["cartoon"]


def test_a_passing_word_does_not_make_its_topic_a_match(api):
    entity = "http://dbpedia.org/resource/Borussia_Dortmund"
    degrees = {"subject": 0.9, "passing": 0.3}
    items = [{"id": name, "entities": [{"iri": entity, "degree": degrees[name]}]} for name in degrees]
    api("POST", "/items", items)
    assert found(api, "sport") == ["subject"]
    assert found(api, "Borussia Dortmund") == ["subject", "passing"]
