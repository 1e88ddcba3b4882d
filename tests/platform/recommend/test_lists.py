import shutil
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from api_client import DBR, ApiClient, about
from linkedtv.engine import Engine
from linkedtv.folder import DataFolder
from small_newsroom import FOOTBALL, POLITICS, SPORT, like, prefer, publish, topics_of

SHARES = st.sampled_from([0, 0.3, 1])
CONCEPTS = st.sampled_from([FOOTBALL, POLITICS, SPORT, DBR + "NASA", DBR + "Angela_Merkel"])
CONTEXTS = st.lists(st.sampled_from(["company:alone", "device:tv", "scope:work"]), unique=True)


def scoring(*strategies):
    return st.fixed_dictionaries(
        {"strategy": st.sampled_from(strategies), "personalization": SHARES, "context": CONTEXTS}
    )


ANY_SCORING = scoring("default", "lifr", "popular")
ORDERING = st.fixed_dictionaries({"diversity": SHARES, "exploration": SHARES, "seed": st.integers(0, 9)})


@pytest.fixture(scope="module")
def news(tmp_path_factory, empty_folder):
    """Ann has a mixed history, and Fan likes football alone. Tests undo what they state."""
    folder = DataFolder(shutil.copytree(empty_folder, tmp_path_factory.mktemp("lists") / "data"))
    with closing(Engine(folder)) as engine:
        api = publish(ApiClient(engine))
        chapters = [
            about("z-first", "NASA", "Lionel_Messi", start=0, end=60),
            about("a-second", "Angela_Merkel", "Mars", start=60, end=120),
        ]
        show = {"id": "https://tv.example/show", "kind": "magazine", "published": "2020-01-01T00:00:00Z"}
        api(
            "POST",
            "/items",
            [show | {"chapters": chapters}, about("old", "NASA", expires="2001-01-01T00:00:00Z")],
        )
        for number in range(5):
            like(api, f"crowd{number}", "space", (0, 7))
        like(api, "ann", "football", context={"company": "alone"})
        like(api, "ann", "space", (0, 1), context={"device": "tv", "scope": "work"})
        like(api, "ann", "politics", (0, 1), "thumbs_down")
        like(api, "fan", "football")
        api("PUT", "/viewers/ann/scopes", {"name": "work", "concepts": [POLITICS, SPORT]})
        api("PUT", "/viewers/new/consent", {"tracking": True})
        api("POST", "/train")
        yield api


def listed(api, viewer, **options):
    return api("GET", f"/viewers/{viewer}/recommendations", **options)["items"]


def ids(items):
    return [item["id"] for item in items]


def under(api, concept):
    index = api.engine.snapshots.current.index
    return {index.card(row).id for row in index.by_concept[[index.column_of[concept]]].indices}


def assert_reasons_add_up(items):
    assert items
    for item in items:
        total = sum(reason["contribution"] for reason in item["reasons"])
        assert item["score"] == pytest.approx(total / (1 + abs(total)), abs=1e-9)


@given(options=ANY_SCORING, ordering=ORDERING, reasons=st.sampled_from([1, 3, 1000]))
def test_reasons_add_up_under_every_option(news, options, ordering, reasons):
    items = listed(news, "ann", top=30, reasons=reasons, **options, **ordering)
    assert_reasons_add_up(items)
    assert max(len(item["reasons"]) for item in items) <= reasons + 1
    assert sorted(ids(items)) == sorted(news.scores("ann"))
    assert_reasons_add_up(news("GET", "/similar/space-3", viewer="ann", reasons=reasons, **options)["items"])


@given(concept=CONCEPTS, options=ANY_SCORING, ordering=ORDERING, top=st.sampled_from([3, 30]))
def test_a_block_always_holds(news, concept, options, ordering, top):
    prefer(news, "ann", concept, state="blocked")
    try:
        blocked, items = under(news, concept), listed(news, "ann", top=top, **options, **ordering)
        items += news("GET", "/similar/z-first", viewer="ann", top=top, **options)["items"]
        ranked = news("POST", "/viewers/ann/ranking", {"items": sorted(blocked), **options})["items"]
    finally:
        prefer(news, "ann", concept, state="learned")
    assert items
    assert not blocked & set(ids(items))
    assert {
        (item["score"], item["recommended"], reason["kind"], reason["concept"])
        for item in ranked
        for reason in item["reasons"]
    } == {(-1, False, "blocked", concept)}


def assert_raising_never_lowers(api, viewer, concept, weights, options):
    scores = []
    try:
        for weight in sorted(weights):
            prefer(api, viewer, concept, weight=weight)
            scores.append(api.scores(viewer, reasons=0, **options))
    finally:
        prefer(api, viewer, concept, state="learned")
    changes = [scores[1][item] - scores[0][item] for item in under(api, concept) & scores[0].keys()]
    assert min(changes) >= -1e-12
    if options["strategy"] != "popular" and options["personalization"]:
        assert max(changes) > 0


def two_weights(least):
    return st.sets(st.integers(least, 10).map(lambda tenths: tenths / 10), min_size=2, max_size=2)


@given(concept=CONCEPTS, weights=two_weights(-10), options=scoring("default", "popular"), ordering=ORDERING)
def test_raising_a_weight_never_lowers_an_item_with_that_concept(news, concept, weights, options, ordering):
    assert_raising_never_lowers(news, "ann", concept, weights, options | ordering)


@settings(max_examples=12)
@given(concept=CONCEPTS, weights=two_weights(0), options=scoring("lifr"))
def test_nor_does_it_under_lifr_where_nothing_can_clash(news, concept, weights, options):
    assert_raising_never_lowers(news, "new", concept, weights, options)


