"""Learn how clues in a pseudo-shot and its neighbours show interest, and compare classifiers at it."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from linkedtv.errors import InputError
from linkedtv.rules.classifiers import ClassRule, classify, learn_brcba
from linkedtv.rules.miner import Flags, Limits
from linkedtv.snapshots.model import Numbers

CLASSIFIERS = ("most frequent", "brCBA", "kNN", "linear SVM", "voting")
MIN_LABELLED = 20
MIN_SUPPORT = 0.025
MIN_CONFIDENCE = 0.01
MAX_CONDITIONS = 3
MAX_FEATURES = 200
MAX_COMPARED = 5000
"""kNN and the SVM slow down sharply with size, so a comparison takes a sample of this many pseudo-shots."""

_NEIGHBOURS = 20

Clue = tuple[str, float | None]

_VERDICTS = {-1: "not interested", 0: "neutral", 1: "interested"}
_PLACES = {-1: "the previous", 0: "this", 1: "the next"}
_DEEDS: dict[Clue, str] = {
    ("play", None): "presses play",
    ("pause", None): "pauses",
    ("stop", None): "stops",
    ("next", None): "goes to the next chapter",
    ("previous", None): "goes to the previous chapter",
    ("seek+", None): "skips forward",
    ("seek-", None): "skips back",
    ("volume+", None): "turns the volume up",
    ("volume-", None): "turns the volume down",
    ("detail", None): "opens details",
    ("bookmark", None): "sets a bookmark",
    ("unbookmark", None): "removes a bookmark",
    ("viewer_looking", 0): "looks away",
    ("viewer_looking", 1): "looks at the main screen",
    ("viewer_looking", 2): "looks at the second screen",
    ("interest_changed", 0): "switches screens",
    ("interest_changed", 1): "has watched the main screen for 1.5 to 5 s",
    ("interest_changed", 2): "has watched the main screen for 5 to 15 s",
    ("interest_changed", 3): "has watched the main screen for over 15 s",
    ("interest_changed", 4): "has watched the second screen for 1.5 to 5 s",
    ("interest_changed", 5): "has watched the second screen for 5 to 15 s",
    ("interest_changed", 6): "has watched the second screen for over 15 s",
    **{("stars", stars): f"gives {stars} of 5 stars" for stars in range(1, 6)},
}


@dataclass(frozen=True)
class PseudoShot:
    """The (action, value) clues of one stretch of a programme, and the interest stated for it, if any."""

    clues: frozenset[Clue]
    label: int | None = None

    def __post_init__(self) -> None:
        if self.label not in (None, -1, 0, 1):
            raise InputError(f"a pseudo-shot's label must be -1, 0 or 1 (got {self.label!r})")


@dataclass(frozen=True)
class Viewing:
    """One viewer's pseudo-shots of one programme, in order, including those without clues."""

    viewer: str
    shots: Sequence[PseudoShot]


@dataclass(frozen=True)
class Condition:
    """A clue in the previous (-1), current (0) or next (1) pseudo-shot."""

    offset: int
    action: str
    value: float | None


@dataclass(frozen=True)
class InterestRule:
    """`support` counts the labelled pseudo-shots that meet the conditions and have this interest."""

    conditions: tuple[Condition, ...]
    interest: int
    support: int
    confidence: float


def learn_interest_rules(
    viewings: Iterable[Viewing], min_support: float = MIN_SUPPORT, min_confidence: float = MIN_CONFIDENCE
) -> list[InterestRule]:
    """Rules of which the first match decides. The last has no conditions, so one always matches."""
    conditions, features, labels = _examples(viewings)
    return [
        InterestRule(
            tuple(conditions[feature] for feature in rule.features),
            rule.label - 1,
            rule.support,
            rule.confidence,
        )
        for rule in _brcba(features, labels, min_support, min_confidence)
    ]


def apply_interest_rules(rules: Sequence[InterestRule], shots: Sequence[PseudoShot]) -> list[int]:
    """The interest in each pseudo-shot of one viewing, or 0 where no rule matches."""
    return [
        next((rule.interest for rule in rules if window.issuperset(rule.conditions)), 0)
        for window in _windows(shots)
    ]


