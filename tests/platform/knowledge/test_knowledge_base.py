from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode

from dump_files import DE, triples, write_dump
from linkedtv.errors import InputError
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.importing import import_dumps
from linkedtv.knowledge.iris import DBO, DBR

DUMPS = {
    "labels_lang=en.ttl": """
        Zülpich label "Zülpich"@en
        Tolbiac label "Tolbiac"@en
        Zuma_(disambiguation) label "Zuma (disambiguation)"@en
        Zulu_Rock label "Zulu Rock"@en
        Zulte label "Zulte"@en
        Zulte label "ズルテ"@ja
    """,
    "labels_lang=de.ttl": f"""
        {DE}Zülpich_(Stadt) label "Zülpich (Stadt)"@de
        {DE}Hürth-Mitte label "Hürth-Mitte"@de
        {DE}Zulte_(Belgien) label "Zulte (Belgien)"@de
    """,
    "redirects_lang=en.ttl": f"""
        Tolbiac wikiPageRedirects Tolbiacum
        Tolbiacum wikiPageRedirects Z%C3%BClpich
        {DE}Zöllech wikiPageRedirects {DE}Zülpich_(Stadt)
        Ping wikiPageRedirects Pong
        Pong wikiPageRedirects Ping
        Angela_Merkel wikiPageRedirects Angela_D._Merkel
    """,
    "redirects_lang=en_lowercased.ttl": "1984 wikiPageRedirects Nineteen_Eighty-Four",
    "disambiguations.ttl": "Zuma_(disambiguation) wikiPageDisambiguates Zulte",
    "interlanguage-links.ttl": f"""
        {DE}Zülpich_(Stadt) sameAs Zülpich
        Zülpich sameAs http://www.wikidata.org/entity/Q1
        Zülpich sameAs http://fr.dbpedia.org/resource/Zulpich
        http://wikidata.dbpedia.org/resource/Q2 sameAs {DE}Zulte_(Belgien)
        http://wikidata.dbpedia.org/resource/Q2 sameAs Zulte
        http://wikidata.dbpedia.org/resource/Q3 sameAs {DE}Hürth-Mitte
    """,
    "instance-types_specific.ttl": "Zülpich type Town\nBerlin type Settlement",
    "instance-types_sdtyped.ttl": "Zülpich type Film\nZulte type Village",
    "facts.ttl": """
        Zulte twinTown Tolbiac
        Zulte subject Category:Towns
        Zulte wikiPageWikiLink Belgium
        Zulte comment "A town in Flanders."@en
        Zulu_Rock wikiPageInLinkCount "900"
        http://dbpedia.org/ontology/Town subClassOf Settlement
    """,
}


