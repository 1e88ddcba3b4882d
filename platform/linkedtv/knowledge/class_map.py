"""The ontology and its mappings, laid out for browsing."""

from collections import defaultdict
from dataclasses import dataclass, field

from linkedtv.engine import Engine
from linkedtv.graph.queries import query
from linkedtv.graph.store import Row


@dataclass
class Links:
    """By the local name of the link (subClassOf, hasTopic, hasSubTopic, mapsTo), in both directions."""

    outward: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    inward: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class ClassMap:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._links: tuple[int, dict[str, Links]] = (-1, {})
        self._unmapped: tuple[int, list[Row]] = (-1, [])

    def links(self) -> dict[str, Links]:
        if (generation := self._engine.inference.generation) != self._links[0]:
            links: defaultdict[str, Links] = defaultdict(Links)
            for subject, link, target in self._engine.store.select(query("knowledge/class-links.rq")):
                name = link.replace("#", "/").rpartition("/")[2]
                links[target].inward[name].append(subject)
                if name != "mapsTo":
                    links[subject].outward[name].append(target)
            self._links = (generation, dict(links))
        return self._links[1]

    def roots(self) -> list[str]:
        return [
            name
            for name, links in self.links().items()
            if links.inward["subClassOf"] and not links.outward["subClassOf"]
        ]

    def unmapped_types(self) -> list[Row]:
        """Each type in use that has no mapping of its own, with its number of entities and one of them."""
        if (change := self._engine.changes.last) != self._unmapped[0]:
            self._unmapped = (change, self._engine.store.select(query("knowledge/unmapped-types.rq")))
        return self._unmapped[1]
