"""How far a viewer's taste may reorder results, and what that taste is."""

import numpy as np

from linkedtv.profiles.profile import Profile
from linkedtv.recommend.scoring import Terms, best_rows
from linkedtv.search.reading import Reading
from linkedtv.search.words import plain_words
from linkedtv.snapshots.model import Floats, Numbers

HIGHEST_AUTOMATIC = 0.8
MANY_RESULTS = 100
NEW_DAYS = 7
_FIRST_PAGE = 10
_NAME_FACTOR = 0.5
_TITLE_FACTOR = 0.4
_LEAST_SPREAD = 0.2


def automatic_degree(reading: Reading, relevance: Floats, best_title: str) -> float:
    """Higher for more results, for a level first page, and for words that are no name and no title."""
    breadth = min(1.0, np.log(len(relevance)) / np.log(MANY_RESULTS))
    page = np.sort(relevance[best_rows(relevance, _FIRST_PAGE)])
    # A few outstanding results do not make a broad query precise.
    degree = HIGHEST_AUTOMATIC * breadth * page[0] / np.median(page)
    if any(meaning.is_name for meaning in reading.meanings):
        degree *= _NAME_FACTOR
    if reading.words and plain_words(best_title.partition(" (")[0]) == plain_words(reading.text):
        degree *= _TITLE_FACTOR
    return round(float(degree), 2)


def taste_for(profile: Profile, terms: Terms, rows: Numbers, misfits: Floats) -> Floats:
    """The recommender's totals, spread over [0, 1]. What the viewer has seen gains nothing.

    Stated media preferences win: each one that an item goes against puts it into a lower band.
    """
    totals = terms.personal[rows] + terms.audience[rows] + terms.recent[rows]
    # Totals that barely differ must not be stretched into strong opinions.
    taste = 1 - (totals.max() - totals) / max(np.ptp(totals), _LEAST_SPREAD)
    taste[np.isin(rows, profile.seen, kind="table")] = 0
    return np.asarray(1 - (1 - taste + misfits) / (1 + misfits.max()))


def new_since(profile: Profile | None, now: float) -> float:
    """The last week; or longer, for a viewer who has been away for longer."""
    visits = profile.history.seconds[-1:].tolist() if profile else []
    return float(min([now - NEW_DAYS * 86_400, *visits]))
