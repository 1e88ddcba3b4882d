import json
import shutil
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from threading import Event, Thread

import pytest
import requests
from click.testing import CliRunner

from api_client import DBR, ApiClient
from linkedtv.cli.main import main
from linkedtv.engine import Engine
from linkedtv.errors import InputError
from linkedtv.folder import DataFolder
from linkedtv.graph.names import ViewerGraphs
from linkedtv.graph.store import Change
from linkedtv.graph.terms import iri, text, triple
from linkedtv.graph.vocabulary import GRAPH, LTV
from linkedtv.upkeep.rebuild import rebuild
from linkedtv.upkeep.restore import restore
from linkedtv.upkeep.swapping import finish_swap
from private_viewer import NAME, PASSWORD, PATH, VIEWER, WORDS, events, eventually, found_in, populate
from running import Server, run_linkedtv


@contextmanager
def opened(path):
    with closing(Engine(DataFolder(path))) as engine:
        yield ApiClient(engine)


@pytest.fixture(scope="module")
def original(tmp_path_factory, empty_folder):
    root = tmp_path_factory.mktemp("original")
    with opened(shutil.copytree(empty_folder, root / "data")) as api:
        (root / "token").write_text(populate(api))
        (root / "data/media").mkdir()
        (root / "data/media/clip.bin").write_bytes(b"moving pictures")
        api("POST", "/backups", {"path": str(root / "backup")})
        (root / "export.json").write_text(json.dumps(api("GET", f"{PATH}/export")))
    return root


@pytest.fixture
def folder(original, tmp_path):
    return DataFolder(shutil.copytree(original / "data", tmp_path / "data"))


def test_a_backup_restores_to_a_new_folder(original, tmp_path):
    result = CliRunner().invoke(main, ["restore", str(original / "backup"), "--data", str(tmp_path / "new")])
    assert result.exit_code == 0, result.output
    assert (tmp_path / "new/media/clip.bin").read_bytes() == b"moving pictures"
    assert not (original / "backup/cache").exists()
    assert (original / "backup").stat().st_mode & 0o077 == 0
    with opened(tmp_path / "new") as api:
        export = api("GET", f"{PATH}/export", token=(original / "token").read_text())
        before = json.loads((original / "export.json").read_text())
        assert [export[part] for part in ("events", "profile", "account")] == [
            before[part] for part in ("events", "profile", "account")
        ]


def test_a_backup_while_serving_holds_whole_batches_with_their_words(folder, tmp_path):
    acknowledged, stop, busy = [], Event(), Event()

    def write(server):
        for number in count():
            batch = [
                {"viewer": f"w{number}", "item": "opera", "action": "play", "context": {"n": f"{number}"}}
            ]
            server.api("POST", "/events", batch * 5, consented=True)
            acknowledged.append(number)
            busy.set()
            if stop.wait(0.05):
                return

    with Server(folder.path) as server:
        writer = Thread(target=write, args=[server])
        writer.start()
        busy.wait()
        before = len(acknowledged)
        run_linkedtv(folder.path, "backup", tmp_path / "backup")
        stop.set()
        writer.join()
        assert found_in(tmp_path / "backup", [server.token]) == []
    restore(folder, tmp_path / "backup")
    with opened(folder.path) as api:
        written = [viewer for viewer in api("GET", "/viewers")["viewers"] if viewer.startswith("w")]
        assert len(written) >= before
        for viewer in written:
            contexts = [event["context"] for event in api("GET", f"/viewers/{viewer}/events")["events"]]
            assert contexts == [{"n": viewer[1:]}] * 5


def test_a_server_pauses_for_a_restore_and_then_serves_what_was_restored(folder, tmp_path):
    statuses, stop = set(), Event()

    def ask(url):
        while not stop.wait(0.01):
            statuses.add(requests.get(f"{url}/health").status_code)

    with Server(folder.path) as server:
        server.http.headers["Authorization"] = (
            f"Bearer {server.api('POST', '/tokens', {'role': 'admin'})['token']}"
        )
        before = server.api("GET", "/viewers")
        run_linkedtv(folder.path, "backup", tmp_path / "backup")
        server.api("PUT", "/viewers/later/consent", {"tracking": True})
        asker = Thread(target=ask, args=[server.url], daemon=True)
        asker.start()
        run_linkedtv(folder.path, "restore", tmp_path / "backup")
        assert server.api("GET", "/viewers") == before
        stop.set()
        asker.join()
        assert statuses == {200, 503}

        # As a command leaves it that is killed.
        folder.pause_file.touch()
        eventually(lambda: not folder.pause_file.exists())
        assert server.api("GET", "/viewers") == before


def test_a_backup_overwrites_nothing_and_needs_the_local_token(folder, original, tmp_path):
    with opened(folder.path) as api:
        for path in (original / "backup", folder.path / "inside"):
            assert api.send("POST", "/backups", {"path": str(path)}).status_code == 409
        assert (
            api.send("POST", "/backups", {"path": str(tmp_path / "b")}, api.token("admin")).status_code == 403
        )
    assert (original / "backup/backup.json").exists()
    result = CliRunner().invoke(main, ["backup", str(tmp_path / "b"), "--data", str(tmp_path / "mistyped")])
    assert "is not a data folder" in result.output


@pytest.mark.parametrize("consents_anew", [False, True])
def test_a_restore_does_not_bring_an_erased_viewer_back(folder, original, consents_anew):
    with opened(folder.path) as api:
        api("DELETE", PATH)
        if consents_anew:
            api("PUT", f"{PATH}/consent", {"tracking": True})
    for _ in range(2):
        assert restore(folder, original / "backup") == 1
        assert found_in(folder.path, WORDS) == []
    with opened(folder.path) as api:
        assert api("GET", "/viewers")["viewers"] == ["other"]
        assert api.send("POST", "/events", events(), consented=True).status_code == 403


