"""Fit one viewer's concept weights to their history."""

import numpy as np

from linkedtv.recommend.model import Audience, Catalogue, Fit, Floats, History


def focus_of(degrees: Floats) -> float:
    """Damp an item with many concepts, so that breadth alone wins no rank."""
    return float(min(1.0, np.sqrt(8 / max(degrees @ degrees, 1e-9))))


def fit_profile(history: History, catalogue: Catalogue, audience: Audience, barred: np.ndarray) -> Fit:
    """Learn the weights. `barred` holds the columns that must get none."""
    rows = catalogue.degrees[history.items]
    rarity = np.log((1 + catalogue.item_count) / (0.5 + catalogue.items_per_concept))
    weights = (history.interest * history.emphasis) @ rows * rarity
    weights[barred] = 0
    concepts = np.flatnonzero(weights)
    concepts = concepts[np.argsort(-np.abs(weights[concepts]), kind="stable")[:200]]
    scale = 0.5 / np.abs(weights).max(initial=1e-9)
    return Fit(concepts, weights[concepts] * scale, history.items, history.interest * 0.1, 0.1, 0.1)
