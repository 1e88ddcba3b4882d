"""Lists for several viewers who watch together. They give an order, and nothing that quotes a profile."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np
from pydantic import Field

from linkedtv.accounts.memberships import Memberships
from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.errors import InputError
from linkedtv.events.interest import Interest
from linkedtv.profiles.editing import statement
from linkedtv.profiles.learning import learn
from linkedtv.profiles.profile import Profile
from linkedtv.profiles.stated import Stated, Statement
from linkedtv.recommend.facets import matching_rows
from linkedtv.recommend.options import Filters
from linkedtv.recommend.ranking import offered_rows
from linkedtv.recommend.scoring import best_rows, score_of, terms_of
from linkedtv.records import Id
from linkedtv.snapshots.cards import ListedItem, listed_fields
from linkedtv.snapshots.model import Floats

GroupStrategy = Literal["average", "least_misery", "merged"]


class GroupOptions(Filters):
    top: int = Field(10, ge=1, le=50)
    strategy: GroupStrategy = "average"
    watching: list[Id] = Field(
        [], max_length=50, description="Only these members, with the one who asks; may be repeated"
    )


@dataclass(frozen=True)
class Member:
    profile: Profile
    interests: Mapping[str, Interest]
    sensitive: bool


def recommend_to_group(
    engine: Engine, viewer: Viewer, group_id: str, options: GroupOptions
) -> list[ListedItem]:
    """What none of those watching has seen or blocked, best first.

    Whoever asks always counts as watching, or they could fetch another member's own list.
    """
    member_ids = Memberships(engine.database).get(viewer, group_id).members
    if strangers := [watcher for watcher in options.watching if watcher not in member_ids]:
        raise InputError(f"watching: {strangers[0]!r} is not a member of this group")
    watching = {viewer.id, *(options.watching or member_ids)}
    members = _members(engine, [engine.viewers.get(name) for name in member_ids if name in watching])
    index, now = members[0].profile.snapshot.index, time.time()
    offered = offered_rows(index, [member.profile for member in members], now, matching_rows(index, options))
    rows = best_rows(np.where(offered, group_scores(members, options.strategy, now), -np.inf), options.top)
    return [ListedItem(**listed_fields(index.card(row))) for row in rows]


def group_scores(members: Sequence[Member], strategy: GroupStrategy, now: float) -> Floats:
    """The members' profiles must share one snapshot."""
    if strategy == "merged":
        return score_of(terms_of(_merged(members), now).totals)
    scores = np.array([score_of(terms_of(member.profile, now).totals) for member in members])
    return np.asarray(scores.mean(axis=0) if strategy == "average" else scores.min(axis=0))


def _members(engine: Engine, viewers: list[Viewer]) -> list[Member]:
    members = [
        Member(
            engine.profiles.get(viewer), engine.profiles.sources(viewer).interests, viewer.consent.sensitive
        )
        for viewer in viewers
    ]
    # Content may have changed between the first member and the last.
    snapshot = members[-1].profile.snapshot
    return [
        member
        if member.profile.snapshot is snapshot
        else Member(
            learn(member.interests, member.profile.stated, snapshot, member.sensitive),
            member.interests,
            member.sensitive,
        )
        for member in members
    ]


def _merged(members: Sequence[Member]) -> Profile:
    """One profile, learned as if one viewer had done what all of them did."""
    reactions = defaultdict(list)
    for member in members:
        for item, interest in member.interests.items():
            reactions[item].append(interest)
    interests = {
        item: max(found, key=lambda interest: interest.time)._replace(
            value=fmean(interest.value for interest in found)
        )
        for item, found in reactions.items()
    }
    stated = _merged_statements([member.profile for member in members])
    return learn(interests, stated, members[0].profile.snapshot, all(member.sensitive for member in members))


def _merged_statements(profiles: Sequence[Profile]) -> Stated:
    """A weight that anyone states becomes the mean of all members' weights. Anyone's removal holds."""
    column_of = profiles[0].snapshot.index.column_of
    entries = [entry for profile in profiles for entry in profile.stated.statements.items()]
    merged: dict[str, Statement] = dict(sorted(entries, key=lambda entry: entry[1].time))
    for concept, stated in entries:
        if stated.weight is not None and concept in column_of:
            weight = fmean(profile.weights.get(column_of[concept], 0.0) for profile in profiles)
            merged[concept] = statement("stated", weight)
    return Stated(merged, frozenset().union(*(profile.stated.discarded_rules for profile in profiles)))
