"""The SPARQL console. It is a client of /sparql, so it sees what its user may."""

from functools import cache
from importlib.resources import files

from flask import Blueprint, render_template

from linkedtv.graph.vocabulary import PREFIXES

blueprint = Blueprint("console", __name__)


@cache
def _examples() -> list[tuple[str, str]]:
    """The question and the text of each example query. The shortest, and so simplest, come first."""
    paths = files("linkedtv.sparql").joinpath("examples").iterdir()
    texts = [path.read_text(encoding="utf-8") for path in paths if path.name.endswith(".rq")]
    return [(text.partition("\n")[0].removeprefix("# "), text) for text in sorted(sorted(texts), key=len)]


@blueprint.get("/console")
def page() -> str:
    return render_template("staff/console.html", examples=_examples(), prefixes=PREFIXES)
