"""What a request can ask of a search, and of related content."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from linkedtv.recommend.options import Filters, InContext, Wording

Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]


class SearchOptions(InContext, Filters):
    q: Words = Field("", description="Plain words, with no syntax. Without any, everything is browsed")
    topic: list[Words] = Field([], max_length=10, description="Only items under each concept: IRI or label")
    new: bool = Field(
        False, description="Only unseen items of the last week, or since the viewer's last visit"
    )
    top: int = Field(10, ge=1, le=10_000)
    offset: int = Field(0, ge=0, le=10_000)
    personalization: float | None = Field(
        None, ge=0, le=1, description="How much the viewer's taste counts; by default more for vague queries"
    )


class RelatedOptions(Wording, Filters):
    top: int = Field(10, ge=1, le=100)
    format: Literal["json", "xlime"] = Field("json", description="`xlime` is that project's result template")
