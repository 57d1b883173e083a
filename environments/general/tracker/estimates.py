"""From weighted solutions to a belief."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ...beliefs import Belief, Estimate
from ...slots import Slot

Weighted = Iterable[tuple[Mapping[str, str | None], float]]
_HELD = 0.55
"""A value is believed above this chance, which leaves room for the noise of sampling."""


def marginals(solutions: Weighted) -> dict[str, dict[str, float]]:
    """By slot, each value's share of the weight. Weight on None is left over, as "unknown"."""
    sums: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    total = 0.0
    for solution, weight in solutions:
        total += weight
        for slot, value in solution.items():
            if value is not None:
                sums[slot][value] += weight
    return {
        slot: {v: w / total for v, w in by_value.items()}
        for slot, by_value in sums.items()
        if total
    }


def held(solutions: Weighted) -> dict[str, str]:
    """The values that somebody with these weights holds: those that are likelier than not."""
    return {
        slot: value
        for slot, chances in marginals(solutions).items()
        for value, chance in chances.items()
        if chance > _HELD
    }


def belief_from(slots: Sequence[Slot], solutions: Weighted, trust: float = 1.0) -> Belief:
    """A `trust` below 1 keeps some doubt, where the solutions are only a sample."""
    chances, estimates = marginals(solutions), {}
    for slot in slots:
        ranked = sorted(chances.get(slot.name, {}).items(), key=lambda pair: (-pair[1], pair[0]))
        rounded = {value: round(p * trust, 4) for value, p in ranked if p * trust >= 5e-5}
        value = next((value for value, p in rounded.items() if p > _HELD), None)
        estimates[slot.name] = Estimate(value, rounded)
    return Belief(estimates)
