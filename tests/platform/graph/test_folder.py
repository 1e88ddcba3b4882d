import json
from contextlib import closing

import pytest

from api_client import ApiClient, about
from linkedtv.engine import Engine
from linkedtv.errors import InputError
from linkedtv.folder import DataFolder
from linkedtv.graph import bundled
from linkedtv.graph.store import Change
from linkedtv.graph.terms import iri, triple
from linkedtv.graph.vocabulary import GRAPH, LTV


def test_a_later_format_is_refused(data):
    (data / "format.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match=r"has format 2.*upgrade"):
        Engine(DataFolder(data))


def test_the_base_is_set_once(tmp_path):
    folder = DataFolder(tmp_path)
    assert (
        folder.check_format("https://tv.example/id/") == folder.check_format(None) == "https://tv.example/id/"
    )
    with pytest.raises(InputError, match="fixed when"):
        folder.check_format("https://other.example/")


def test_the_environment_overrides_the_file_and_a_bad_setting_is_named(data, monkeypatch):
    (data / "linkedtv.toml").write_text('interest_rules = "papr"\ninterest_window = true')
    with pytest.raises(InputError, match=r"interest_rules.*papr"):
        Engine(DataFolder(data))
    monkeypatch.setenv("LINKEDTV_INTEREST_RULES", "paper")
    with closing(Engine(DataFolder(data))) as engine:
        assert (engine.settings.interest_rules, engine.settings.interest_window) == ("paper", True)


def test_an_upgrade_keeps_an_admins_mappings(engine, monkeypatch):
    own, shipped = (
        triple(iri(f"urn:x:{name}"), LTV.mapsTo, iri("urn:x:class")) for name in ("own", "shipped")
    )
    engine.store.apply(Change().add(GRAPH.mappings, [own]))
    monkeypatch.setattr(bundled, "turtle_documents", lambda folder: [shipped])
    bundled.install_bundled(engine.store, engine.folder.bundled)
    assert set(engine.store.triples(GRAPH.mappings)) == {own, shipped}


@pytest.mark.parametrize("cache", ["kept", "missing", "damaged", "outdated"])
def test_a_restart_gives_the_same_scores_whatever_became_of_the_cache(sample_data, cache):
    snapshot = sample_data / "cache" / "snapshot.npz"
    earlier = snapshot.read_bytes()
    with closing(Engine(DataFolder(sample_data))) as engine:
        api = ApiClient(engine)
        api("POST", "/items", about("new", "FC_Bayern_Munich"))
        api("POST", "/train")
        before = api.scores("sample-football-fan")
    if cache == "missing":
        snapshot.unlink()
    elif cache != "kept":
        snapshot.write_bytes(earlier[:500] if cache == "damaged" else earlier)
    with closing(Engine(DataFolder(sample_data))) as engine:
        assert ApiClient(engine).scores("sample-football-fan") == pytest.approx(before, abs=2e-4)
    assert "new" in before
