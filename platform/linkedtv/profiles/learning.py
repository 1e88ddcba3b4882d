"""From interests and statements to a profile. The same sources always give the same profile."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from linkedtv.events.interest import Interest
from linkedtv.profiles.fitting import fit_profile
from linkedtv.profiles.profile import Profile
from linkedtv.profiles.searches import with_searched
from linkedtv.profiles.stated import Stated, rule_id
from linkedtv.rules.viewer_rules import mine_viewer_rules
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Fit, History, Numbers
from linkedtv.snapshots.snapshot import Snapshot

Emphasis = Callable[[Interest], float]

RECENCY_WEIGHT = 0.1
CONTRADICTING_SHARE = 0.9


def history_of(interests: Mapping[str, Interest], index: Index, emphasis: Emphasis | None = None) -> History:
    row_of = index.row_of
    entries = sorted(
        (interest.time, item, interest) for item, interest in interests.items() if item in row_of
    )
    return History(
        np.array([row_of[item] for _, item, _ in entries], dtype=np.intp),
        np.array([interest.value for _, _, interest in entries], dtype=float),
        np.array([time.timestamp() for time, _, _ in entries], dtype=float),
        np.array([emphasis(interest) for _, _, interest in entries], dtype=float)
        if emphasis
        else np.ones(len(entries)),
    )


def learn(
    interests: Mapping[str, Interest],
    stated: Stated,
    snapshot: Snapshot,
    sensitive: bool,
    emphasis: Emphasis | None = None,
) -> Profile:
    """`sensitive` says whether the viewer lets concepts of health, religion, sexuality or party be learned."""
    index = snapshot.index
    history = history_of(interests, index, emphasis)
    private = index.columns(()) if sensitive else index.sensitive_columns
    barred = np.r_[private, index.columns(stated.concepts("removed"))]
    fit = _with_revived(
        fit_profile(history, index.catalogue, snapshot.audience, barred), history, stated, snapshot, private
    )
    fit = _without_contradictions(with_searched(fit, history, stated, index, private), stated, index)
    mined = mine_viewer_rules(history, index.catalogue, barred, index.concepts.__getitem__)
    rules = {rule_id(index.concepts[column] for column in rule.concepts): rule for rule in mined}
    kept = {name: rule for name, rule in rules.items() if name not in stated.discarded_rules}
    return Profile(
        snapshot, history, _rounded(fit), kept, stated, _seen(history, interests, index), RECENCY_WEIGHT
    )


def _with_revived(fit: Fit, history: History, stated: Stated, snapshot: Snapshot, private: Numbers) -> Fit:
    """A removed preference is learned again only from what the viewer did after removing it."""
    index = snapshot.index
    removed_before = defaultdict(list)
    for concept in stated.concepts("removed"):
        first = int(
            np.searchsorted(history.seconds, stated.statements[concept].time.timestamp(), side="right")
        )
        removed_before[first].append(concept)
    for first, concepts in removed_before.items():
        later = History(
            history.items[first:], history.interest[first:], history.seconds[first:], history.emphasis[first:]
        )
        met_again = np.intersect1d(
            index.columns(concepts), index.degrees[later.items[later.interest != 0]].indices
        )
        if len(met_again):
            refit = fit_profile(later, index.catalogue, snapshot.audience, private)
            revived = np.isin(refit.concepts, met_again)
            fit = replace(
                fit,
                concepts=np.r_[fit.concepts, refit.concepts[revived]],
                weights=np.r_[fit.weights, refit.weights[revived]],
            )
    return fit


def _without_contradictions(fit: Fit, stated: Stated, index: Index) -> Fit:
    """Drop a disinterest that would count against nearly all items of a stated interest.

    So a stated interest in football ends a learned disinterest in sport, but not the other way round.
    """
    liked = index.columns(name for name, said in stated.statements.items() if (said.weight or 0) > 0)
    # A statement overrides the weight of its own concept, and the learned one is shown beside it.
    places = np.flatnonzero((fit.weights < 0) & ~np.isin(fit.concepts, liked))
    if not len(liked) or not len(places):
        return fit
    wanted, unwanted = (index.by_concept[columns].sign() for columns in (liked, fit.concepts[places]))
    shares = (unwanted @ wanted.T).toarray() / np.maximum(np.diff(wanted.indptr), 1)
    dropped = places[shares.max(axis=1) >= CONTRADICTING_SHARE]
    return replace(fit, concepts=np.delete(fit.concepts, dropped), weights=np.delete(fit.weights, dropped))


def _rounded(fit: Fit) -> Fit:
    """Short numbers read better, and most stay the same from one event to the next, which saves writes."""
    weights, source_weights = np.round(fit.weights, 4), np.round(fit.source_weights, 4)
    return Fit(
        fit.concepts[weights != 0],
        weights[weights != 0],
        fit.sources[source_weights != 0],
        source_weights[source_weights != 0],
        round(fit.prior_weight, 4),
        round(fit.taste_weight, 4),
    )


def _seen(history: History, interests: Mapping[str, Interest], index: Index) -> Numbers:
    """Whoever judged a whole programme has seen its chapters."""
    chapters_of = index.chapters_of
    programmes = [row for row in history.items.tolist() if row in chapters_of]
    chapters = [
        chapter for row in programmes if interests[index.items[row]].judged for chapter in chapters_of[row]
    ]
    return np.concatenate([history.items, np.array(chapters, dtype=np.intp)])
