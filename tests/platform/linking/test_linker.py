import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dump_files import DE, triples, write_dump
from linkedtv.errors import UnavailableError
from linkedtv.folder import DataFolder
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.importing import import_dumps
from linkedtv.knowledge.iris import DBR
from linkedtv.linking.guidance import Guidance
from linkedtv.linking.linker import Linker
from linkedtv.live.choosing import open_linker

GERMAN = "http://de.dbpedia.org/resource/"
# In the layout of the official dumps: redirects and disambiguation pages have labels, too.
TYPES = {
    "Ottilie_Varnholt": "Politician",
    "Tarnby,_Ohio": "Town",
    "Tarnby,_Texas": "Town",
    "Korvex_Corporation": "Company",
    "Korvex_(band)": "Band",
    "Harbour_Safety_Board": "Organisation",
    "Cold_Morning": "Song",
    "Quellin_(river)": "River",
    "Quellin_(company)": "Company",
    "Brask": "Town",
    "Ministry_of_Tides_(Peru)": "GovernmentAgency",
    "Varnholt_Mill": "Building",
    "Vexmoor": "City",
    "Brask_Islanders": "HockeyTeam",
    "Pellagrosis": "Disease",
    "Zellins_College": "University",
    "Dorvex_Limited": "Company",
    "Dorvex_plc": "Company",
    "Michael_Vörl": "Politician",
    "United_States_Department_of_Tides": "GovernmentAgency",
}
FACTS = f"""
    Tarnby label "Tarnby"@en
    Tarnby wikiPageDisambiguates Tarnby,_Ohio
    Otti_Varnholt label "Otti Varnholt"@en
    Otti_Varnholt wikiPageRedirects Ottilie_Varnholt
    Zellins wikiPageRedirects Zellins_College
    Tide_and_Wheat_Company wikiPageRedirects Korvex_Corporation
    HSBO wikiPageRedirects Harbour_Safety_Board
    Pumping_station label "Pumping station"@en
    Zorblat label "Zorblat"@en
    Zoning label "Zoning"@en
    Zoning label "Zonierung"@de
    Emaciation wikiPageRedirects Pellagrosis
    Depletion wikiPageRedirects Pellagrosis
    Depletion_(accounting) label "Depletion (accounting)"@en
    Insidious wikiPageRedirects Pellagrosis
    Islanders wikiPageRedirects Brask_Islanders
    Islanders label "Islanders"@en
    Brask_Islanders label "Brask Islanders"@de
    Barge_Quellin label "Barge Quellin"@en
    Barge_Quellin label "Quellin (Schiff)"@de
    Teapot label "Teapot"@en
    Teapot type University
    Teapot comment "A teapot is a vessel."@en
    Quellin_(company) keyPerson Ottilie_Varnholt
    Quellin_(company) location Brask
    {DE}Hafenamt_Nord label "Hafenamt Nord"@de
    {DE}Hafenamt_Nord sameAs Harbour_Safety_Board
"""
ANCHORS = [
    ("Tarnby", "Tarnby,_Texas", 60),
    ("Tarnby", "Tarnby,_Ohio", 30),
    ("Quellin", "Quellin_(river)", 60),
    ("Quellin", "Quellin_(company)", 40),
    ("Brask", "Brask", 200),
    ("HSBO", "Harbour_Safety_Board", 200),
    ("Islanders", "Brask_Islanders", 200),
]


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("knowledge")
    typed = (
        f'{name} type {sort}\n{name} label "{name.replace("_", " ")}"@en' for name, sort in TYPES.items()
    )
    anchors = "".join(f"{text}\t{DBR}{name}\t{count}\n" for text, name, count in ANCHORS)
    dumps = [
        write_dump(folder / "facts.ttl", triples("\n".join(typed) + FACTS)),
        write_dump(folder / "pairCounts_lang=en.tsv", anchors),
    ]
    import_dumps(folder, dumps)
    return KnowledgeBase(folder)


@pytest.fixture(scope="module")
def linker(knowledge):
    return Linker(knowledge)


def marked(linker, text, lang=None, guidance=None):
    """The text, with names as [words|Entity] and concepts as {words|Entity}."""
    for mention in reversed(linker.link(text, lang, guidance)):
        opening, closing = "[]" if mention.kind == "name" else "{}"
        link = f"{opening}{text[mention.start : mention.end]}|{mention.entity.removeprefix(DBR)}{closing}"
        text = text[: mention.start] + link + text[mention.end :]
    return text


