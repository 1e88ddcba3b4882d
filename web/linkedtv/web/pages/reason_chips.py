"""Choose the reasons that a list shows as chips, so that no idea stands there twice."""

from collections.abc import Iterable, Mapping

from flask import Blueprint

from linkedtv.knowledge.class_map import ClassMap, Links
from linkedtv.recommend.reasons import Reason
from linkedtv.web.callers import current_engine

blueprint = Blueprint("reason_chips", __name__)


@blueprint.app_template_global()
def distinct_reasons(reasons: Iterable[Reason]) -> list[Reason]:
    return most_specific(reasons, current_engine().feature(ClassMap).links())


def most_specific(reasons: Iterable[Reason], links: Mapping[str, Links]) -> list[Reason]:
    """A class gives its place to a subclass that counts in the same direction."""
    named = [reason for reason in reasons if reason.kind != "other"]
    above = {reason: _ancestors(reason.concept, links) for reason in named}

    def narrowest(reason: Reason) -> Reason:
        for other in named:
            same_way = (other.contribution < 0) == (reason.contribution < 0)
            if same_way and reason.concept in above[other] and other.concept not in above[reason]:
                return narrowest(other)
        return reason

    return list(dict.fromkeys(map(narrowest, named)))


def _ancestors(concept: str | None, links: Mapping[str, Links]) -> set[str]:
    found: set[str] = set()
    level = {concept} if concept else set()
    while level:
        parents = (links[name].outward.get("subClassOf", ()) for name in level if name in links)
        level = set().union(*parents) - found
        found |= level
    return found
