"""Public ratings as the engine's in-memory model, for benchmarks that relearn thousands of profiles."""

from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from hand_made_model import catalogue_of
from linkedtv.events.interest import Interest
from linkedtv.profiles.learning import history_of, learn
from linkedtv.profiles.stated import Stated
from linkedtv.recommend.audience_fitting import fit_audience
from linkedtv.snapshots.audience_graph import rounded
from linkedtv.snapshots.cards import Card
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.snapshot import Snapshot

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def rating(value, seconds=0, situations=()):
    return Interest(value, datetime.fromtimestamp(seconds, UTC), True, tuple(situations))


def trained_snapshot(items, viewers, degrees=None):
    """`viewers` holds each one's interests by item. Without `degrees` the items have no concepts."""
    catalogue = catalogue_of(csr_array((len(items), 1)) if degrees is None else degrees)
    cards = [Card(item, *[None] * (len(Card._fields) - 1)) for item in items]
    concepts = [f"concept:{column}" for column in range(catalogue.degrees.shape[1])]
    index = Index(0, items, cards, concepts, catalogue.degrees, catalogue.focus)
    histories = [history_of(interests, index) for interests in viewers if interests]
    return Snapshot(index, rounded(fit_audience(histories, index.catalogue)))


def profile_of(interests, snapshot, emphasis=None):
    return learn(interests, Stated({}, frozenset()), snapshot, True, emphasis)


def ndcg(scores, gains, top=10):
    """Equal scores share their gain, so that the order of the input cannot help."""
    _, tie, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    shared = (np.bincount(tie, gains) / sizes)[tie][np.argsort(-scores)][:top]
    discount = 1 / np.log2(np.arange(len(shared)) + 2)
    return shared @ discount / (np.sort(gains)[::-1][:top] @ discount)


def with_margin(differences):
    """The mean, with the half width of its 95% interval."""
    return f"{np.mean(differences):+.4f} ± {1.96 * np.std(differences, ddof=1) / len(differences) ** 0.5:.4f}"
