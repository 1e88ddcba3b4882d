"""An evaluation as one page that needs no other file."""

from base64 import b64encode
from importlib.resources import files
from io import BytesIO

from jinja2 import Template
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from linkedtv.evaluation.results import MEASURES, Evaluation

_ERRORS = ("mae", "windowed_mae", "mse", "rmse")
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#999999", "#cc79a7")


def report_page(evaluation: Evaluation) -> str:
    measured = [name for name in MEASURES if name in evaluation.strategies[0].measures]
    plots = {
        "Errors of the scores; lower is better": _bars(evaluation, list(_ERRORS)),
        "How the error is spread over viewers": _spread(evaluation),
    }
    if of_lists := [name for name in measured if name not in _ERRORS]:
        plots[f"Lists of {evaluation.top}; higher is better"] = _bars(evaluation, of_lists)
    template = Template(
        files("linkedtv.evaluation").joinpath("report.html").read_text("utf-8"), autoescape=True
    )
    headers, rows = evaluation.table()
    return str(template.render(evaluation=evaluation, headers=headers, rows=rows, plots=plots))


def _bars(evaluation: Evaluation, names: list[str]) -> str:
    figure = Figure(figsize=(10, 2.4), layout="constrained")
    for axes, name in zip(figure.subplots(1, len(names), sharey=True, squeeze=False)[0], names, strict=True):
        _draw_measure(axes, evaluation, name)
    figure.axes[0].invert_yaxis()
    return _data_address(figure)


def _draw_measure(axes: Axes, evaluation: Evaluation, name: str) -> None:
    for result, colour in zip(evaluation.strategies, _COLOURS, strict=True):
        if name in result.measures:
            axes.barh(result.strategy, result.measures[name], xerr=result.margins.get(name), color=colour)
    axes.set(title=MEASURES[name], xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)


def _spread(evaluation: Evaluation) -> str:
    figure = Figure(figsize=(10, 3), layout="constrained")
    axes = figure.subplots()
    for result, colour in zip(evaluation.strategies, _COLOURS, strict=True):
        axes.plot(range(0, 101, 10), result.mae_deciles, marker="o", color=colour, label=result.strategy)
    axes.set(xlabel="% of viewers with at most this error", ylabel="MAE", ylim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    return _data_address(figure)


def _data_address(figure: Figure) -> str:
    picture = BytesIO()
    figure.savefig(picture, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + b64encode(picture.getvalue()).decode()
