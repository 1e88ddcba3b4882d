"""Rapid automatic keyword extraction (Rose, Engel, Cramer and Cowley, 2010)."""

import re
from collections import Counter
from collections.abc import Container
from itertools import groupby

_BREAK = re.compile(r"[^\w\s'’-]|\s-+\s")
_WORD = re.compile(r"\w+")


def key_phrases(text: str, stop_words: Container[str]) -> dict[str, float]:
    """The runs of words between stop words and punctuation, best first.

    A word scores the mean length of the runs that it occurs in, and a run the sum of its words.
    """
    runs = [
        list(run)
        for clause in _BREAK.split(text.lower())
        for stops, run in groupby(_WORD.findall(clause), lambda word: word in stop_words or word.isdigit())
        if not stops
    ]
    frequency, degree = Counter[str](), Counter[str]()
    for run in runs:
        for word in run:
            frequency[word] += 1
            degree[word] += len(run)
    scores = {" ".join(run): sum(degree[word] / frequency[word] for word in run) for run in runs}
    return dict(sorted(scores.items(), key=lambda entry: -entry[1]))
