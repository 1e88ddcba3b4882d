"""How far a viewer's taste may reorder results, and what that taste is."""

import numpy as np

from linkedtv.profiles.profile import Profile
from linkedtv.recommend.model import Floats, Numbers
from linkedtv.recommend.scoring import Terms
from linkedtv.search.reading import Reading

HIGHEST_AUTOMATIC = 0.8
MANY_RESULTS = 100
NEW_DAYS = 7
_FIRST_PAGE = 10
_NAME_FACTOR = 0.5
_LEAST_SPREAD = 0.2


def automatic_degree(reading: Reading, relevance: Floats) -> float:
    """Higher for more results, for best results that are level, and for queries that name nobody."""
    if len(relevance) < 2:
        return 0.0
    breadth = min(1.0, np.log(len(relevance)) / np.log(MANY_RESULTS))
    place = min(_FIRST_PAGE, len(relevance))
    level = np.partition(relevance, -place)[-place] / relevance.max()
    named = any(meaning.is_name for meaning in reading.meanings)
    return round(float(HIGHEST_AUTOMATIC * breadth * level * (_NAME_FACTOR if named else 1)), 2)


def taste_for(profile: Profile, terms: Terms, rows: Numbers) -> Floats:
    """The recommender's totals, spread over [0, 1]. What the viewer has seen gains nothing."""
    totals = terms.personal[rows] + terms.audience[rows] + terms.recent[rows]
    # Totals that barely differ must not be stretched into strong opinions.
    taste = (totals - totals.min()) / max(np.ptp(totals), _LEAST_SPREAD)
    return np.where(np.isin(rows, profile.seen, kind="table"), 0.0, taste)


def new_since(profile: Profile | None, now: float) -> float:
    """The last week; or longer, for a viewer who has been away for longer."""
    visits = profile.history.seconds[-1:].tolist() if profile else []
    return float(min([now - NEW_DAYS * 86_400, *visits]))
