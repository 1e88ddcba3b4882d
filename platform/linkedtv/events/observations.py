"""Events as they are stored: without the viewer's id or any text of a client's, and spelt in SOSA."""

from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from linkedtv.events.model import Action
from linkedtv.graph.terms import Triple, describe, iri, moment, number
from linkedtv.graph.vocabulary import LTV, PROV, RDF, SOSA

_SPELT_OUT = {"seek+": "seek_forward", "seek-": "seek_back", "volume+": "volume_up", "volume-": "volume_down"}
ACTION_TERMS = {action: LTV[_SPELT_OUT.get(action, action)] for action in get_args(Action)}


@dataclass(slots=True)
class Observation:
    iri: str
    item: str
    action: Action
    value: float | None
    position: float | None
    time: datetime
    received: datetime
    dated: bool
    """Whether the event came with a time of its own."""
    factors: tuple[str, ...] = ()
    """The IRIs of what its context says."""

    @property
    def name(self) -> str:
        return self.iri.rpartition("/")[2]

    def triples(self, viewer: str, situation: str | None) -> list[Triple]:
        return describe(
            iri(self.iri),
            (RDF.type, SOSA.Observation),
            (LTV.viewer, iri(viewer)),
            (SOSA.hasFeatureOfInterest, iri(self.item)),
            (SOSA.observedProperty, ACTION_TERMS[self.action]),
            (SOSA.hasSimpleResult, None if self.value is None else number(self.value)),
            (SOSA.resultTime, moment(self.time)),
            (PROV.generatedAtTime, moment(self.received)),
            (LTV.position, None if self.position is None else number(self.position)),
            (LTV.context, iri(situation) if situation else None),
        )
