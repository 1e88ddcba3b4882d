"""Which graphs each role may read."""

from linkedtv.accounts.tokens import Caller
from linkedtv.engine import Engine
from linkedtv.graph.terms import address_of
from linkedtv.graph.vocabulary import EDITORIAL_GRAPHS, PUBLIC_GRAPHS


def visible_graphs(engine: Engine, caller: Caller) -> tuple[str, ...] | None:
    """None stands for all graphs. A viewer's own are brought up to date first."""
    if caller.role in ("analyst", "admin"):
        return None
    graphs = [*PUBLIC_GRAPHS]
    if caller.role == "editor":
        graphs += EDITORIAL_GRAPHS
    elif caller.role == "viewer" and (viewer := engine.viewers.find(caller.viewer_id or "")):
        # Reading it notices when new content has changed how rare its concepts are.
        engine.profiles.get(viewer)
        engine.profiles.settle_one(viewer.iri)
        graphs += viewer.graphs.all
    return tuple(map(address_of, graphs))
