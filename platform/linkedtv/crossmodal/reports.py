"""What a fit and a search in the joint space answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Quality:
    """Mean average precision by class, on a fifth of the pairs that a trial fit did not see."""

    image_to_text: float
    text_to_image: float
    chance: float


@dataclass(frozen=True)
class FitReport:
    method: str
    time: float
    """Seconds since 1970."""
    pairs: int
    classes: int
    images: int
    texts: int
    unread: int
    """Images for which the time ran out. The next fit goes on with them."""
    failed: int
    faults: list[str]
    """Why the first few failed."""
    quality: Quality | None


@dataclass(frozen=True)
class Match:
    id: str
    title: str | None
    image: str | None
    score: float
    topic: str | None
    """The label of the likeliest topic of image and text, if they have the same."""


@dataclass(frozen=True)
class Matches:
    items: list[Match]
