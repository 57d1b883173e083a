"""A negotiation as one seat knows it, and the splits that it could trade towards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ... import Posterior
from ..reader.words import Goods
from ..task.splits import Bargain, Counts, Values, frontier, shares, worth

Vector = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """Values that the partner might hold."""

    name: str
    values: Values
    prior: float


@dataclass(frozen=True, slots=True)
class SeatKnowledge:
    """All that a seat knows before the talk. A task makes it from the seat's own table."""

    goods: Goods
    values: Values
    fallback: int
    """The points for no deal."""
    hypotheses: tuple[Hypothesis, ...]
    posterior_name: str
    """The key of the partner's values in `Beliefs.posteriors`."""
    reasons: tuple[str, ...] = ()
    """For each item, why it matters as much as it does."""

    @property
    def prior(self) -> Posterior[Hypothesis]:
        return Posterior({hypothesis: hypothesis.prior for hypothesis in self.hypotheses})

    @property
    def ranking(self) -> tuple[int, ...]:
        """The items, dearest first."""
        return tuple(sorted(range(len(self.values)), key=lambda item: -self.values[item]))

    @property
    def total(self) -> int:
        """The points for getting everything."""
        return worth(self.goods.stock.counts, self.values)

    def worth(self, share: Counts) -> int:
        return worth(share, self.values)


def updated(
    posterior: Posterior[Hypothesis], evidence: Mapping[Values, float]
) -> Posterior[Hypothesis]:
    """The posterior after one utterance's log-likelihoods."""
    logs = {h: evidence.get(h.values, 0.0) for h in posterior.probabilities}
    peak = max(logs.values())
    # No utterance rules a hypothesis out for good: it may have been misread, or a lie.
    return posterior.update(lambda h: float(max(np.exp(logs[h] - peak), 1e-4)))


class ExpectedPayoffs:
    """What every complete split promises each side, given a posterior on the partner's values."""

    def __init__(self, knowledge: SeatKnowledge, posterior: Posterior[Hypothesis]) -> None:
        self.shares = shares(knowledge.goods.stock.counts)
        self.grid, self.own, other, nash, efficient = _tables(knowledge)
        weights = np.array([posterior.probabilities[h] for h in knowledge.hypotheses])
        self.other: Vector = weights @ other
        self.nash: Vector = weights @ nash
        """The expected Nash share."""
        self.efficient: Vector = weights @ efficient
        """The chance of being Pareto-optimal."""
        # Among equally fair splits the larger pie comes first, and then the larger slice.
        ties = (0.2 * (self.own + self.other) + 0.02 * self.own) / knowledge.total
        self.merit: Vector = self.nash + 0.15 * self.efficient + ties

    def index(self, share: Counts) -> int:
        return self.shares.index(share)

    def fitting(self, partial: Sequence[int | None]) -> NDArray[np.bool_]:
        """Which splits give this seat the shares that `partial` names."""
        named = [item for item, n in enumerate(partial) if n is not None]
        wanted = np.array([partial[item] for item in named])
        return np.asarray((self.grid[:, named] == wanted).all(axis=1))

    def best(
        self, allowed: NDArray[np.bool_] | None = None, merit: Vector | None = None
    ) -> Counts | None:
        """The allowed share of the highest merit, if any is allowed."""
        merit = self.merit if merit is None else merit
        if allowed is not None and not allowed.any():
            return None
        masked = merit if allowed is None else np.where(allowed, merit, -np.inf)
        # Rounding keeps a tie from being settled by the order of floating-point sums.
        return self.shares[int(masked.round(9).argmax())]

    @property
    def fair(self) -> Counts:
        """The share that comes closest to the Nash bargaining solution, in expectation."""
        return self.shares[int(self.merit.round(9).argmax())]


@lru_cache(maxsize=256)
def _tables(knowledge: SeatKnowledge) -> tuple[NDArray[np.int64], Vector, Vector, Vector, Vector]:
    stock, fallback = knowledge.goods.stock, knowledge.fallback
    grid = np.array(shares(stock.counts))
    own = grid @ np.array(knowledge.values, dtype=float)
    theirs = np.array([hypothesis.values for hypothesis in knowledge.hypotheses], dtype=float)
    other = theirs @ (np.array(stock.counts) - grid).T
    product = (own - fallback).clip(0) * (other - fallback).clip(0)
    nash = product / product.max(axis=1, keepdims=True).clip(1)
    efficient = []
    for hypothesis, points in zip(knowledge.hypotheses, other, strict=True):
        best = set(frontier(Bargain(stock, (knowledge.values, hypothesis.values), fallback)))
        efficient.append([pair in best for pair in zip(own, points, strict=True)])
    return grid, own, other, nash, np.array(efficient, dtype=float)