def plain(expected):
    return re.sub(r"[\[{](.*?)\|.*?[\]}]", r"\1", expected, flags=re.S)


CASES = {
    "offsets count code points": "🙂🙂 She went to [Berlin|Berlin].",
    "a sole name": "The one of [Vexmoor|Vexmoor] resigned.",
    "a sole name that opens a sentence": "[Vexmoor|Vexmoor] is not what it was.",
    "a label and nothing else": "[Zorblat|Zorblat] is here. They saw no zorblat.",
    "a label in German": "Das ist nicht [Zorblat|Zorblat], sondern [Vexmoor|Vexmoor].",
    "an ordinary word that opens a sentence": "Zoning is not what it was.",
    "a synonym": "It was {emaciation|Pellagrosis}.",
    "a redirect from a word with its own page": "It was depletion.",
    "a redirect from an adjective": "It was insidious.",
    "the end of a full name": "[Barge Quellin|Barge_Quellin] left. They saw [Quellin|Barge_Quellin].",
    "a team's nickname": "She saw the [Islanders|Brask_Islanders].",
    "people who are no team": "Like many Islanders, she left.",
    "a redirect": "They met [Otti Varnholt|Ottilie_Varnholt].",
    "the prior": "She was in [Tarnby|Tarnby,_Texas].",
    "the qualifier": "She was in [Tarnby|Tarnby,_Ohio], [Ohio|Ohio].",
    "no other entity": "She saw [Quellin|Quellin_(river)].",
    "coherence": "[Ottilie Varnholt|Ottilie_Varnholt] saw [Quellin|Quellin_(company)] in [Brask|Brask].",
    "a surname": "[Varnholt|Ottilie_Varnholt] quits. [Ottilie Varnholt|Ottilie_Varnholt] said so.",
    "a relative": "[Ottilie Varnholt|Ottilie_Varnholt] came with [Michael Varnholt|Michael_Varnholt].",
    "a stranger": "They met [Michael Brask|Michael_Brask], and later [Brask|Michael_Brask] said so.",
    "a fragment": "They met at the Brask Widget Works.",
    "an acronym": "The [Harbour Safety Board|Harbour_Safety_Board] met. The [HSB|Harbour_Safety_Board] said so.",
    "a legal form": "[Korvex Corp|Korvex_Corporation] fell, and [Korvex|Korvex_Corporation] said so.",
    "a branch": "It was [Korvex Securities Ltd|Korvex_Corporation]'s.",
    "an unknown firm": "They met [Brask Widgets Inc|Brask_Widgets], and later [Brask|Brask_Widgets] said so.",
    "a stranger's title and initial": "They met Governor [Michael J. Brask|Michael_J._Brask].",
    "a stranger in German": f"Das sagte der Lotse [Michael Brask|{GERMAN}Michael_Brask] nicht.",
    "a quoted name in German": f"Das ist die «[Nordic Zephyr|{GERMAN}Nordic_Zephyr]», nicht wahr?",
    "a name that goes on": "They met Michael Ka-ki there.",
    "a name that may go on": "They met Michael Vrask\nZephyr there.",
    "the end of a firm's name": "They met Vrask and Zephyr Widgets Inc there.",
    "an unknown body": "The [Vrask Tide Board|Vrask_Tide_Board] met. The [VTB|Vrask_Tide_Board] said so.",
    "a body that any town may have": "They met at the Teapot Flood Board.",
    "a name without its legal form": "[Vrask Widgets|Vrask_Widgets] fell. It is [Vrask Widgets Inc|Vrask_Widgets]'s fault.",
    "a quoted name, repeated": f"Die «[Nordic Zephyr|{GERMAN}Nordic_Zephyr]» ist da, "
    f"und die [Nordic Zephyr|{GERMAN}Nordic_Zephyr] bleibt.",
    "two firms": "They met [QZX Corp|QZX_Corporation] and [Vrask Coal and Steel Ltd|Vrask_Coal_and_Steel] there.",
    "a firm named like a town": "They met [Brask Corp|Brask_Corporation] there.",
    "a firm that is no college": "They met [Zellins Inc|Zellins_Inc] there.",
    "a firm that is no branch": "They met [Korvex Grain Co|Korvex_Grain] there.",
    "the same legal form": "They met [Dorvex Ltd|Dorvex_Limited] and [Dorvex Plc|Dorvex_plc] there.",
    "a legal form spelt out": "They met [Tide and Wheat Co|Korvex_Corporation] there.",
    "a full stop": "They met [Korvex Corp|Korvex_Corporation]. Then [Korvex Corp.|Korvex_Corporation] fell.",
    "an umlaut spelt out": "They met [Michael Voerl|Michael_Vörl] there.",
    "an English acronym in German": "Das sagte die [HSBO|Harbour_Safety_Board] nicht.",
    "a department": "The [U.S. Tides Department|United_States_Department_of_Tides] said so.",
    "the plural of a name": "They saw two {Toyotas|Toyota} there.",
    "a ministry": "In [Peru|Peru], the [Tides Ministry|Ministry_of_Tides_(Peru)] said so.",
    "another country's ministry": "In [Chile|Chile], the Tides Ministry said so.",
    "a possessive": "It was [Berlin|Berlin]'s, not [Ottilie Varnholt|Ottilie_Varnholt]’s.",
    "a line break": "They met [Ottilie\nVarnholt|Ottilie_Varnholt].",
    "a paragraph break": "They met Ottilie\n\nVarnholt said so.",
    "plurals": "Two {elections|Election} and three {pumping stations|Pumping_station}.",
    "a wrongly typed concept": "She dropped the {teapot|Teapot}.",
    "a song's title": "It was a cold morning.",
    "a verb": "They will flood it.",
    "adjectives": "A {French|France} one and a {U.S.|United_States} firm, in the [US|United_States], for us.",
    "a body of another country": "In [Italy|Italy], the Supreme Court said so.",
    "an address": "See https://example.org/Berlin for more.",
    "capitals": "THEY MET [OTTILIE VARNHOLT|Ottilie_Varnholt] IN [BERLIN|Berlin] BEFORE THE {FLOOD|Flood}",
    "no case": "who met [ottilie varnholt|Ottilie_Varnholt] with us in [berlin|Berlin]",
    "a German label": "Sie war bei dem [Hafenamt Nord|Harbour_Safety_Board] in [Köln|Cologne].",
    "German endings": "[Berlins|Berlin] {Wahlen|Election} sind in der [Europäischen Union|European_Union].",
    "a German compound": "Das sagte der [NATO|NATO]-Mann über die {französischen|France} {Wälder|Forest}.",
    "a coined compound": "Die {Waldbrandgefahr|Wildfire} ist für die Konkurrenten nicht neu.",
    "no plural": "Der Müller ist auf der Reise.",
    "an agency's credit": "[Berlin|Berlin] (dpa) - Das ist nicht neu.",
    "decomposed letters": "Sie ist in [Ko\u0308ln|Cologne] und bleibt dort.",
}


