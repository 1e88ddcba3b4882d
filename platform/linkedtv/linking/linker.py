"""Text in, entity mentions out: the order of the linker's steps."""

from typing import Literal, NamedTuple

from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.iris import iri_of
from linkedtv.linking.coherence import favour_coherent
from linkedtv.linking.coreference import resolve_short_forms
from linkedtv.linking.firms import ends_with_sentence, extend_firm
from linkedtv.linking.guessing import complete_full_names
from linkedtv.linking.guidance import Guidance, follow_guidance
from linkedtv.linking.languages import language_of
from linkedtv.linking.lexicon import Lexicon
from linkedtv.linking.recogniser import Recogniser
from linkedtv.linking.repetition import repeat_full_names
from linkedtv.linking.salience import degree_of, saliences
from linkedtv.linking.spotting import Document, Spot, find_spots, keep_longest
from linkedtv.linking.surroundings import doubt_of, read_surroundings
from linkedtv.linking.words import read_words

LEAST_CONFIDENCE = 0.5
MAX_CANDIDATES = 4
# Context can make up this much strength. A weaker spot must not hide the shorter ones inside it.
_LEAST_MARGIN = -1.5


class Mention(NamedTuple):
    start: int
    end: int
    entity: str
    kind: Literal["name", "concept"]
    confidence: float
    salience: float
    degree: float
    candidates: tuple[tuple[str, float], ...] = ()


class Linker:
    """Threads may share one. `pipeline` is the name or folder of a spaCy pipeline."""

    def __init__(
        self, knowledge: KnowledgeBase, pipeline: str | None = None, *, guess_names: bool = True
    ) -> None:
        self._guess_names = guess_names
        self._lexicon = Lexicon(knowledge)
        self._recogniser = Recogniser(pipeline) if pipeline else None

    def link(self, text: str, lang: str | None = None, guidance: Guidance | None = None) -> list[Mention]:
        """The mentions of a text, in order and not overlapping. Offsets count code points."""
        language = language_of(text, lang)
        document = Document(text, language, read_words(text, language))
        spots = find_spots(document, self._lexicon)
        for spot in spots:
            spot.doubt = doubt_of(spot, document)
            extend_firm(spot, document)
        if self._recogniser:
            self._recogniser.judge(spots, document)
        if guidance:
            spots = follow_guidance(guidance, spots, document, self._lexicon)
        spots = keep_longest([spot for spot in spots if spot.margin() > _LEAST_MARGIN], len(document.words))
        read_surroundings(spots, document, self._lexicon)
        favour_coherent(spots, document)
        if language.code != "xx":
            spots = complete_full_names(spots, document, self._lexicon, self._guess_names)
        spots = resolve_short_forms(repeat_full_names(spots, document), document, self._lexicon)
        if guidance:
            spots = [spot for spot in spots if not guidance.rejects(spot, document)]
        return _mentions(spots, document)


def _mentions(spots: list[Spot], document: Document) -> list[Mention]:
    sure = [(spot, found) for spot in spots if (found := spot.confidences())[0] >= LEAST_CONFIDENCE]
    best = dict(sorted((spot.senses[0].traits.entity, found[0]) for spot, found in sure))
    measures = {
        entity: (round(salience, 3), round(degree_of(salience, best[entity]), 3))
        for entity, salience in saliences([spot for spot, _ in sure], len(document.words)).items()
    }
    return [
        Mention(
            document.words[spot.first].start,
            spot.end - ends_with_sentence(spot, document),
            iri_of(spot.senses[0].traits.entity),
            "concept" if spot.senses[0].common else "name",
            round(found[0], 3),
            *measures[spot.senses[0].traits.entity],
            _candidates(spot, found) if len(found) > 1 else (),
        )
        for spot, found in sure
    ]


def _candidates(spot: Spot, confidences: list[float]) -> tuple[tuple[str, float], ...]:
    rivals = list(zip(spot.senses, confidences, strict=True))[1 : MAX_CANDIDATES + 1]
    return tuple((iri_of(sense.traits.entity), round(confidence, 3)) for sense, confidence in rivals)
