"""Spell events as SOSA observations."""

from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from linkedtv.events.model import Action, Event
from linkedtv.graph.terms import Triple, describe, iri, moment, number
from linkedtv.graph.vocabulary import LTV, PROV, RDF, SOSA

_SPELT_OUT = {"seek+": "seek_forward", "seek-": "seek_back", "volume+": "volume_up", "volume-": "volume_down"}
ACTION_TERMS = {action: LTV[_SPELT_OUT.get(action, action)] for action in get_args(Action)}


@dataclass(slots=True)
class Observation:
    iri: str
    event: Event
    viewer: str
    item: str
    time: datetime
    received: datetime
    situation: str | None = None

    def triples(self) -> list[Triple]:
        event = self.event
        return describe(
            iri(self.iri),
            (RDF.type, SOSA.Observation),
            (LTV.viewer, iri(self.viewer)),
            (SOSA.hasFeatureOfInterest, iri(self.item)),
            (SOSA.observedProperty, ACTION_TERMS[event.action]),
            (SOSA.hasSimpleResult, None if event.value is None else number(event.value)),
            (SOSA.resultTime, moment(self.time)),
            (PROV.generatedAtTime, moment(self.received)),
            (LTV.position, None if event.position is None else number(event.position)),
            (LTV.context, iri(self.situation) if self.situation else None),
        )
