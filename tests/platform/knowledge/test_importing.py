import json
import subprocess
import sys

import pytest
from filelock import FileLock

from dump_files import triples, write_dump
from linkedtv.errors import ConflictError, InputError, TooLargeError, UnavailableError
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.importing import import_dumps
from linkedtv.knowledge.iris import DBO, DBR

FIRST = triples('Zulte label "Sulte"@de\nZulte type Town\nZulte country Belgium')
SECOND = triples('Zulte label "Zulte"@de\nZulte type Village\nZulte region Flanders')


@pytest.fixture
def folder(tmp_path):
    import_dumps(tmp_path / "index", [write_dump(tmp_path / "first.nt", FIRST)])
    return tmp_path / "index"


def zulte(folder):
    return KnowledgeBase(folder).describe("dbr:Zulte")


@pytest.mark.parametrize("name", ["a.ttl", "a.nt.gz", "deep/a.ttl.bz2"])
def test_a_folder_is_read_with_progress(tmp_path, name):
    size = write_dump(tmp_path / "dumps" / name, FIRST).stat().st_size
    (tmp_path / "dumps" / "README.txt").write_text("No dump.")
    steps = []
    report = import_dumps(tmp_path / "index", [tmp_path / "dumps"], lambda *step: steps.append(step))
    assert (report.statements, report.invalid, steps[-1]) == (3, 0, (size, size))
    assert zulte(tmp_path / "index").labels["de"] == "Sulte"


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_file_saved_by_an_editor(tmp_path, folder, newline):
    text = "\ufeff# comment\n\n" + FIRST.rstrip()
    import_dumps(tmp_path / "other", [write_dump(tmp_path / "saved.nt", text.replace("\n", newline))])
    assert zulte(tmp_path / "other") == zulte(folder)


@pytest.mark.parametrize("bad", ['<a b> <c> "open', triples("K%F6ln type City").strip()])
def test_invalid_lines_are_counted_and_located(tmp_path, bad):
    many = "".join(triples(f"N{number} type Town") for number in range(4000))
    path = write_dump(tmp_path / "a.ttl", f"# started\n{many}{bad}\n{FIRST}")
    (dump,) = import_dumps(tmp_path / "index", [path]).dumps
    assert (dump.statements, dump.invalid) == (4003, 1)
    assert dump.examples[0].startswith("line 4002: ")


def test_anchor_counts(tmp_path):
    lines = f"Zulte\t{DBR}Zulte\t40\nthe town\t{DBR}Zulte\t1\nZulte\t{DBR}Zulte\tmany\n"
    report = import_dumps(tmp_path / "index", [write_dump(tmp_path / "pairCounts_lang=en.tsv.bz2", lines)])
    knowledge = KnowledgeBase(tmp_path / "index")
    assert report.invalid == 1
    assert [name.weight for name in knowledge.names("zulte")[0]] == [40]
    assert knowledge.names("the town")[0] == []


def test_a_later_import_wins_labels_and_types_and_adds_relations(tmp_path, folder):
    running = KnowledgeBase(folder)
    import_dumps(folder, [write_dump(tmp_path / "second.nt", SECOND)])
    entity = zulte(folder)
    assert (entity.labels["de"], entity.types, len(entity.relations)) == ("Zulte", (DBO + "Village",), 2)
    assert running.describe("dbr:Zulte").labels["de"] == "Sulte"
    assert running.version != KnowledgeBase(folder).version


def test_a_repeat_changes_nothing(tmp_path, folder):
    version = KnowledgeBase(folder).version
    assert import_dumps(folder, [tmp_path / "first.nt"]).dumps[0].known
    assert KnowledgeBase(folder).version == version


@pytest.mark.parametrize(
    ("name", "content", "error", "cause"),
    [
        ("cut.ttl.bz2", b"BZh91AY&SY", InputError, "to its end"),
        ("plain.ttl.gz", b"<a>", InputError, "to its end"),
        ("empty.ttl", b"", InputError, "no statements"),
        ("turtle.ttl", b"@prefix a: <urn:a> .\na:b a:c a:d .", InputError, "line 1: .*N-Triples"),
        ("wide.ttl", FIRST.encode("utf-16"), InputError, "UTF-16"),
        ("long.ttl", b"x" * 2_000_000, TooLargeError, "line 1: longer"),
        ("notes.txt", b"", InputError, "no dump found"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failed_import_changes_nothing(tmp_path, folder, name, content, error, cause):
    (tmp_path / name).write_bytes(content)
    before = sorted(folder.iterdir()), zulte(folder)
    with pytest.raises(error, match=f"{name}.*{cause}"):
        import_dumps(folder, [write_dump(tmp_path / "second.nt", SECOND), tmp_path / name])
    assert (sorted(folder.iterdir()), zulte(folder)) == before


def test_a_killed_import_changes_nothing_and_can_be_run_again(tmp_path, folder):
    second = write_dump(tmp_path / "second.nt", SECOND)
    script = (
        "import os, pathlib, sys; from linkedtv.knowledge.importing import import_dumps;"
        "folder, dump = map(pathlib.Path, sys.argv[1:]); import_dumps(folder, [dump], lambda *_: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script, folder, second], check=False).returncode == 9
    assert zulte(folder).labels["de"] == "Sulte"
    import_dumps(folder, [second])
    assert zulte(folder).labels["de"] == "Zulte"
    assert not (folder / "unfinished").exists()


def test_one_import_at_a_time(tmp_path, folder):
    with FileLock(folder / "import.lock"), pytest.raises(ConflictError):
        import_dumps(folder, [tmp_path / "first.nt"])


def test_another_format_is_refused(folder):
    (folder / "manifest.json").write_text(json.dumps({"format": 99, "layers": {}}))
    with pytest.raises(UnavailableError, match="format 99"):
        KnowledgeBase(folder)


def test_a_damaged_layer_is_named(folder):
    next(folder.glob("*.sqlite")).write_bytes(b"spoilt" * 1000)
    with pytest.raises(UnavailableError, match="import the dumps again"):
        zulte(folder)


def test_the_film_facts(tmp_path, shared_data):
    report = import_dumps(tmp_path, [shared_data / "movies" / "facts.nt.gz"])
    assert (report.statements, report.invalid) == (65_306, 0)
    film = KnowledgeBase(tmp_path).describe('dbr:"Crocodile" Dundee')
    assert (DBO + "starring", DBR + "Paul_Hogan") in film.relations
