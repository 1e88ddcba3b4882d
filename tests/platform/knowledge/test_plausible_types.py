import pytest

from dump_files import triples, write_dump
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.importing import import_dumps
from linkedtv.knowledge.iris import DBO

# Each entity's facts, and the types that should remain.
CASES = {
    "Etching": (["type Election", 'comment "In art, etching is a way to print."@en'], []),
    "Budgeting": (["type Election", 'label "Budgetierung"@de'], []),
    "Parcel": (["type MusicGenre", 'comment "A parcel is a thing that is sent."@en'], []),
    "Space_western": (["type MusicGenre", 'label "Weltraumwestern"@de'], []),
    "Archivist": (["type SoccerManager", "type PersonFunction"], []),
    "Gypsum": (["type Currency", "type Mineral", 'description "soft mineral"@en'], ["Mineral"]),
    "Rowan": (["type Insect", "type Plant", 'description "small tree"@en'], ["Plant"]),
    "Tarnby_Mean_Time": (["type SportsEvent", 'description "time zone"@en'], []),
    "Ada_Brask": (["type Film", "type Person", 'description "Danish actress"@en'], ["Person"]),
    "Bank": (["type University"], []),
    "Influenza": (["type Disease", "type Album"], ["Disease"]),
    "Jazz": (["type MusicGenre"], ["MusicGenre"]),
    "Skiffle": (["type MusicGenre", 'description "kind of folk music"@en'], ["MusicGenre"]),
    "Zouk": (["type MusicGenre", 'description "from the Antilles"@en', "instrument Drum"], ["MusicGenre"]),
    "Quinsy": (["type Disease", 'comment "A quinsy is an infection of the throat."@en'], ["Disease"]),
    "Tarnby_Open": (["type SportsEvent", 'description "golf tournament"@en'], ["SportsEvent"]),
    "Drifting": (["type Film", 'label "Treibgut"@de', "director Ada_Brask"], ["Film"]),
    "Polybius": (["type Writer", 'label "Polybios"@de'], ["Writer"]),
    "Vexmoor": (["type City"], ["City"]),
    "Vexcore": (["type MusicGenre"], ["MusicGenre"]),
}


@pytest.fixture(scope="module")
def knowledge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("knowledge")
    lines = "\n".join(f"{entity} {fact}" for entity, (facts, _) in CASES.items() for fact in facts)
    import_dumps(folder, [write_dump(folder / "facts.ttl", triples(lines))])
    return KnowledgeBase(folder)


@pytest.mark.parametrize("entity", CASES)
def test_only_types_that_the_other_facts_allow_are_given(knowledge, entity):
    assert knowledge.describe(f"dbr:{entity}").types == tuple(DBO + name for name in CASES[entity][1])