@pytest.fixture(scope="module", params=["together", "one by one"])
def knowledge(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("knowledge")
    paths = [write_dump(folder / "dumps" / name, triples(lines)) for name, lines in DUMPS.items()]
    for batch in [paths] if request.param == "together" else [[path] for path in reversed(paths)]:
        import_dumps(folder, batch)
    with closing(KnowledgeBase(folder)) as knowledge:
        yield knowledge


def test_every_spelling_becomes_one(knowledge):
    spellings = [
        f"{DBR}Zülpich",
        f"{DBR}Zu\u0308lpich",
        f" <{DBR}Z%c3%bclpich> ",
        "https://dbpedia.org/page/Z%C3%BClpich",
        "dbr:zülpich",
        "dbr:Tolbiac",
        "https://en.m.wikipedia.org/wiki/Zülpich?wprov=x#History",
        "https://en.wikipedia.org/w/index.php?title=Z%C3%BClpich&oldid=1",
        "https://de.wikipedia.org/wiki/Zülpich (Stadt)",
        "de.wikipedia.org/wiki/Zöllech",
        f"{DE}Z%C3%BClpich_%28Stadt%29",
        "https://www.wikidata.org/wiki/Q1",
    ]
    assert {knowledge.canonical(spelling) for spelling in spellings} == {f"{DBR}Zülpich"}


@pytest.mark.parametrize(
    ("spelling", "iri"),
    [
        ("urn:station:7", "urn:station:7"),
        ("https://example.org/a%20b#c", "https://example.org/a%20b#c"),
        ('dbr:"Weird Al" Yankovic', f"{DBR}%22Weird_Al%22_Yankovic"),
        ("dbr:Who?", f"{DBR}Who%3F"),
        ("dbr:100%_Love", f"{DBR}100%25_Love"),
        ("dbr:AT%26T", f"{DBR}AT&T"),
        ("dbr:1984", f"{DBR}1984"),
        ("dbr:Pong", f"{DBR}Ping"),
        ("dbr:Ping", f"{DBR}Ping"),
        (f"{DE}Zulte_(Belgien)", f"{DBR}Zulte"),
        (f"{DE}Hürth-Mitte", f"{DE}Hürth-Mitte"),
        ("wd:Q3", f"{DE}Hürth-Mitte"),
    ],
)
def test_canonical(knowledge, spelling, iri):
    assert knowledge.canonical(spelling) == iri


@pytest.mark.parametrize("spelling", ["", "Berlin", "dbr:", "http://a b/", "dbr:K%F6ln", "dbr:" + "x" * 3000])
def test_what_names_no_entity_is_refused(knowledge, spelling):
    with pytest.raises(InputError):
        knowledge.canonical(spelling)


@given(
    st.sampled_from(["dbr:", DE, "http://x.org/", ""]), st.text(st.characters() | st.sampled_from("%2_ #"))
)
def test_a_canonical_iri_is_valid_and_stays(knowledge, prefix, name):
    iri = DBR + "Berlin"
    with suppress(InputError):
        iri = knowledge.canonical(prefix + name)
    assert knowledge.canonical(NamedNode(iri).value) == iri


def test_describe(knowledge):
    zulte = knowledge.describe("dbr:Zulte")
    assert zulte.known
    assert zulte.labels == {"en": "Zulte", "de": "Zulte (Belgien)"}
    assert zulte.description == "A town in Flanders."
    assert zulte.relations == (
        (f"{DBO}twinTown", f"{DBR}Zülpich"),
        ("http://purl.org/dc/terms/subject", f"{DBR}Category:Towns"),
    )
    assert knowledge.superclasses(DBO + "Town") == (DBO + "Settlement",)


def test_an_unknown_entity_takes_its_label_from_its_iri(knowledge):
    entity = knowledge.describe("dbr:Caf%C3%A9_Nirgends")
    assert (entity.known, entity.labels, entity.types) == (False, {"en": "Café Nirgends"}, ())


def test_automatic_types_count_only_where_there_are_no_others(knowledge):
    assert knowledge.describe("dbr:Zülpich").types == (DBO + "Town",)
    assert knowledge.describe("dbr:Zulte").types == (DBO + "Village",)


def test_starter_facts_stay_beside_imported_ones_and_follow_redirects(knowledge):
    assert {DBO + "City", DBO + "Settlement"} <= set(knowledge.describe("dbr:Berlin").types)
    assert knowledge.describe("dbr:Angela_D._Merkel").labels["de"] == "Angela Merkel"


def test_suggestions_lead_with_the_best_known_and_hold_only_real_pages(knowledge):
    assert knowledge.suggest("ZUL", "en", 1)[0].iri == DBR + "Zulu_Rock"
    assert DBR + "Zuma_(disambiguation)" not in [entity.iri for entity in knowledge.suggest("zum", "en", 9)]
    assert [entity.iri for entity in knowledge.suggest("tolbi", "en", 9)] == [DBR + "Zülpich"]
    assert knowledge.suggest("Deutschl", "de", 1)[0].iri == DBR + "Germany"
    assert knowledge.suggest("%", "en", 9) == []


def test_threads_share_it(knowledge):
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(
            lambda n: (knowledge.describe(f"dbr:N{n}"), knowledge.suggest("tolb"))[1], range(300)
        )
        assert {entities[0].iri for entities in found} == {DBR + "Zülpich"}


def test_the_starter_serves_alone(tmp_path):
    knowledge = KnowledgeBase(tmp_path / "none")
    assert knowledge.describe("dbr:Election").labels == {"en": "Election", "de": "Wahl"}
    assert not (tmp_path / "none").exists()
