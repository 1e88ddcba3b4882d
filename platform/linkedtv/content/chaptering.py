"""Chapters proposed from pauses and changes of topic, for programmes that come without any.

Each chapter is scored as text from a word distribution of its own (a Dirichlet compound
multinomial), so a stretch that repeats its words scores better whole than cut. A boundary has a
price, which a long pause lowers. Dynamic programming finds the best division exactly.
"""

import re
import textwrap
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from math import lgamma

import numpy as np
from numpy.typing import NDArray

from linkedtv.content.model import Chapter, Cue

SHORTEST_CHAPTER = 15
LONGEST_PASSAGE = 20
SHORTEST_PASSAGE = 2
MOST_PASSAGES = 400
MOST_CHAPTERS = 2000
TITLE_LENGTH = 70
STEM_LENGTH = 5

_WORD = re.compile(r"[^\W\d_]{2,}")
_SENTENCE_END = re.compile(r"[.!?…][\"'”“’»«)\]]*$")
_SENTENCE_GAP = re.compile(r"(?:(?<=[^\W\dA-Z]{3}[.!?])|(?<= [a-z]{2}[.!?])|(?<=\d{4}[.!?])) ")


@dataclass(frozen=True)
class Settings:
    """Chosen by `bench_chaptering.py --tune --bulletins 10`."""

    word_prior: float = 0.2
    frequency_power: float = 0.25
    total_prior: float = 200
    boundary_price: float = 8
    pause_weight: float = 4
    least_gain: float = 0.1

    def prior(self, frequency: int) -> float:
        return float(self.word_prior * frequency**self.frequency_power)


def propose_chapters(cues: Sequence[Cue], settings: Settings = Settings()) -> list[Chapter]:
    """Chapters that cover all cues, or none if the material is too short or keeps to one topic."""
    passages = _passages(sorted((cue for cue in cues if cue.text), key=lambda cue: cue.start))
    if len(passages) < 2 or passages[-1].end - passages[0].start < 2 * SHORTEST_CHAPTER:
        return []
    stems = [_stems(passage.text) for passage in passages]
    firsts = _divide(passages, stems, settings)
    if not 2 <= len(firsts) <= MOST_CHAPTERS:
        return []
    spans = list(pairwise([*firsts, len(passages)]))
    counts = [Counter(stem for words in stems[first:last] for stem in words) for first, last in spans]
    if _gain_per_word(counts, settings) < settings.least_gain:
        return []
    spread = Counter(stem for count in counts for stem in count)
    return [
        Chapter(
            start=passages[first].start,
            end=passages[last].start if last < len(passages) else passages[-1].end,
            title=_title(passages[first:last], count, spread),
        )
        for (first, last), count in zip(spans, counts, strict=True)
    ]


@cache
def _stop_words() -> frozenset[str]:
    from spacy.lang.de.stop_words import STOP_WORDS as GERMAN
    from spacy.lang.en.stop_words import STOP_WORDS as ENGLISH

    return frozenset(ENGLISH | GERMAN | {"said", "says", "told", "sagt"})


def _stems(text: str) -> list[str]:
    stop_words = _stop_words()
    return [word[:STEM_LENGTH] for word in _WORD.findall(text.lower()) if word not in stop_words]


def _passages(cues: list[Cue]) -> list[Cue]:
    """Cues joined up to the places where a chapter could start: the ends of sentences, or long pauses."""
    punctuated = sum(bool(_SENTENCE_END.search(cue.text)) for cue in cues) > len(cues) / 20
    passages, first, end = [], 0, 0.0
    for position, cue in enumerate(cues, 1):
        end = max(end, cue.end)
        if position < len(cues):
            length = cues[position].start - cues[first].start
            closed = not punctuated or cues[position].start - end >= 1 or _SENTENCE_END.search(cue.text)
            if length < (SHORTEST_PASSAGE if closed else LONGEST_PASSAGE) and cues[position].start - end < 1:
                continue
        text = " ".join(part.text for part in cues[first:position])
        passages.append(Cue.model_construct(start=cues[first].start, end=end, text=text))
        first = position
    return passages


def _boundary_scores(passages: list[Cue], settings: Settings) -> NDArray[np.float64]:
    """What starting a chapter at each passage earns, by its pause against the programme's usual one."""
    pauses = np.log(0.3 + np.clip([later.start - earlier.end for earlier, later in pairwise(passages)], 0, 3))
    scores = settings.pause_weight * (pauses - np.median(pauses)) - settings.boundary_price
    return np.concatenate([[0], scores])


def _divide(passages: list[Cue], stems: list[list[str]], settings: Settings) -> list[int]:
    """The first passage of each chapter in the best division."""
    frequency = Counter(stem for words in stems for stem in words)
    words_before = np.array([0, *accumulate(map(len, stems))])
    length_cost = np.cumsum([0, *np.log(settings.total_prior + np.arange(words_before[-1]))])
    starts = [passage.start for passage in passages] + [passages[-1].end]
    # open_score[i]: the best division before passage i, plus the repeats in a chapter from i to here.
    open_score = _boundary_scores(passages, settings)
    seen: defaultdict[str, list[int]] = defaultdict(list)
    best_first = [0] * (len(passages) + 1)
    for here, words in enumerate(stems):
        oldest = max(0, here - MOST_PASSAGES)
        for stem in words:
            if earlier := seen[stem][bisect_left(seen[stem], oldest) :][-MOST_PASSAGES:]:
                repeats = len(earlier) - np.searchsorted(earlier, np.arange(oldest, earlier[-1] + 1))
                prior = settings.prior(frequency[stem])
                open_score[oldest : earlier[-1] + 1] += np.log1p(repeats / prior)
            seen[stem].append(here)
        newest = min(here + 1, bisect_left(starts, starts[here + 1] - SHORTEST_CHAPTER, hi=here + 1))
        totals = open_score[oldest:newest] - length_cost[words_before[here + 1] - words_before[oldest:newest]]
        best_first[here + 1] = oldest + int(totals.argmax()) if len(totals) else 0
        if here + 1 < len(passages):
            open_score[here + 1] += totals.max(initial=-np.inf)
    firsts = [best_first[-1]]
    while firsts[-1]:
        firsts.append(best_first[firsts[-1]])
    return firsts[::-1]


def _gain_per_word(counts: list[Counter[str]], settings: Settings) -> float:
    """How much better the words fit these chapters than one topic. The parts of one long story gain little."""
    whole: Counter[str] = Counter()
    for count in counts:
        whole.update(count)

    def fit(count: Counter[str]) -> float:
        priors = ((settings.prior(whole[stem]), times) for stem, times in count.items())
        repeats = sum(lgamma(prior + times) - lgamma(prior) for prior, times in priors)
        return repeats - lgamma(settings.total_prior + count.total()) + lgamma(settings.total_prior)

    return (sum(map(fit, counts)) - fit(whole)) / max(1, whole.total())


def _title(passages: list[Cue], count: Counter[str], spread: Counter[str]) -> str:
    """The start of whichever opening sentence has most of the chapter's own words, which skips greetings."""
    opening = " ".join(passage.text for passage in passages[:4])[:1000]
    candidates = [
        textwrap.shorten(sentence, TITLE_LENGTH, placeholder=" …")
        for sentence in _SENTENCE_GAP.split(opening)[:3]
    ]
    weights = [
        sum(np.log1p(count[stem]) / max(1, spread[stem]) for stem in dict.fromkeys(_stems(title)))
        / (1 + rank)
        for rank, title in enumerate(candidates)
    ]
    return candidates[int(np.argmax(weights))].removesuffix(".")