@pytest.mark.parametrize("case", CASES)
def test_links(linker, case):
    assert marked(linker, plain(CASES[case])) == CASES[case]


def test_other_languages_link_names_only(linker):
    text = "Une election pour Angela Merkel"
    assert marked(linker, text, "fr") == "Une election pour [Angela Merkel|Angela_Merkel]"
    assert marked(linker, "Wahl", "de-AT") == "{Wahl|Election}"


def test_a_guess_is_unsure_and_can_be_turned_off(knowledge, linker, tmp_path):
    text = "They met Michael Brask of Vrask Widgets Inc, and later Brask said so."
    assert [0.5 < mention.confidence < 0.55 for mention in linker.link(text)] == [True] * 3
    folder = DataFolder(tmp_path)
    folder.settings.write_text("guess_names = false")
    assert open_linker(knowledge, None, folder).link(text) == []


def test_rivals_are_offered(linker):
    (mention,) = linker.link("She was in Tarnby.")
    ((rival, confidence),) = mention.candidates
    assert rival == DBR + "Tarnby,_Ohio"
    assert 0 < confidence < mention.confidence < 1 - confidence


def test_the_subject_has_the_highest_degree_and_a_passing_noun_the_lowest(linker):
    text = (
        "Kenya decides. Kenya is ready, Kenya says. "
        + "So it goes on and on. " * 20
        + "A teapot fell in Peru."
    )
    degrees = {mention.entity.removeprefix(DBR): mention.degree for mention in linker.link(text)}
    assert degrees["Kenya"] > 0.95 > 0.4 > degrees["Peru"] > 0.1 > degrees["Teapot"]


WORDS = [
    "Berlin",
    "BERLIN's",
    "Ottilie",
    "Varnholt",
    "Korvex",
    "Inc.",
    "Michael",
    "and",
    "«",
    "US",
    "(HSB)",
    "flood",
    "İ",
    "\ud800",
    "der",
]
TEXTS = st.lists(st.sampled_from([*WORDS, *"     \n-.,"]) | st.text(max_size=3), max_size=60).map("".join)


