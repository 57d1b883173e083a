"""Adding up many outcomes into a task's metrics."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from minddial.environments import Metric
from minddial.environments.scores import Measure

from .events import Outcome

Figure = float | list[float] | None
TURNS = Metric("turns", "Turns")
_MANY_FORFEITS = 0.1


def by_player(measures: Mapping[str, Measure], rotation: int) -> dict[str, Measure]:
    """Measures by seat, put in the order in which the cell lists its players."""
    return {
        name: (*value[rotation:], *value[:rotation]) if isinstance(value, tuple | list) else value
        for name, value in measures.items()
    }


class Totals:
    """Adds up measures in constant memory, and exactly, so that their order cannot matter."""

    def __init__(self, declared: Sequence[Metric] = ()) -> None:
        self._declared = tuple(declared)
        self._inferred: dict[str, Metric] = {"success": Metric("success", "Success", "percent")}
        self._counts: Counter[str] = Counter()
        self._sums: dict[str, list[Fraction]] = {}
        self._highest: dict[str, list[float]] = {}
        self._by_seat: set[str] = set()

    @property
    def metrics(self) -> tuple[Metric, ...]:
        """The task's own, or else one for each measure. `turns` is always among them."""
        metrics = self._declared or tuple(self._inferred.values())
        return metrics if any(m.name == "turns" for m in metrics) else (*metrics, TURNS)

    def add(self, measures: Mapping[str, Measure]) -> None:
        for name, value in measures.items():
            # A record holds what is by seat as numbers, so only a lone yes or no is a percentage.
            known = self._inferred.get(name) if name in self._counts else None
            is_number = not isinstance(value, bool | None)
            if known is None or (is_number and known.kind == "percent"):
                label = name.replace("_", " ").capitalize()
                kind: Any = "percent" if isinstance(value, bool) else "mean"
                self._inferred[name] = Metric(name, label, kind)
            if value is None:
                continue
            if isinstance(value, tuple | list):
                self._by_seat.add(name)
            parts = list(value) if isinstance(value, tuple | list) else [value]
            sums = self._sums.get(name, [Fraction()] * len(parts))
            self._sums[name] = [total + Fraction(p) for total, p in zip(sums, parts, strict=True)]
            self._highest[name] = list(map(max, self._highest.get(name, parts), parts))
            self._counts[name] += 1

    def figures(self) -> dict[str, Figure]:
        """Each metric's value. One that no game counts towards is None."""
        metrics = {metric.name: metric for metric in self.metrics}
        return {name: self._figure(metric, metrics) for name, metric in metrics.items()}

    def _figure(self, metric: Metric, metrics: Mapping[str, Metric]) -> Figure:
        if metric.kind == "ratio":
            above, below = (self._values(metrics.get(n, Metric(n, n))) for n in metric.of)
            if not above or not below or not all(below):
                return None
            seats = range(max(len(above), len(below)))
            ratios = [float(above[n % len(above)] / below[n % len(below)]) for n in seats]
            return ratios if self._by_seat.intersection(metric.of) else ratios[0]
        values = self._values(metric)
        numbers = [value if isinstance(value, int) else float(value) for value in values]
        return (numbers if metric.name in self._by_seat else numbers[0]) if numbers else None

    def _values(self, metric: Metric) -> Sequence[Fraction | float]:
        if metric.name not in self._counts:
            return []
        if metric.kind == "max":
            return self._highest[metric.name]
        scale = 100 if metric.kind == "percent" else 1
        return [scale * total / self._counts[metric.name] for total in self._sums[metric.name]]


@dataclass
class Summary:
    """A set-up's results so far."""

    totals: Totals
    games: int = 0
    """Those that were scored."""
    errors: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    baselines: dict[str, Totals] = field(default_factory=dict)
    forfeits: dict[int, Counter[str]] = field(default_factory=dict)
    """For each player, the reasons for the games that it lost by making no legal move."""

    @classmethod
    def of(cls, metrics: Sequence[Metric], outcomes: Iterable[Outcome] = ()) -> "Summary":
        summary = cls(Totals(metrics))
        for outcome in outcomes:
            summary.add(outcome)
        return summary

    def add(self, outcome: Outcome, rotation: int = 0) -> None:
        if outcome.score is None:
            self.errors += outcome.status == "error"
            return
        self.games += 1
        self.reasons[outcome.reason] += 1
        if outcome.seat is not None:
            player = (outcome.seat - rotation) % max(len(outcome.solution), outcome.seat + 1)
            self.forfeits.setdefault(player, Counter())[outcome.reason] += 1
        self.totals.add(by_player(outcome.score.measures, rotation))
        for label, measures in outcome.score.baselines.items():
            if label not in self.baselines:
                self.baselines[label] = Totals(self.totals.metrics)
            self.baselines[label].add(by_player(measures, rotation))

    def forfeit_warnings(self, seats: Sequence[str]) -> list[str]:
        """A sentence for each player who forfeited, if a tenth of the games or more ended so."""
        if sum(map(Counter.total, self.forfeits.values())) < _MANY_FORFEITS * self.games:
            return []
        return [
            f"Player {player + 1} ({seats[player]}) forfeited {reasons.total()} of {self.games} "
            f"games, most often by {max(sorted(reasons), key=reasons.__getitem__)}. "
            "A forfeit is scored as a failure."
            for player, reasons in sorted(self.forfeits.items())
        ]

    def as_json(self) -> dict[str, Any]:
        """The object that `eval` and `score` print."""
        result = {"games": self.games, "errors": self.errors, **self.totals.figures()}
        baselines = {
            label: {name: value for name, value in totals.figures().items() if value is not None}
            for label, totals in self.baselines.items()
        }
        extra = {"reasons": dict(sorted(self.reasons.items())), "baselines": baselines}
        return result | {name: part for name, part in extra.items() if part}
