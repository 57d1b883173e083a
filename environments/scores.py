"""How one game scored, and how games add up to a task's metrics."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Measure = bool | int | float | tuple[float, ...] | None
"""A game's figure: one number, one for each seat, or None where it does not apply."""
RESERVED = frozenset({"games", "errors", "reasons", "baselines", "run", "spent", "error"})
"""Results have these beside the metrics, so no measure may be called so."""


@dataclass(frozen=True, slots=True)
class Score:
    """The result of one game."""

    success: bool
    """A win, or a deal."""
    summary: str = ""
    """What happened, in a sentence."""
    best: str = ""
    """The best possible outcome, in a sentence."""
    measures: Mapping[str, Measure] = field(default_factory=dict)
    """The figures that the task's metrics add up. `success` and `turns` are there already."""
    points: tuple[float, ...] = ()
    """Each seat's own payoff, where seats score apart."""
    frontier: tuple[tuple[float, ...], ...] = ()
    """The Pareto-optimal `points` of the scenario, where seats score apart."""
    baselines: Mapping[str, Mapping[str, Measure]] = field(default_factory=dict)
    """The measures that play without talk would get on this scenario, to show beside results."""

    def __post_init__(self) -> None:
        # Text, a share or a list of verdicts is true to Python, and would count as a win.
        if self.success and self.success != 1:
            raise TypeError(
                f"A Score's success is True or False, not {self.success!r:.60}. "
                "Put other figures in its measures."
            )
        object.__setattr__(self, "success", bool(self.success))
        object.__setattr__(self, "measures", {n: _plain(v) for n, v in self.measures.items()})
        object.__setattr__(self, "points", _plain(tuple(self.points)))
        object.__setattr__(self, "frontier", _plain(tuple(self.frontier)))


def _plain(value: object) -> object:
    """Lists as tuples and NumPy's numbers as Python's, which is how a record holds them."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return tuple(map(_plain, value)) if isinstance(value, list | tuple) else value


@dataclass(frozen=True, slots=True)
class Metric:
    """How the measure called `name` adds up over games. Games where it is None are left out.

    `percent` is a mean times 100. A `ratio` divides the two metrics that `of` names.
    """

    name: str
    label: str
    kind: Literal["mean", "percent", "max", "ratio"] = "mean"
    of: tuple[str, ...] = ()
    on_failure: float | None = None
    """What a forfeited game scores, for intervals. A run fills it in from `Task.failure`."""


@dataclass(frozen=True, slots=True)
class Published:
    """A result from the literature, by metric name, to show beside ours."""

    label: str
    source: str
    figures: Mapping[str, float]
    level: str | None = None
