"""Small catalogues and histories for the numeric core, and its formula for a total."""

import numpy as np
from scipy.sparse import csr_array

from linkedtv.snapshots.model import Audience, Catalogue, History
from linkedtv.snapshots.weighing import focus_of

NOTHING = np.empty(0, dtype=np.intp)
DAY = 86_400
UNIVERSAL = 0
TOPICS = (POLITICS, SPORT, ARTS, SCIENCE) = (1, 2, 3, 4)


def catalogue_of(degrees):
    degrees = csr_array(degrees)
    focus = np.array([focus_of(row) for row in np.split(degrees.data, degrees.indptr[1:-1])])
    counts = np.bincount(degrees.indices, minlength=degrees.shape[1])
    return Catalogue(degrees, focus, np.count_nonzero(np.diff(degrees.indptr)), counts)


def newsroom(stories=200, entities=10):
    """Story n has the topic TOPICS[n % 4], one universal concept, and entities that no other story has."""
    degrees = np.zeros((stories, 5 + stories * entities))
    for story in range(stories):
        degrees[story, [UNIVERSAL, TOPICS[story % 4]]] = 1, 0.8
        degrees[story, 5 + story * entities :][:entities] = np.linspace(0.3, 1, entities)
    return catalogue_of(degrees)


def stories_on(topic, stories=200):
    return np.arange(TOPICS.index(topic), stories, 4)


def history_of(items, interest=1.0, seconds=None, emphasis=1.0):
    seconds = np.arange(len(items)) * 60 if seconds is None else seconds
    values = (np.broadcast_to(value, len(items)).astype(float) for value in (interest, seconds, emphasis))
    return History(np.array(items, dtype=np.intp), *values)


def no_audience(catalogue):
    items, concepts = catalogue.degrees.shape
    return Audience(csr_array((items, items)), np.zeros(items), np.zeros(concepts))


def weights_of(fit, catalogue):
    return np.bincount(fit.concepts, fit.weights, catalogue.degrees.shape[1])


def totals_of(fit, catalogue, audience):
    weights = weights_of(fit, catalogue) + fit.taste_weight * audience.taste
    neighbours = np.bincount(fit.sources, fit.source_weights, len(audience.prior)) @ audience.neighbours
    return catalogue.focus * (catalogue.degrees @ weights) + neighbours + fit.prior_weight * audience.prior