def test_who_returned_before_a_backup_is_restored(folder, tmp_path):
    with opened(folder.path) as api:
        api("DELETE", PATH)
        api("PUT", f"{PATH}/consent", {"tracking": True})
        api.react(VIEWER, "opera")
        api("POST", "/backups", {"path": str(tmp_path / "later")})
    assert restore(folder, tmp_path / "later") == 0


def test_an_erasure_holds_against_another_installations_backup(tmp_path, empty_folder, original):
    here = DataFolder(
        shutil.copytree(empty_folder, tmp_path / "here", ignore=shutil.ignore_patterns("*.sqlite"))
    )
    with opened(here.path) as api:
        api("PUT", f"{PATH}/consent", {"tracking": True})
        api("DELETE", PATH)
    assert [restore(here, original / "backup") for _ in range(2)] == [1, 1]
    with opened(here.path) as api:
        assert api.send("POST", "/events", events(), consented=True).status_code == 403


def test_a_restore_undoes_no_deletion_withdrawal_or_revocation(folder, original):
    token = (original / "token").read_text()
    with opened(folder.path) as api:
        kept = api("GET", f"{PATH}/events")["events"]
        for event in (kept.pop(), kept.pop(0)):
            api("DELETE", f"{PATH}/events/{event['id']}")
        api("PUT", f"{PATH}/consent", {"tracking": False, "camera": True})
        api("DELETE", f"/tokens/{api.engine.tokens.caller(token).token_id}")
        api("PUT", f"/accounts/{NAME}/password", {"password": "a newer password"})
        api("POST", "/viewers/other/reset")
    restore(folder, original / "backup")
    with opened(folder.path) as api:
        assert api("GET", f"{PATH}/events")["events"] == kept
        assert api("GET", "/viewers/other/events")["total"] == 0
        consent = api("GET", f"{PATH}/consent")
        assert (consent["tracking"], consent["camera"]) == (False, False)
        assert api.send("GET", f"{PATH}/events", token=token).status_code == 401
        assert api.send("POST", "/sign-in", {"name": NAME, "password": PASSWORD}).status_code == 401
        api("POST", "/sign-in", {"name": NAME, "password": "a newer password"})


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda backup: (backup / "backup.json").unlink(), "not a finished backup"),
        (lambda backup: next(backup.glob("store/*.sst")).unlink(), "is missing"),
        (lambda backup: (backup / "accounts.sqlite").write_bytes(b"rot"), "accounts.sqlite is damaged"),
        (lambda backup: (backup / "backup.json").write_text('{"sha256": {"../x": ""}}'), "does not list"),
    ],
)
def test_a_spoilt_backup_changes_nothing(folder, original, tmp_path, spoil, cause):
    spoil(shutil.copytree(original / "backup", tmp_path / "spoilt"))

    def contents():
        files = (path for path in folder.path.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files if not path.name.endswith("lock")}

    before = contents()
    with pytest.raises(InputError, match=cause):
        restore(folder, tmp_path / "spoilt")
    assert contents() == before


def test_a_restore_mends_a_ruined_store_and_spares_other_files(folder, original):
    (folder.store / "CURRENT").write_text("rot")
    (folder.path / "notes.txt").write_text("mine")
    restore(folder, original / "backup")
    assert (folder.path / "notes.txt").read_text() == "mine"
    with opened(folder.path) as api:
        assert api("GET", f"{PATH}/events")["total"] == 4


def test_a_restore_that_is_cut_short_is_refused_until_it_is_finished(folder, original, monkeypatch):
    with opened(folder.path) as api:
        api.react("newcomer", "opera")
    replace = Path.replace

    def stop_at_the_store(source, target):
        if target == folder.store:
            raise KeyboardInterrupt
        return replace(source, target)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(Path, "replace", stop_at_the_store)
        restore(folder, original / "backup")
    with pytest.raises(InputError, match="linkedtv rebuild"):
        folder.check_format(None)
    finish_swap(folder)
    with opened(folder.path) as api:
        assert api("GET", "/viewers")["viewers"] == ["other", VIEWER]
        assert api("GET", f"{PATH}/events")["total"] == 4


def test_a_rebuild_derives_the_same_again_and_drops_deleted_text(sample_data):
    folder, secret = DataFolder(sample_data), "zq8Xv1Kd0Lw7Rj3Tn5Yb9Mc2Hf6Gs4Pe"
    with opened(sample_data) as api:
        store, viewer = api.engine.store, api.engine.viewers.all()[0]
        before = api.weights(viewer.id), api.scores(viewer.id)
        api("POST", "/items", {"id": "brief", "title": secret, "entities": [], "draft": True})
        api("DELETE", "/items/brief")
        api("POST", "/profiles/settle")
        stray = [triple(iri(DBR + "Stray"), LTV.note, text("stray"))]
        nobody = ViewerGraphs.of(api.engine.names.viewer("nobody"))
        spoilt = Change().drop(GRAPH.inferred, viewer.graphs.interests, viewer.graphs.profile)
        store.apply(spoilt.add(GRAPH.audience, stray).add(GRAPH.facts, stray).add(nobody.observations, stray))
    assert found_in(sample_data, [secret])
    rebuild(folder)
    assert found_in(sample_data, [secret]) == []
    with opened(sample_data) as api:
        assert not [quad for quad in api.engine.store.oxigraph if "Stray" in str(quad.subject)]
        assert api.weights(viewer.id) == pytest.approx(before[0], abs=1e-3)
        assert api.scores(viewer.id) == pytest.approx(before[1], abs=1e-3)
