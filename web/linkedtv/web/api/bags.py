"""What the on-device mode needs from the server."""

from pydantic import Field

from linkedtv.engine import Engine
from linkedtv.recommend.bags import Bags, bags_for
from linkedtv.recommend.options import Wording
from linkedtv.records import Id
from linkedtv.web.callers import ANYONE
from linkedtv.web.routes import route


class BagOptions(Wording):
    programme: Id | None = Field(None, description="Also give the bags of this item's chapters")
    recent: int = Field(100, ge=1, le=500, description="How many of the newest items and chapters to give")


@route("GET", "/bags", ANYONE)
def get_bags(engine: Engine, params: BagOptions) -> Bags:
    """Bags of concepts for ranking on the viewer's device. The answer is the same for every caller."""
    return bags_for(engine, params.programme, params.recent, params.lang[:2])
