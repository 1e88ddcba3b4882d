"""What an evaluation finds. It names no viewer."""

from dataclasses import dataclass

MEASURES = {
    "mae": "MAE",
    "windowed_mae": "windowed MAE",
    "mse": "MSE",
    "rmse": "RMSE",
    "ndcg": "nDCG",
    "recall": "recall",
    "coverage": "coverage",
    "diversity": "diversity",
    "serendipity": "serendipity",
}


@dataclass(frozen=True)
class StrategyResult:
    strategy: str
    measures: dict[str, float]
    """Means over viewers. Those of lists are absent where there was no list to judge."""
    margins: dict[str, float]
    """Half the width of the 95% confidence interval of each mean that has one."""
    mae_deciles: list[float]
    """From the best served viewer to the worst."""


@dataclass(frozen=True)
class Evaluation:
    split: str
    top: int
    viewers: int
    """Those tested: they have both an earlier and a later part."""
    viewers_with_lists: int
    """Those of them who liked something later that could have been listed."""
    earlier_interests: int
    later_interests: int
    strategies: list[StrategyResult]

    @property
    def summary(self) -> str:
        return (
            f"Learned from {self.earlier_interests:,} earlier interests, and predicted {self.later_interests:,} "
            f"later ones. Viewers tested: {self.viewers:,}; with a list of {self.top} to judge: "
            f"{self.viewers_with_lists:,}."
        )

    def table(self) -> tuple[list[str], list[list[str]]]:
        """The headers, and a row for each measure."""
        rows = [
            [
                label,
                *(f"{each.measures[name]:.3f}" if name in each.measures else "-" for each in self.strategies),
            ]
            for name, label in MEASURES.items()
        ]
        return ["measure", *(each.strategy for each in self.strategies)], rows
