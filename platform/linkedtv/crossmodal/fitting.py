"""Fit the joint space to the published catalogue. Its topics stand in for class labels."""

import time
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from linkedtv.batches import batches
from linkedtv.content.fetching import FetchSettings
from linkedtv.crossmodal.image_cache import ImageSource
from linkedtv.crossmodal.methods import METHODS, Labels, classes_from
from linkedtv.crossmodal.model import Model, ModelKeeper
from linkedtv.crossmodal.options import FitOptions
from linkedtv.crossmodal.precision import mean_average_precision
from linkedtv.crossmodal.projection import Matrix, Space
from linkedtv.crossmodal.reports import FitReport, Quality
from linkedtv.crossmodal.text_features import TextModel, bags_of_rows, fit_text_model
from linkedtv.engine import Engine
from linkedtv.errors import ConflictError, InputError
from linkedtv.snapshots.index import Index

FEWEST_PAIRS = 10

_FEWEST_FOR_TRIAL = 50
_ROWS_PER_QUERY = 1000
_SHOWN_FAULTS = 10


@dataclass(frozen=True)
class _Pairs:
    images: Matrix
    texts: Matrix
    labels: Labels
    topics: list[str | None]
    """By label."""


def fit_catalogue(engine: Engine, options: FitOptions) -> FitReport:
    """The old model answers until the new one is complete."""
    keeper = engine.feature(ModelKeeper)
    if not keeper.fitting.acquire(blocking=False):
        raise ConflictError("the joint space is being fitted already; wait for that to end")
    try:
        keeper.replace(model := _fit(engine, keeper, options))
    finally:
        keeper.fitting.release()
    return model.report


def _fit(engine: Engine, keeper: ModelKeeper, options: FitOptions) -> Model:
    index = engine.snapshots.current.index
    owners = _rows_by_image(index)
    source = ImageSource(FetchSettings.load(engine.folder), options.checked_folder())
    unread = keeper.images.update(list(owners), source, options.minutes * 60, again=options.reread)
    descriptors, faults = keeper.images.descriptors(), keeper.images.faults()
    if len(addresses := [address for address in owners if address in descriptors]) < FEWEST_PAIRS:
        cause = f"{len(faults):,} failed, such as {faults[0]}" if faults else "give items an `image`"
        raise InputError(
            f"fitting takes {FEWEST_PAIRS} images of published items, and {len(addresses)} could be read; {cause}"
        )
    images = np.array([descriptors[address] for address in addresses])
    sample = np.random.default_rng(0).permutation(len(addresses))[: options.pairs]
    text_model, pairs = _pairs(engine, index, [owners[addresses[at]][0] for at in sample], images[sample])
    space = METHODS[options.method](pairs.images, pairs.texts, pairs.labels)
    texts, text_points = _text_points(engine, index, text_model, space)
    report = FitReport(
        method=options.method,
        time=round(time.time()),
        pairs=len(sample),
        classes=len(pairs.topics),
        images=len(addresses),
        texts=len(texts),
        unread=unread,
        failed=len(faults),
        faults=faults[:_SHOWN_FAULTS],
        quality=_trial(pairs, options.method),
    )
    owned = [(address, [index.card(row).id for row in owners[address]]) for address in addresses]
    topics = pairs.topics if options.method == "semantic" else []
    return Model(report, space, text_model, topics, owned, space.image(images), texts, text_points)


def _rows_by_image(index: Index) -> dict[str, list[int]]:
    """The newest first. A chapter only borrows the image of its programme."""
    owners = defaultdict(list)
    rows = np.flatnonzero(index.expires > time.time())[::-1]
    for row in rows[np.argsort(-index.published[rows], kind="stable")].tolist():
        if (card := index.cards[row]) and card.image and not card.programme:
            owners[card.image].append(row)
    return dict(owners)


def _pairs(engine: Engine, index: Index, rows: list[int], images: Matrix) -> tuple[TextModel, _Pairs]:
    bags = bags_of_rows(engine, index, rows)
    text_model = fit_text_model(bags)
    texts = text_model.vectors(bags)
    topics, groups = _leading_topics(engine, index, rows)
    labels = classes_from(groups, texts)
    first_members = np.unique(labels, return_index=True)[1]
    return text_model, _Pairs(
        images.astype(np.float32), texts, labels, [topics[group] for group in groups[first_members]]
    )


def _leading_topics(engine: Engine, index: Index, rows: list[int]) -> tuple[list[str | None], Labels]:
    """Each row's most telling topic among those that are common enough to learn; the first is for none."""
    columns = index.columns(name for name, named in engine.concepts.classes().items() if named.is_topic)
    degrees = index.degrees[rows][:, columns].toarray()
    counts = (degrees > 0).sum(0)
    telling = degrees * np.log(len(rows) / np.maximum(counts, 1)) * (counts >= np.sqrt(len(rows)) / 2)
    leading = np.c_[np.zeros(len(rows)), telling].argmax(1)
    return [None, *(index.concepts[column] for column in columns)], leading


def _text_points(
    engine: Engine, index: Index, text_model: TextModel, space: Space
) -> tuple[list[str], Matrix]:
    """Of everything that lists may show, with or without an image, unless it has no known term."""
    ids, points = [], [space.text(text_model.vectors([]))]
    offered = np.flatnonzero(index.listed & (index.expires > time.time()))
    for rows in batches(offered.tolist(), _ROWS_PER_QUERY):
        vectors = text_model.vectors(bags_of_rows(engine, index, rows))
        known = np.flatnonzero(vectors.any(1))
        ids += [index.card(rows[at]).id for at in known]
        points.append(space.text(vectors[known]))
    return ids, np.concatenate(points)


def _trial(pairs: _Pairs, method: str) -> Quality | None:
    """Tells the operator whether these images say anything about their texts."""
    if len(pairs.labels) < _FEWEST_FOR_TRIAL:
        return None
    held = len(pairs.labels) // 5
    space = METHODS[method](pairs.images[held:], pairs.texts[held:], pairs.labels[held:])
    scores = space.image(pairs.images[:held]) @ space.text(pairs.texts[:held]).T
    blind = np.random.default_rng(0).random(scores.shape, np.float32)
    return Quality(
        *(round(mean_average_precision(each, pairs.labels[:held]), 3) for each in (scores, scores.T, blind))
    )