@given(TEXTS, st.sampled_from([None, "en", "de", "fr"]))
def test_mentions_are_in_order_and_in_range(linker, text, lang):
    mentions = linker.link(text, lang, Guidance(local_names={"urn:local:1": ["Varnholt Korvex", "İ", "-"]}))
    assert all(one.end <= other.start for one, other in pairwise(mentions))
    assert len({(mention.entity, mention.degree) for mention in mentions}) == len(
        {m.entity for m in mentions}
    )
    for mention in mentions:
        assert 0 <= mention.start < mention.end <= len(text)
        assert all(0 <= value <= 1 for value in (mention.confidence, mention.salience, mention.degree))


def test_threads_share_a_linker(knowledge, linker):
    fresh, texts = Linker(knowledge), [plain(case) for case in CASES.values()] * 3
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(fresh.link, texts)) == [linker.link(text) for text in texts]


@pytest.mark.parametrize(
    ("guidance", "expected"),
    [
        (Guidance(accepted={("Tarnby", DBR + "Tarnby,_Ohio"): 1}), "She was in [Tarnby|Tarnby,_Ohio]."),
        (Guidance(rejected={("TARNBY", DBR + "Tarnby,_Texas"): 1}), "She was in [Tarnby|Tarnby,_Ohio]."),
        (Guidance({("Brask", DBR + "Brask"): 1}, {("Brask", DBR + "Brask"): 2}), "She was in Brask."),
        (Guidance({("Brask", DBR + "Brask"): 3}, {("Brask", DBR + "Brask"): 2}), "She was in [Brask|Brask]."),
        (
            Guidance(rejected={("Varnholt", DBR + "Ottilie_Varnholt"): 1}),
            "[Ottilie Varnholt|Ottilie_Varnholt] came, and Varnholt went.",
        ),
        (
            Guidance(accepted={("Brask", DBR + "Brask"): 1, ("Quellin", DBR + "Quellin_(river)"): 1}),
            "They saw [Brask|Brask], not a brask, with the [Harbour Safety Board|Harbour_Safety_Board].",
        ),
        (Guidance(rejected={("Michael Vrask", DBR + "Michael_Vrask"): 1}), "They met Michael Vrask there."),
        (
            Guidance(accepted={("Harbour", DBR + "Harbor"): 1}),
            "They met the [Harbour Safety Board|Harbour_Safety_Board].",
        ),
        (
            Guidance(local_names={"urn:local:1": ["Berlin Open Air"], "urn:local:2": ["tide mill"]}),
            "It was [Berlin Open Air|urn:local:1]'s, by the {tide mills|urn:local:2}.",
        ),
    ],
)
def test_editors_guide_later_links(linker, guidance, expected):
    assert marked(linker, plain(expected), "en", guidance) == expected


def test_in_a_large_import_a_sole_name_needs_a_telling_capital(tmp_path, monkeypatch):
    import_dumps(tmp_path, [write_dump(tmp_path / "labels.ttl", triples('Zorblat label "Zorblat"@en'))])
    monkeypatch.setattr("linkedtv.knowledge.base._LARGEST_SELECTION", 0)
    linker = Linker(KnowledgeBase(tmp_path))
    assert marked(linker, "They saw Zorblat.", "en") == "They saw [Zorblat|Zorblat]."
    assert linker.link("Zorblat is here.", "en") == linker.link("Sie sah Zorblat.", "de") == []


def test_spacy_is_not_imported_before_the_first_text():
    script = (
        "import pathlib, sys; from linkedtv.linking.linker import KnowledgeBase, Linker;"
        "Linker(KnowledgeBase(pathlib.Path('none')), 'any'); sys.exit('spacy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_missing_pipeline_is_named(knowledge):
    with pytest.raises(UnavailableError, match="no_such_pipeline"):
        Linker(knowledge, "no_such_pipeline").link("Berlin")


def test_a_pipeline_knows_a_person_whom_the_index_lacks(knowledge, linker):
    folder = os.environ.get("LINKEDTV_TEST_SPACY_PIPELINE")
    if not folder:
        pytest.skip("needs the folder of en_core_web_sm in LINKEDTV_TEST_SPACY_PIPELINE")
    text = "Jennifer Paris told reporters in Berlin that she was tired. Paris said that she would resign."
    assert "|Paris" in marked(linker, text)
    assert "|Paris" not in marked(Linker(knowledge, folder), text)
    assert "[Berlin|Berlin]" in marked(Linker(knowledge, folder), text)
