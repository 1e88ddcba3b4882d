from api_client import about


def test_the_model_is_fitted_on_a_sample_and_serves_those_outside_it(api, monkeypatch):
    api("POST", "/items", [about("seen", "Berlin"), about("liked", "Opera"), about("other", "Jazz")])
    for number in range(12):
        for item in ("seen", "liked"):
            api.react(f"viewer-{number}", item)
    monkeypatch.setenv("LINKEDTV_TRAINING_VIEWERS", "8")
    assert api("POST", "/train")["viewers"] == 8
    api.react("newcomer", "seen")
    assert list(api.scores("newcomer")) == ["liked", "other"]
