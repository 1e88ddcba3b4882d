import pytest

from api_client import DBR
from linkedtv.accounts.memberships import MAX_MEMBERS, MAX_OPEN_INVITATIONS
from small_newsroom import FOOTBALL, POLITICS, like, prefer, publish, topics_of

STRATEGIES = ("average", "least_misery", "merged")


@pytest.fixture
def home(api):
    """The id of a group of Ann and Bob. Eve is outside it."""
    for viewer in ("ann", "bob", "eve"):
        api("PUT", f"/viewers/{viewer}/consent", {"tracking": True})
    group = api("POST", "/viewers/ann/groups", {"name": "The Larkspurs"})["id"]
    api("POST", "/viewers/bob/groups/join", invitation(api, group))
    return group


def invitation(api, group, member="ann"):
    return api("POST", f"/viewers/{member}/groups/{group}/invitations")


def order(api, group, **options):
    items = api("GET", f"/viewers/ann/groups/{group}/recommendations", **{"top": 50} | options)["items"]
    return [item["id"] for item in items]


def joining(api, viewer, code):
    return api.send("POST", f"/viewers/{viewer}/groups/join", code).status_code


def test_the_average_follows_a_strong_wish_and_least_misery_avoids_a_dislike(api, home):
    publish(api)
    prefer(api, "ann", FOOTBALL, weight=1)
    prefer(api, "bob", FOOTBALL, weight=-0.1)
    for viewer in ("ann", "bob"):
        prefer(api, viewer, POLITICS, weight=0.15)
    firsts = {name: topics_of(order(api, home, strategy=name))[0] for name in STRATEGIES}
    assert firsts == {"average": "football", "least_misery": "politics", "merged": "football"}
    assert order(api, home, strategy="least_misery", watching="ann") == list(api.scores("ann"))


def test_every_strategy_joins_both_tastes_and_drops_what_anyone_saw_or_blocked(api, home):
    publish(api)
    like(api, "ann", "football")
    like(api, "bob", "space")
    prefer(api, "bob", DBR + "Angela_Merkel", state="blocked")
    for strategy in STRATEGIES:
        assert set(order(api, home, strategy=strategy)) == api.scores("ann").keys() & api.scores("bob").keys()
    for strategy in ("average", "merged"):
        assert set(topics_of(order(api, home, strategy=strategy, top=10))) == {"football", "space"}
    assert order(api, home, watching="bob") == order(api, home)
    assert {item[-1] for item in order(api, home, language="en")} <= set("0246")


def test_members_get_the_order_only_and_outsiders_nothing(api, home):
    publish(api, each=1)
    path = f"/groups/{home}/recommendations"
    first = api("GET", f"/viewers/bob{path}", token=api.token("viewer", "bob"))["items"][0]
    assert not first.keys() & {"score", "reasons", "recommended", "explored"}
    eve = api.token("viewer", "eve")
    assert api.send("GET", f"/viewers/ann{path}", token=eve).status_code == 403
    for method, rest in (
        ("GET", "recommendations"), ("POST", "invitations"), ("DELETE", "invitations"), ("DELETE", "members/ann")
    ):  # fmt: skip
        assert api.send(method, f"/viewers/eve/groups/{home}/{rest}", token=eve).status_code == 404
    real, invented = (api.send("GET", f"/viewers/ann{path}", watching=name) for name in ("eve", "zed"))
    assert (real.status_code, real.text.replace("eve", "zed")) == (400, invented.text)


def test_a_code_works_once_however_it_is_typed(api, home):
    code = invitation(api, home)["code"]
    assert code.replace("-", "").encode() not in api.engine.folder.accounts.read_bytes()
    assert joining(api, "bob", {"code": code}) == 409
    assert joining(api, "eve", {"code": f" {code.lower().replace('-', ' ')}\n"}) == 200
    assert api("GET", "/viewers/eve/groups")["groups"][0]["members"] == ["ann", "bob", "eve"]
    api("DELETE", f"/viewers/bob/groups/{home}/members/eve")
    assert joining(api, "eve", {"code": code}) == 403
    assert api("GET", "/viewers/eve/groups")["groups"] == []


def test_a_code_ends_by_cancelling_by_time_and_with_its_makers_membership(api, home, monkeypatch):
    cancelled = invitation(api, home)
    api("DELETE", f"/viewers/bob/groups/{home}/invitations")
    orphaned = invitation(api, home, "bob")
    api("DELETE", f"/viewers/bob/groups/{home}/members/bob")
    monkeypatch.setattr("linkedtv.accounts.memberships.INVITATION_SECONDS", -1)
    assert [joining(api, "eve", code) for code in (cancelled, orphaned, invitation(api, home))] == [403] * 3


def test_a_group_and_its_open_codes_are_limited(api, home):
    codes = [invitation(api, home) for _ in range(MAX_OPEN_INVITATIONS)]
    assert api.send("POST", f"/viewers/ann/groups/{home}/invitations").status_code == 413
    api.engine.viewers.set_consent(map(str, range(len(codes))), {}, "admin")
    statuses = [joining(api, number, code) for number, code in enumerate(codes)]
    assert statuses == [200] * (MAX_MEMBERS - 2) + [413] * 2


def test_erasure_ends_a_membership_and_the_last_one_the_group(api, home):
    invitation(api, home)
    api("DELETE", "/viewers/ann")
    assert api("GET", "/viewers/bob/groups")["groups"] == [
        {"id": home, "name": "The Larkspurs", "members": ["bob"]}
    ]
    api("DELETE", "/viewers/bob")
    stored = api.engine.folder.accounts.read_bytes()
    assert b"Larkspurs" not in stored
    assert home.encode() not in stored
