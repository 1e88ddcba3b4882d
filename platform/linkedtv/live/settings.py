"""Which outside services are used. None is, unless its address is set."""

from typing import Annotated

from pydantic import Field, StringConstraints

from linkedtv.settings import Section

Url = Annotated[str, StringConstraints(pattern=r"^https?://\S+$")]


class LiveSettings(Section):
    spotlight_url: Url | None = Field(
        None, description="Link with DBpedia Spotlight at this address; `{lang}` is filled in"
    )
    spotlight_confidence: float = Field(0.5, ge=0, le=1, description="Spotlight's threshold")
    dbpedia_endpoint: Url | None = Field(
        None, description="Ask this SPARQL endpoint about entities that the index lacks"
    )
    dbpedia_lookup_url: Url | None = Field(
        None, description="Offer editors the matches of DBpedia Lookup at this address"
    )
    live_timeout_seconds: int = Field(20, ge=1, description="How long to wait for an outside service")
    live_cache_days: float = Field(30, ge=0, description="How long an outside service's answer is used again")
