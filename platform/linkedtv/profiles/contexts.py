"""Micro-profiles: the general profile, learned again with more say for what happened in one context."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from linkedtv.accounts.viewers import Viewer
from linkedtv.engine import Engine
from linkedtv.events.context import Contexts
from linkedtv.graph.queries import query
from linkedtv.graph.terms import iris
from linkedtv.profiles.emphasis import emphasis_on
from linkedtv.profiles.learning import learn
from linkedtv.profiles.profile import Profile
from linkedtv.profiles.scopes import SCOPE, read_scopes, stressed

_CACHED_CONTEXTS = 8


@dataclass(frozen=True)
class ContextCount:
    context: str
    """As a request names it: `name:value`."""
    name: str
    value: str
    items: int


class _MicroProfiles:
    """Kept by general profile, so whatever outdates or erases that one takes these with it."""

    def __init__(self, _: Engine) -> None:
        self.of: WeakKeyDictionary[Profile, dict[frozenset[str], Profile | None]] = WeakKeyDictionary()


def profile_in(engine: Engine, viewer: Viewer, context: Sequence[str]) -> Profile:
    """The profile for factors such as `company:alone`. With no evidence for them, it is the general one."""
    if not context:
        return engine.profiles.get(viewer)
    key = frozenset(context)
    pairs = [(name, value) for name, _, value in (factor.partition(":") for factor in key)]
    with engine.profiles.lock_of(viewer.iri):
        general = engine.profiles.get(viewer)
        cached = engine.feature(_MicroProfiles).of.setdefault(general, {})
        if key not in cached:
            if len(cached) >= _CACHED_CONTEXTS:
                del cached[next(iter(cached))]
            cached[key] = _learned_in(engine, viewer, general, pairs)
        profile = cached[key] or general
    if named := {value for name, value in pairs if name == SCOPE}:
        scopes = read_scopes(engine.database, viewer)
        return stressed(profile, {concept for name in named for concept in scopes.get(name, ())})
    return profile


def context_counts(engine: Engine, viewer: Viewer) -> list[ContextCount]:
    """The factors under which the viewer reacted to anything, and their scopes. The most items come first."""
    words = Contexts(engine.database).words(viewer)
    factors_of = _factors_by_situation(engine, viewer, words)
    counts = Counter({(SCOPE, name): 0 for name in read_scopes(engine.database, viewer)})
    for interest in engine.profiles.sources(viewer).interests.values():
        counts.update(
            {words[factor] for situation in interest.situations for factor in factors_of[situation]}
        )
    return [
        ContextCount(f"{name}:{value}", name, value, items)
        for (name, value), items in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
    ]


def _learned_in(
    engine: Engine, viewer: Viewer, general: Profile, pairs: list[tuple[str, str]]
) -> Profile | None:
    """A situation fits by the share of the names for which it has one of the values asked for."""
    contexts = Contexts(engine.database)
    name_of = {factor: name for name, value in pairs for factor in contexts.factors(viewer, {name: value})}
    fits = {
        situation: len({name_of[factor] for factor in factors}) / len(set(name_of.values()))
        for situation, factors in _factors_by_situation(engine, viewer, name_of).items()
    }
    interests = engine.profiles.sources(viewer).interests
    if (emphasis := emphasis_on(interests, general.snapshot.index, fits)) is None:
        return None
    sensitive = engine.viewers.get(viewer.id).consent.sensitive
    return learn(interests, general.stated, general.snapshot, sensitive, emphasis)


def _factors_by_situation(engine: Engine, viewer: Viewer, factors: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for factor, situation in engine.store.select(
        query("events/situations.rq", observations=viewer.graphs.observations, factor=iris(factors))
    ):
        found[situation].append(factor)
    return found
