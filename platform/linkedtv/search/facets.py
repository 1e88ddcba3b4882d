"""Count results by kind, language and topic."""

from itertools import islice

import numpy as np

from linkedtv.knowledge.concepts import Concepts
from linkedtv.recommend.facets import rows_by_facet
from linkedtv.search.matching import LEAST_DEGREE
from linkedtv.search.results import FacetValue
from linkedtv.snapshots.index import Index
from linkedtv.snapshots.model import Numbers

_SHOWN = 8
_TOPIC_SAMPLE = 100


def rows_under(index: Index, concept: str) -> Numbers:
    if (column := index.column_of.get(concept)) is None:
        return np.empty(0, np.intp)
    rows, degrees = index.holders_of(column)
    return np.asarray(rows[degrees >= LEAST_DEGREE])


def facets_of(index: Index, rows: Numbers, concepts: Concepts, lang: str) -> dict[str, list[FacetValue]]:
    """Each count is the number of these rows that the value, as a filter, would leave."""
    found = np.zeros(len(index.items), dtype=bool)
    found[rows] = True
    facets: dict[str, list[FacetValue]] = {"kind": [], "language": [], "topic": []}
    for (facet, value), members in rows_by_facet(index).items():
        if value and (facet == "kind" or "-" not in value):
            facets[facet].append(FacetValue(value, value, int(np.count_nonzero(found[members]))))
    for topic, label in concepts.labels(_common_topics(index, rows, concepts), lang).items():
        facets["topic"].append(
            FacetValue(topic, label, int(np.count_nonzero(found[rows_under(index, topic)])))
        )
    return {
        facet: sorted((one for one in values if one.count), key=lambda one: (-one.count, one.label))[:_SHOWN]
        for facet, values in facets.items()
    }


def _common_topics(index: Index, rows: Numbers, concepts: Concepts) -> list[str]:
    """Chosen from a sample, which is enough to tell which are worth counting."""
    classes = concepts.classes()
    sample = index.degrees[rows[:: len(rows) // _TOPIC_SAMPLE + 1]]
    columns, counts = np.unique(sample.indices[sample.data >= LEAST_DEGREE], return_counts=True)
    names = (index.concepts[column] for column in columns[np.argsort(-counts, kind="stable")].tolist())
    return list(islice((name for name in names if name in classes and classes[name].is_topic), _SHOWN))
