"""What each statement of a dump adds to the index."""

import re
from collections.abc import Callable
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Quad

from linkedtv.errors import InputError
from linkedtv.knowledge import layer as kinds
from linkedtv.knowledge.iris import DBO, DBR, FOREIGN, GERMAN, WIKIDATA, entity_id, title_of
from linkedtv.knowledge.names import MAX_KEY_LENGTH, key_of, short_name

RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SUBJECT = "http://purl.org/dc/terms/subject"
MAX_DESCRIPTION = 400
_LANGUAGES = {None: "en", "en": "en", "de": "de"}
_NO_RELATIONS = (DBO + "wikiPage", DBO + "thumbnail")
_NO_ARTICLES = ("Category:", "Template:", "File:", "List_of_", GERMAN + "Kategorie:", GERMAN + "Liste_")


class Statements:
    """Gathers rows of facts and names from one file, whose name tells how far to trust it."""

    def __init__(self, path: Path) -> None:
        self.facts: list[tuple[str, str, str | int]] = []
        self.names: list[tuple[str, str, int, str, str, float]] = []
        automatic = re.search(r"wordnet|sdtyped|lhd", path.name)
        self._type_kind = kinds.AUTOMATIC_TYPE if automatic else kinds.TYPE
        self._lowercased = "lowercased" in path.name
        self._lang = "de" if re.search(r"lang=de|_de\b", path.name) else "en"
        self._of_literals: dict[str, Callable[[str, str, str], None]] = {
            RDFS + "label": self._label,
            SKOS + "prefLabel": self._label,
            SKOS + "altLabel": lambda entity, text, lang: self._name(entity, kinds.ALIAS, lang, text),
            RDFS + "comment": self._abstract,
            DBO + "abstract": self._abstract,
            DBO + "description": self._description,
            DBO + "wikiPageInLinkCount": self._in_links,
        }
        self._of_iris: dict[str, Callable[[str, str], None]] = {
            "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": self._type,
            "http://www.w3.org/2002/07/owl#sameAs": self._same,
            RDFS + "subClassOf": self._parent,
            DBO + "wikiPageRedirects": self._redirect,
            DBO + "wikiPageDisambiguates": lambda page, target: self._edge(page, kinds.MEANING, target),
            DBO + "wikiPageWikiLink": lambda page, target: self._edge(page, kinds.WIKI_LINK, target),
            SUBJECT: lambda page, target: self._edge(page, kinds.RELATION + SUBJECT, target),
        }

    def add_triple(self, triple: Quad) -> None:
        subject, predicate, value = triple.subject, triple.predicate.value, triple.object
        if not isinstance(subject, NamedNode):
            return
        if isinstance(value, NamedNode):
            if add_link := self._of_iris.get(predicate):
                add_link(subject.value, value.value)
            elif predicate.startswith(DBO) and not predicate.startswith(_NO_RELATIONS):
                self._edge(subject.value, kinds.RELATION + predicate[len(DBO) :], value.value)
        elif isinstance(value, Literal) and (add_text := self._of_literals.get(predicate)):
            lang, iri = _LANGUAGES.get(value.language), subject.value
            if lang and not iri.startswith((DBO, "http://dbpedia.org/datatype/")):
                add_text(entity_id(iri), value.value, lang)

    def add_anchor(self, text: str, iri: str, weight: float) -> None:
        entity = entity_id(iri)
        # A text that was linked just once is mostly a phrase or a slip.
        if weight != 1 or text == title_of(entity):
            self._name(entity, kinds.ANCHOR, "de" if entity.startswith(GERMAN) else self._lang, text, weight)

    def _name(self, entity: str, source: int, lang: str, text: str, weight: float = 0) -> None:
        key = key_of(text)
        if 0 < len(key) <= MAX_KEY_LENGTH and not entity.startswith(_NO_ARTICLES):
            spelling = "" if text.replace(" ", "_") == entity else text
            self.names.append((key, entity, source, lang, spelling, weight))

    def _label(self, entity: str, text: str, lang: str) -> None:
        self.facts.append((entity, kinds.LABEL + lang, "" if text.replace(" ", "_") == entity else text))
        if not text.endswith(")"):
            self._name(entity, kinds.FULL, lang, text)
        if (short := short_name(text)) != text:
            self._name(entity, kinds.SHORT, lang, short)

    def _abstract(self, entity: str, text: str, lang: str) -> None:
        if len(text) > MAX_DESCRIPTION:
            text = text[:MAX_DESCRIPTION].rsplit(" ", 1)[0] + "…"
        self.facts.append((entity, kinds.ABSTRACT + lang, text))

    def _description(self, entity: str, text: str, lang: str) -> None:
        self.facts.append((entity, kinds.DESCRIPTION + lang, text[:MAX_DESCRIPTION]))

    def _in_links(self, entity: str, text: str, _lang: str) -> None:
        if not (text.isdecimal() and len(text) < 16):
            raise InputError(f"the count of links, {text!r}, is no whole number")
        self.facts.append((entity, kinds.IN_LINKS, int(text)))

    def _type(self, iri: str, class_iri: str) -> None:
        if class_iri.startswith(DBO):
            self.facts.append((entity_id(iri), self._type_kind, class_iri[len(DBO) :]))

    def _parent(self, class_iri: str, parent: str) -> None:
        if parent.startswith(DBO):
            self.facts.append((FOREIGN + class_iri, kinds.PARENT, parent))

    def _edge(self, iri: str, kind: str, target: str) -> None:
        self.facts.append((entity_id(iri), kind, entity_id(target)))

    def _redirect(self, iri: str, target: str) -> None:
        page, entity = entity_id(iri), entity_id(target)
        lang = "de" if page.startswith(GERMAN) else "en"
        if self._lowercased:
            # These are no pages: "1984" may be an alias of a novel without being its IRI.
            self._name(entity, kinds.CASELESS_ALIAS, lang, title_of(page).lower())
        elif page != entity:
            self.facts.append((page, kinds.REDIRECT, entity))
            self._name(entity, kinds.ALIAS, lang, title_of(page))

    def _same(self, iri: str, other: str) -> None:
        if not all(side.startswith((DBR, GERMAN[1:])) or "wikidata" in side for side in (iri, other)):
            return
        near, far = sorted((entity_id(iri), entity_id(other)), key=_distance_from_english)
        if _distance_from_english(near) < _distance_from_english(far) < 3:
            self.facts += [(far, kinds.SAME, near), (near, kinds.TWIN, far)]


def _distance_from_english(entity: str) -> int:
    if not entity.startswith(FOREIGN):
        return 0
    return 1 if entity.startswith(WIKIDATA) else 2 if entity.startswith(GERMAN) else 3
