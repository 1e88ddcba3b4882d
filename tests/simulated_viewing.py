"""Simulated viewers whose clues follow their interest, noisily and sometimes a pseudo-shot late."""

import numpy as np

from linkedtv.events.classifier import PseudoShot, Viewing

# The chance of each clue at an interest of -1, 0 and 1, and how many pseudo-shots later it shows.
HABITS = {
    ("viewer_looking", 1): ((0.25, 0.5, 0.85), 0),
    ("viewer_looking", 0): ((0.6, 0.25, 0.08), 0),
    ("viewer_looking", 2): ((0.3, 0.15, 0.1), 0),
    ("interest_changed", 3): ((0.02, 0.08, 0.5), 1),
    ("seek+", None): ((0.35, 0.03, 0.01), 0),
    ("seek-", None): ((0.01, 0.02, 0.2), 1),
    ("bookmark", None): ((0.0, 0.01, 0.15), 0),
    ("volume+", None): ((0.04, 0.04, 0.08), 0),
    ("pause", None): ((0.05, 0.05, 0.05), 0),
}


def simulated_viewing(seed, length=173):
    random = np.random.default_rng(seed)
    leaning = random.dirichlet([4, 8, 5])
    moods = random.choice(3, length, p=leaning).repeat(random.integers(1, 5, length))[:length]
    clues = [set() for _ in range(length + 1)]
    for clue, (chances, delay) in HABITS.items():
        shown = random.random(length) < np.array(chances)[moods] * random.uniform(0.6, 1.15)
        for position in np.flatnonzero(shown):
            clues[position + delay].add(clue)
    shots = [PseudoShot(frozenset(own), int(mood) - 1) for own, mood in zip(clues, moods, strict=False)]
    return Viewing(f"viewer{seed}", shots)
