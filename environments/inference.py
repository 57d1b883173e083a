"""Exact Bayesian inference over a finite set of hypotheses."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

from .beliefs import Estimate, Quote

H = TypeVar("H", bound=Hashable)
K = TypeVar("K", bound=Hashable)


class Posterior(Generic[H]):
    """An immutable distribution over hypotheses, from their weights."""

    def __init__(self, weights: Mapping[H, float]) -> None:
        total = sum(weights.values())
        if not total > 0 or min(weights.values()) < 0:
            raise ValueError("Weights cannot be negative, and at least one must be positive.")
        self.probabilities: Mapping[H, float] = {h: w / total for h, w in weights.items()}

    @classmethod
    def uniform(cls, hypotheses: Iterable[H]) -> "Posterior[H]":
        return cls(dict.fromkeys(hypotheses, 1.0))

    def update(self, likelihood: Callable[[H], float]) -> "Posterior[H]":
        """Bayes' rule. Evidence that no hypothesis can explain was misread, and is ignored."""
        weights = {h: p * likelihood(h) for h, p in self.probabilities.items()}
        return Posterior(weights) if any(weights.values()) else self

    def marginal(self, feature: Callable[[H], K]) -> "Posterior[K]":
        """The distribution of one feature of the hypotheses."""
        weights: dict[K, float] = {}
        for hypothesis, probability in self.probabilities.items():
            key = feature(hypothesis)
            weights[key] = weights.get(key, 0.0) + probability
        return Posterior(weights)

    def expect(self, quantity: Callable[[H], float]) -> float:
        return sum(p * quantity(h) for h, p in self.probabilities.items())

    @property
    def best(self) -> H:
        """The likeliest hypothesis; among equals, the first."""
        return max(self.probabilities, key=self.probabilities.__getitem__)

    def estimate(self, sure: float = 0.5, because: Iterable[Quote] = ()) -> Estimate:
        """As a slot's estimate, which is unknown unless some value is likelier than `sure`."""
        value = str(self.best) if self.probabilities[self.best] > sure else None
        rounded = {str(h): round(p, 4) for h, p in self.probabilities.items() if p >= 5e-5}
        return Estimate(value, rounded, tuple(because))
