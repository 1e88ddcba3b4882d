"""Other ontologies, beside our own."""

from dataclasses import dataclass

from pydantic import Field

from linkedtv.content.readers.source import Source
from linkedtv.engine import Engine
from linkedtv.records import Id, Record
from linkedtv.vocabularies.imported import (
    ImportedVocabulary,
    import_vocabulary,
    list_vocabularies,
    remove_vocabulary,
)
from linkedtv.vocabularies.reading import MAX_BYTES
from linkedtv.web.callers import ADMINS, STAFF
from linkedtv.web.routes import route


class VocabularyName(Record):
    name: Id


class VocabularyOptions(VocabularyName):
    file: Id | None = Field(None, description="What to call the body in messages; otherwise its name")
    match_labels: bool = Field(
        False, description="Put each topic of ours under an imported one of the same name"
    )


@dataclass(frozen=True)
class Vocabularies:
    vocabularies: list[ImportedVocabulary]


@route("GET", "/vocabularies", STAFF)
def get_vocabularies(engine: Engine) -> Vocabularies:
    """The imported vocabularies."""
    return Vocabularies(list_vocabularies(engine))


@route("POST", "/vocabularies", ADMINS, max_bytes=MAX_BYTES)
def add_vocabulary(engine: Engine, body: bytes, params: VocabularyOptions) -> ImportedVocabulary:
    """Add an ontology in OWL, SKOS or KRSS, or replace the one of that name.

    Our own labels and hierarchy stand. Content and profiles are derived anew.
    """
    return import_vocabulary(
        engine, params.name, Source(params.file or params.name, body), params.match_labels
    )


@route("DELETE", "/vocabularies", ADMINS)
def delete_vocabulary(engine: Engine, params: VocabularyName) -> None:
    """Take out all that a vocabulary added. Content and profiles are derived anew."""
    remove_vocabulary(engine, params.name)
