"""Images for a text, and texts for an image. Whatever is not published right now is passed over."""

import time
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from linkedtv.crossmodal.descriptor import describe_image, thumbnail_of
from linkedtv.crossmodal.model import Model, ModelKeeper
from linkedtv.crossmodal.options import MatchOptions, WordOptions
from linkedtv.crossmodal.projection import Matrix
from linkedtv.crossmodal.reports import Match, Matches
from linkedtv.crossmodal.text_features import bag_of_words
from linkedtv.engine import Engine
from linkedtv.errors import NotFoundError
from linkedtv.snapshots.cards import Card
from linkedtv.snapshots.index import Index

_SORTED_FIRST = 1000


def images_for_words(engine: Engine, options: WordOptions) -> Matches:
    """One match for each image. There is none if the model knows no word or concept of the text."""
    model, index = engine.feature(ModelKeeper).fitted(), engine.snapshots.current.index
    vector = model.text_model.vectors([bag_of_words(engine, options.q)])
    if not vector.any():
        return Matches([])

    def owner(place: int) -> Card | None:
        address, ids = model.images[place]
        cards = (_offered(index, item_id) for item_id in ids)
        return next((card for card in cards if card and card.image == address), None)

    return _matches(engine, model, model.image_points, model.space.text(vector)[0], owner, options)


def texts_for_image(engine: Engine, content: bytes, options: MatchOptions) -> Matches:
    return _texts_for(engine, describe_image(thumbnail_of("the image", content)), options)


def texts_for_item(engine: Engine, item_id: str, options: MatchOptions) -> Matches:
    return _texts_for(engine, known_image(engine, item_id)[0], options)


def known_image(engine: Engine, item_id: str) -> tuple[Matrix, bytes]:
    """The descriptor and the thumbnail of a published item's image."""
    card = _offered(engine.snapshots.current.index, item_id)
    if card and card.image and (found := engine.feature(ModelKeeper).images.look_up(card.image)):
        return found
    raise NotFoundError(f"{item_id!r} is not a published item whose image `linkedtv crossmodal fit` has read")


def _texts_for(engine: Engine, descriptor: Matrix, options: MatchOptions) -> Matches:
    model, index = engine.feature(ModelKeeper).fitted(), engine.snapshots.current.index
    point = model.space.image(descriptor[None])[0]
    return _matches(
        engine, model, model.text_points, point, lambda place: _offered(index, model.texts[place]), options
    )


def _offered(index: Index, item_id: str) -> Card | None:
    row = index.row_of_id.get(item_id)
    return None if row is None or index.expires[row] <= time.time() else index.card(row)


def _best_first(scores: Matrix) -> Iterator[int]:
    """Most searches end within the first part, and never pay for sorting the rest."""
    cut = min(_SORTED_FIRST, len(scores) - 1)
    for part in np.split(np.argpartition(-scores, cut), [cut]) if len(scores) else ():
        yield from part[np.lexsort((part, -scores[part]))].tolist()


def _shared_topic(model: Model, *points: Matrix) -> str | None:
    likeliest = {model.topics[point.argmax()] for point in points} if model.topics else set()
    return likeliest.pop() if len(likeliest) == 1 else None


def _matches(
    engine: Engine,
    model: Model,
    points: Matrix,
    point: Matrix,
    card_at: Callable[[int], Card | None],
    options: MatchOptions,
) -> Matches:
    scores = points @ point
    offered = ((place, card) for place in _best_first(scores) if (card := card_at(place)))
    best = list(islice(offered, options.top))
    topics = [_shared_topic(model, points[place], point) for place, _ in best]
    labels = engine.concepts.labels(filter(None, topics), options.lang[:2])
    return Matches(
        [
            Match(card.id, card.title, card.image, round(float(scores[place]), 4), topic and labels[topic])
            for (place, card), topic in zip(best, topics, strict=True)
        ]
    )
