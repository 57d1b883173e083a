"""The score and the metrics of a negotiation."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from statistics import fmean

from ... import Measure, Metric, Score
from .splits import Bargain, Counts, Split, Stock, frontier, nash_split

METRICS = (
    Metric("agreed", "Agreed", "percent"),
    Metric("pareto", "Pareto-optimal", "percent"),
    Metric("score_all", "Score, all games"),
    Metric("score_agreed", "Score, agreed games"),
    Metric("sum_all", "Sum, all games"),
    Metric("sum_agreed", "Sum, agreed games"),
    Metric("nash_share", "Nash share", "percent"),
    Metric("turns", "Turns"),
)
QUESTIONS = {
    "skilful": "How skilful a negotiator was your partner?",
    "satisfied": "How satisfied are you with the outcome?",
    "enjoyment": "How much did you enjoy the game?",
}
RANDOM_SPLIT = "A random complete split, accepted"


def score_deal(
    bargain: Bargain,
    deal: Split | None,
    names: Sequence[str],
    no_deal: str,
    baselines: Mapping[str, Mapping[str, Measure]],
) -> Score:
    """The score of `deal`, the first seat's share first. `no_deal` says why there is none."""
    fair = nash_split(bargain)
    points = bargain.points(deal) if deal else (bargain.fallback, bargain.fallback)
    return Score(
        success=deal is not None,
        summary=(
            f"Deal: {_describe(bargain, deal, names)}."
            if deal
            else f"No deal: {no_deal}. Each gets {bargain.fallback} points."
        ),
        best=f"Nash bargaining solution: {_describe(bargain, fair, names)}.",
        measures=measures(bargain, deal),
        points=points,
        frontier=frontier(bargain),
        baselines=baselines,
    )


def measures(bargain: Bargain, deal: Split | None) -> dict[str, Measure]:
    """The figures of one game. Rates are fractions here, and percentages once added up."""
    points = bargain.points(deal) if deal else (bargain.fallback, bargain.fallback)
    return {
        "agreed": deal is not None,
        "pareto": deal is not None and points in frontier(bargain),
        "score_all": points,
        "score_agreed": points if deal else None,
        "sum_all": sum(points),
        "sum_agreed": sum(points) if deal else None,
        "nash_share": _nash_share(bargain, [points]),
    }


@lru_cache(maxsize=1024)
def expected(bargain: Bargain, deals: tuple[Split, ...]) -> Mapping[str, Measure]:
    """The mean figures if one of `deals`, all equally likely, is accepted."""
    outcomes = [bargain.points(deal) for deal in deals]
    points = tuple(fmean(column) for column in zip(*outcomes, strict=True))
    best = frontier(bargain)
    return {
        "agreed": 1.0,
        "pareto": fmean(outcome in best for outcome in outcomes),
        "score_all": points,
        "score_agreed": points,
        "sum_all": sum(points),
        "sum_agreed": sum(points),
        "nash_share": _nash_share(bargain, outcomes),
    }


def _nash_share(bargain: Bargain, outcomes: Sequence[tuple[int, int]]) -> float | None:
    largest = bargain.nash_product(bargain.points(nash_split(bargain)))
    # Where no split leaves both seats better off, there is nothing to take a share of.
    return fmean(map(bargain.nash_product, outcomes)) / largest if largest else None


def _describe(bargain: Bargain, split: Split, names: Sequence[str]) -> str:
    return "; ".join(
        f"{name} gets {_list(bargain.stock, share)} ({points} points)"
        for name, share, points in zip(names, split, bargain.points(split), strict=True)
    )


def _list(stock: Stock, share: Counts) -> str:
    parts = [
        f"{n} {item.removesuffix('s') if n == 1 else item}"
        for item, n in zip(stock.items, share, strict=True)
        if n
    ]
    return ", ".join(parts) or "nothing"
