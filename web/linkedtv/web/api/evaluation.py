"""Evaluate the recommendations on the stored history."""

from typing import Literal

from flask import Response

from linkedtv.engine import Engine
from linkedtv.evaluation.replay import Plan, evaluate
from linkedtv.evaluation.results import Evaluation
from linkedtv.web.routes import route


class EvaluationOptions(Plan):
    format: Literal["json", "html"] = "json"


@route("GET", "/evaluation", ("analyst",))
def get_evaluation(engine: Engine, params: EvaluationOptions) -> Evaluation | Response:
    """Replay the history by time, and measure the strategies beside baselines.

    The audience model is refitted on the earlier part alone, and nothing is stored. `html` is a page with plots.
    """
    evaluation = evaluate(engine, params)
    if params.format == "json":
        return evaluation
    from linkedtv.evaluation.report import report_page

    return Response(report_page(evaluation), mimetype="text/html")