def test_lifr_names_the_strongest_interest_and_the_disinterest_that_refutes_it(news):
    prefer(news, "new", DBR + "NASA", weight=0.8)
    prefer(news, "new", DBR + "Lionel_Messi", weight=-0.9)
    plain, refuted = news(
        "POST", "/viewers/new/ranking", {"items": ["space-0", "z-first"], "strategy": "lifr"}
    )["items"]
    for name in ("NASA", "Lionel_Messi"):
        prefer(news, "new", DBR + name, state="learned")
    assert [(reason["label"], reason["contribution"]) for reason in plain["reasons"]] == [("NASA", 0.8)]
    assert [reason["label"] for reason in refuted["reasons"]] == ["Lionel Messi", "NASA"]
    assert (plain["recommended"], refuted["recommended"], refuted["score"]) == (True, False, -0.5)


def test_without_personalization_everyone_gets_the_newcomers_list(news):
    newcomer = news.scores("new")
    assert set(list(newcomer)[:2]) == {"space-0", "space-7"}
    for options in ({"strategy": "popular"}, {"personalization": 0}):
        scores = news.scores("fan", **options)
        assert scores == pytest.approx({item: newcomer[item] for item in scores})
    half = news.scores("fan", personalization=0.5)["football-5"]
    assert newcomer["football-5"] < half < news.scores("fan")["football-5"]


def test_diversity_keeps_the_best_item_and_brings_other_topics(news):
    plain, varied = (ids(listed(news, "fan", top=4, diversity=share)) for share in (0, 0.9))
    assert set(topics_of(plain)) == {"football"}
    assert varied[0] == plain[0]
    assert len(set(topics_of(varied))) >= 3


def test_exploration_is_marked_repeatable_and_spares_dislikes(news):
    lists = [listed(news, "ann", top=4, exploration=0.5, seed=seed) for seed in range(12)]
    assert ids(listed(news, "ann", top=4, exploration=0.5, seed=3)) == ids(lists[3])
    assert len({tuple(ids(items)) for items in lists}) > 3
    scores = news.scores("ann")
    for items in lists:
        assert [item["explored"] for item in items] == [False, True, False, True]
        assert ids(items[::2]) == list(scores)[:2]
        assert "politics" not in topics_of(ids(items))


def test_filters_by_kind_and_language(news):
    videos = {f"{topic}-{number}" for topic in ("football", "politics", "space") for number in (1, 3, 5, 7)}
    assert news.scores("new", kind="Video").keys() == news.scores("new", language="de").keys() == videos
    assert news.scores("new", kind=["magazine", "video"]).keys() == videos | {"z-first", "a-second"}
    assert news.scores("new", language="de-AT", among=["space-0", "space-1"]).keys() == {"space-1"}
    assert news.scores("new", kind="video", language="en", diversity=1, exploration=1) == {}


def test_a_given_list_keeps_its_order_and_hides_nothing(news):
    given_ids = ["politics-5", "football-0", "old", "https://tv.example/show", "football-0"]
    items = news("POST", "/viewers/fan/ranking", {"items": given_ids})["items"]
    assert ids(items) == given_ids
    assert [item["recommended"] for item in items[:3]] == [False, True, False]
    chapters = news("POST", "/viewers/fan/ranking", {"programme": "https://tv.example/show"})["items"]
    assert ids(chapters) == ["z-first", "a-second"]
    assert news("POST", "/viewers/fan/ranking", {"items": []})["items"] == []


def test_similar_items_share_concepts_and_need_no_token(news):
    items = news("GET", "/similar/space-0", token="", top=5)["items"]
    assert set(topics_of(ids(items))) <= {"space", "a"}
    assert not {"space-0", "old"} & set(ids(items))
    assert {reason["kind"] for item in items for reason in item["reasons"]} <= {"shared", "other"}
    assert_reasons_add_up(items)
    of_programme = ids(news("GET", "/similar/https://tv.example/show", token="", top=100)["items"])
    assert of_programme
    assert not {"z-first", "a-second"} & set(of_programme)


def test_similar_items_follow_a_viewer_only_for_those_who_may_act_for_them(news):
    plain = ids(news("GET", "/similar/z-first", top=100)["items"])
    own = ids(
        news("GET", "/similar/z-first", token=news.token("viewer", "fan"), viewer="fan", top=100)["items"]
    )
    assert own.index("football-5") < plain.index("football-5")
    for token, status in (("", 401), (news.token("viewer", "ann"), 403), (news.token("editor"), 403)):
        for viewer in ("fan", "nobody"):
            assert news.send("GET", "/similar/z-first", token=token, viewer=viewer).status_code == status


@pytest.mark.parametrize(
    ("method", "path", "given_", "status", "cause"),
    [
        ("GET", "/viewers/ann/recommendations", {"context": "alone"}, 400, "name:value"),
        ("GET", "/viewers/ann/recommendations", {"strategy": "best"}, 400, "'lifr'"),
        ("GET", "/viewers/ann/recommendations", {"diversity": "nan"}, 400, "diversity"),
        ("GET", "/viewers/ann/recommendations", {"personalisation": 0}, 400, "'personalization'"),
        ("GET", "/similar/nothing", {}, 404, "not a published"),
        ("POST", "/viewers/ann/ranking", {}, 400, "either"),
        ("POST", "/viewers/ann/ranking", {"items": ["nothing"]}, 400, "not a published"),
        ("POST", "/viewers/ann/ranking", {"programme": "nothing"}, 404, "not a published"),
    ],
)
def test_bad_requests_name_their_cause(news, method, path, given_, status, cause):
    response = news.send(method, path, **given_) if method == "GET" else news.send(method, path, given_)
    assert (response.status_code, cause in response.json["error"]) == (status, True)
