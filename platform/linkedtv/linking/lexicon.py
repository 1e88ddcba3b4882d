"""The knowledge base as the linker asks it, with the answers kept: words and phrases recur."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from linkedtv.knowledge import layer as kinds
from linkedtv.knowledge.base import KnowledgeBase
from linkedtv.knowledge.layer import Name
from linkedtv.knowledge.names import LEGAL_FORMS, key_of
from linkedtv.linking.languages import DATES, language_of, parts_of_compound
from linkedtv.linking.senses import Phrase, Sense, as_sole_bearer, is_borrowed, is_topic, may_match, weigh
from linkedtv.linking.traits import Sort, Traits, traits_of
from linkedtv.linking.words import Case, Form

MAX_SENSES = 8
_MOST_NAMES = 200
_MOST_NEXT_WORDS = 300
_COMPOUND_STRENGTH = 4.2
_RARE_ANCHOR = 0.02
_NEVER_ALONE = DATES | LEGAL_FORMS - {"company", "corporation", "spa"}


class Lexicon:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        self._knowledge = knowledge
        self.probe = lru_cache(60_000)(self._probe)
        self._next_words = lru_cache(30_000)(self._read_next_words)
        self.alone = lru_cache(100_000)(self._alone)
        self.senses = lru_cache(30_000)(self._senses)
        self.traits = lru_cache(30_000)(self._traits)
        self.is_given_name = lru_cache(20_000)(knowledge.is_given_name)

    def _probe(self, key: str) -> tuple[tuple[Name, ...], bool]:
        """The names under a key that are worth weighing, and whether longer keys begin with it."""
        names, continues = self._knowledge.names(key)
        if len(names) > 1:
            least = _RARE_ANCHOR * sum(name.weight for name in names if name.source == kinds.ANCHOR) / 2
            names = [name for name in names if name.source != kinds.ANCHOR or name.weight >= least]
            names = sorted(names, key=lambda name: name.source == kinds.SHORT)[:_MOST_NAMES]
        return tuple(names), continues

    def advance(
        self, beginnings: tuple[str, ...], form: Form
    ) -> tuple[list[tuple[str, bool]], tuple[str, ...]]:
        """The keys that one more word completes, each with whether its stem did, and those that it begins."""
        complete, longer = [], []
        for beginning in beginnings:
            expected = self._next_words(beginning)
            if expected is not None and expected.keys().isdisjoint(form.all_keys):
                continue
            for ending in (form.key, *form.stems):
                if (expected is None or ending in expected) and self.probe(beginning + ending)[0]:
                    complete.append((beginning + ending, ending != form.key))
            for key in form.inner_keys:
                if (expected is None or key in expected) and self.probe(beginning + key)[1]:
                    longer.append(f"{beginning}{key} ")
        return complete, tuple(longer)

    def _read_next_words(self, beginning: str) -> dict[str, None] | None:
        """One question for all that can follow a word spares one for each word that does. None if too many.

        The garbage collector skips a dict of strings, and would walk a set.
        """
        keys = self._knowledge.keys(beginning, _MOST_NEXT_WORDS) if beginning else []
        if not 0 < len(keys) < _MOST_NEXT_WORDS:
            return None
        return dict.fromkeys(key[len(beginning) :].partition(" ")[0] for key in keys)

    def _alone(
        self, form: Form, case: Case, lang: str
    ) -> tuple[tuple[tuple[int, tuple[Sense, ...]], ...], tuple[str, ...]]:
        """A word's senses, each set with the letters that it cuts off, and the keys that the word begins."""
        keys, beginnings = self.advance(("",), form)
        if form.stop or len(form.key) < 2 or form.bare_key in _NEVER_ALONE or form.key.isdigit():
            return (), beginnings
        readings = []
        for key, stemmed in keys:
            cut = 2 * (stemmed and form.possessive)
            surface = form.text[: len(form.text) - cut]
            if senses := self._senses(Phrase(key, surface, lang, case, stemmed > form.possessive)):
                readings.append((cut, senses))
        if not keys and lang == "de" and case:
            readings += [(0, (sense,)) for sense in islice(self._topics_of_compound(form), 1)]
        return tuple(readings), beginnings

    def _topics_of_compound(self, form: Form) -> Iterator[Sense]:
        """German coins nouns that no index lists: `Waldbrandgefahr` is about `Waldbrand`."""
        for part in parts_of_compound(form.key):
            for name in self._knowledge.starter_names(part):
                traits = self.traits(name.entity) if name.lang == "de" else None
                if traits and traits.sort is Sort.CONCEPT:
                    yield Sense(traits, _COMPOUND_STRENGTH, common=True)

    def _traits(self, entity: str) -> Traits | None:
        """None for a disambiguation page."""
        entity = self._knowledge.resolve(entity)
        facts = self._knowledge.facts(entity)
        if kinds.MEANING in facts or entity.endswith(("(disambiguation)", "name)", "(Begriffsklärung)")):
            return None
        traits = traits_of(entity, facts)
        if traits.sort in (Sort.ORGANISATION, Sort.OTHER) and (country := self._country(traits.qualifier)):
            return replace(traits, home=country)  # "Ministry of Finance (Japan)"
        return traits

    def _country(self, key: str) -> str | None:
        entities = (name.entity for name in self._knowledge.starter_names(key))
        found = (
            entity for entity in entities if "Country" in self._knowledge.facts(entity).get(kinds.STARTER, [])
        )
        return next(found, None)

    def _senses(self, phrase: Phrase) -> tuple[Sense, ...]:
        names = [name for name in self.probe(phrase.key)[0] if may_match(phrase, name)]
        shares = self._anchor_shares(phrase, names)
        best: dict[str, Sense] = {}
        bearers = self.probe(phrase.key)[0]
        sole = len({name.entity for name in bearers}) == 1 and not self._is_inflected_word(phrase)
        # With a page such as "Consumption (economics)", the word has a meaning of its own.
        titled = any(
            name.source == kinds.SHORT and name.lang == phrase.lang and is_topic(name) for name in bearers
        )
        for name in names:
            traits = self.traits(name.entity)
            if traits and name.source == kinds.FULL and traits.entity != name.entity and name.lang == "en":
                name = name._replace(source=kinds.ALIAS)  # the label of a redirect page
            if traits and (sense := weigh(phrase, name, traits, shares.get(traits.entity, 0))):
                if titled and traits.entity not in shares and is_borrowed(phrase, name, sense):
                    continue
                if sole:
                    sense = as_sole_bearer(phrase, name, sense, self._knowledge.is_selected(name.entity))
                rival = best.get(traits.entity)
                if not rival or sense.strength > rival.strength:
                    best[traits.entity] = sense
        return tuple(sorted(best.values(), key=lambda sense: -sense.strength)[:MAX_SENSES])

    def is_noun(self, word: str) -> bool:
        """Whether an English word names a concept when it has no capital."""
        key = key_of(word)
        stems = language_of("", "en").stems(key)
        return any(self.senses(Phrase(stem, key, "en", Case.LOWER, stem != key)) for stem in (key, *stems))

    def _is_inflected_word(self, phrase: Phrase) -> bool:
        """`Offers` is a plural, whatever bears that name."""
        if phrase.case is Case.LOWER or " " in phrase.key:
            return False
        language = language_of("", phrase.lang)
        return any(stem in language.stop_words or self.probe(stem)[0] for stem in language.stems(phrase.key))

    def _anchor_shares(self, phrase: Phrase, names: list[Name]) -> dict[str, float]:
        """How often Wikipedia's links with this text lead to each entity."""
        anchors = [name for name in names if name.source == kinds.ANCHOR]
        anchors = [name for name in anchors if name.lang == phrase.lang] or anchors
        total = max(1.0, sum(name.weight for name in anchors))
        shares: dict[str, float] = defaultdict(float)
        for name in anchors:
            shares[self._knowledge.resolve(name.entity)] += name.weight / total
        return shares