def cross_validate(viewings: Iterable[Viewing], folds: int = 10) -> dict[str, float]:
    """Each classifier's mean absolute error under stratified cross-validation, with viewers pooled."""
    from sklearn.model_selection import StratifiedKFold

    if folds < 2:
        raise InputError(f"cross-validation needs at least 2 folds (got {folds})")
    _, features, labels = _examples(viewings)
    sample = np.random.default_rng(0).permutation(len(labels))[:MAX_COMPARED]
    features, labels = features[sample], labels[sample]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        splits = list(StratifiedKFold(min(folds, np.bincount(labels).max())).split(features, labels))
    errors = np.zeros(len(CLASSIFIERS))
    for train, test in splits:
        errors += np.abs(_predictions(features[train], labels[train], features[test]) - labels[test]).sum(
            axis=1
        )
    return dict(zip(CLASSIFIERS, (errors / len(labels)).tolist(), strict=True))


def cross_validate_each(viewings: Iterable[Viewing], folds: int = 10) -> dict[str, dict[str, float]]:
    """The same for each viewer alone. Viewers with too few labels are left out."""
    by_viewer = defaultdict(list)
    for viewing in viewings:
        by_viewer[viewing.viewer].append(viewing)
    return {
        viewer: cross_validate(own, folds)
        for viewer, own in by_viewer.items()
        if sum(shot.label is not None for viewing in own for shot in viewing.shots) >= MIN_LABELLED
    }


def window_at(clues: Mapping[int, Iterable[Clue]], place: int) -> frozenset[Condition]:
    """The conditions that a pseudo-shot meets, given the clues by place."""
    return frozenset(
        Condition(offset, *clue) for offset in (-1, 0, 1) for clue in clues.get(place + offset, ())
    )


def in_words(rule: InterestRule) -> str:
    verdict = f"the viewer is {_VERDICTS[rule.interest]}."
    conditions = [
        f"{_DEEDS.get((each.action, each.value), f'does {each.action!r}')} in {_PLACES[each.offset]} pseudo-shot"
        for each in sorted(rule.conditions, key=lambda each: each.offset)
    ]
    return f"If the viewer {' and '.join(conditions)}, {verdict}" if conditions else f"Otherwise {verdict}"


def _windows(shots: Sequence[PseudoShot]) -> Iterator[frozenset[Condition]]:
    clues = {place: shot.clues for place, shot in enumerate(shots)}
    return (window_at(clues, place) for place in clues)


def _examples(viewings: Iterable[Viewing]) -> tuple[list[Condition], Flags, Numbers]:
    """The commonest conditions, which of them each labelled pseudo-shot meets, and its label from 0 to 2."""
    windows, labels = [], []
    for viewing in viewings:
        for shot, window in zip(viewing.shots, _windows(viewing.shots), strict=True):
            if shot.label is not None:
                windows.append(window)
                labels.append(shot.label + 1)
    if len(labels) < MIN_LABELLED:
        raise InputError(
            f"learning needs {MIN_LABELLED} labelled pseudo-shots (got {len(labels)}); label more"
        )
    met = Counter(condition for window in windows for condition in window)
    conditions = sorted(met, key=lambda each: (-met[each], abs(each.offset), repr(each)))[:MAX_FEATURES]
    columns = {condition: column for column, condition in enumerate(conditions)}
    features = np.zeros((len(windows), max(1, len(columns))), dtype=bool)
    for row, window in enumerate(windows):
        features[row, [columns[condition] for condition in window if condition in columns]] = True
    return conditions, features, np.array(labels, dtype=np.intp)


def _brcba(features: Flags, labels: Numbers, min_support: float, min_confidence: float) -> list[ClassRule]:
    return learn_brcba(features, labels, min_support, min_confidence, Limits(MAX_CONDITIONS))


def _predictions(features: Flags, labels: Numbers, unseen: Flags) -> Numbers:
    """One row for each of CLASSIFIERS."""
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import SVC

    frequent = np.full(len(unseen), np.bincount(labels).argmax())
    if labels.min() == labels.max():
        return np.tile(frequent, (len(CLASSIFIERS), 1))
    rules = classify(_brcba(features, labels, MIN_SUPPORT, MIN_CONFIDENCE), unseen)
    known, asked = features.astype(float), unseen.astype(float)
    nearest = (
        KNeighborsClassifier(min(_NEIGHBOURS, len(labels)), algorithm="brute")
        .fit(known, labels)
        .predict(asked)
    )
    linear = SVC(kernel="linear").fit(known, labels).predict(asked)
    # Unless these two agree, the most frequent class has the majority or breaks the tie.
    voted = np.where(nearest == linear, linear, frequent)
    return np.array([frequent, rules, nearest, linear, voted])
