import pytest

from api_client import about
from linkedtv.evaluation.dashboard import TopTopics


def shares(api):
    return {topic.label: topic.share for topic in TopTopics(api.engine).top(50, "en")}


@pytest.fixture
def audience(api):
    items = {"match": "Association_football", "aria": "Opera", "mass": "Catholic_Church"}
    api("POST", "/items", [about(f"{name}-{at}", items[name]) for name in items for at in range(2)])
    for number in range(8):
        for name in ("match", "mass", *["aria"] * (number < 5)):
            api.react(f"v{number}", f"{name}-0")
    return api


def test_training_does_not_hide_what_everybody_likes(audience):
    before = shares(audience)
    audience("POST", "/train")
    audience("POST", "/profiles/settle")
    assert shares(audience) == before
    assert (before["Football"], before["Opera"]) == (1, 0.625)


def test_viewers_who_refuse_tracking_take_no_place_in_the_sample(audience, monkeypatch):
    audience.engine.viewers.set_consent([f"no-{at}" for at in range(100)], {"tracking": False}, "viewer")
    monkeypatch.setattr("linkedtv.evaluation.dashboard.SAMPLED_PROFILES", 8)
    assert shares(audience)["Opera"] == 0.625


def test_sensitive_and_removed_topics_do_not_count(audience):
    assert "Christianity" not in shares(audience)
    for number in range(5):
        audience("PUT", f"/viewers/v{number}/consent", {"sensitive": True})
    opera = next(topic for topic in TopTopics(audience.engine).top(50, "en") if topic.label == "Opera")
    audience("PUT", "/viewers/v0/preferences", {"concept": opera.concept, "state": "removed"})
    assert shares(audience)["Christianity"] == 0.625
    assert "Opera" not in shares(audience)
