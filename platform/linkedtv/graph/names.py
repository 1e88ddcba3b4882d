"""Mint the IRIs of an installation's own resources."""

from dataclasses import dataclass
from hashlib import blake2b
from urllib.parse import quote

from linkedtv.graph.terms import Term, iri


def digest(*parts: str) -> str:
    return blake2b("\x00".join(parts).encode(), digest_size=10).hexdigest()


@dataclass(frozen=True)
class Names:
    base: str

    def item(self, item_id: str) -> str:
        # Dots alone would be read as a step along the path.
        name = quote(item_id, safe="") if item_id.strip(".") else item_id.replace(".", "%2E")
        return f"{self.base}item/{name}"

    def viewer(self, key: str) -> str:
        return f"{self.base}viewer/{key}"


@dataclass(frozen=True)
class ViewerGraphs:
    """Everything that the store holds about one viewer. The first two are sources, the others derived."""

    observations: Term
    stated: Term
    interests: Term
    profile: Term

    @classmethod
    def of(cls, viewer: str) -> ViewerGraphs:
        return cls(*(iri(f"{viewer}/{name}") for name in ("observations", "stated", "interests", "profile")))

    @property
    def all(self) -> tuple[Term, ...]:
        return (self.observations, self.stated, self.interests, self.profile)
