"""How good the beliefs in a game were, from its record alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations, permutations

from minddial.environments import Belief

from ..records.current_beliefs import CurrentBeliefs, Key, same
from ..records.events import Believed, Moved
from ..records.game import Game


@dataclass
class Curve:
    """A mean by turn. A game that has ended keeps its last value, so no game ever drops out."""

    _steps: dict[int, float] = field(default_factory=dict)
    games: int = 0

    def add(self, values: Sequence[float]) -> None:
        self.games += bool(values)
        for turn, (before, value) in enumerate(zip([0.0, *values], values, strict=False)):
            self._steps[turn] = self._steps.get(turn, 0.0) + value - before

    def percentages(self) -> list[float]:
        """From turn 1 to the last turn of the longest game."""
        steps = (self._steps[turn] for turn in range(len(self._steps)))
        return [100 * total / self.games for total in accumulate(steps)]


@dataclass(frozen=True)
class Insight:
    accuracy: float | None
    """The share of slots, over all the beliefs held, that name the task's solution."""
    agreement: Sequence[float]
    """By turn: the share of slots for which two seats' first-order beliefs name one value."""
    reading: Sequence[float]
    """By turn: the same for a second-order belief and the belief that it is about."""


def insight(game: Game, seats: Collection[int]) -> Insight:
    """`seats` are those whose minds are under study."""
    current, everyone = CurrentBeliefs(game.views), range(len(game.views))
    firsts = [((one, one), (other, other)) for one, other in combinations(everyone, 2)]
    seconds = [((s, about), (about, about)) for s, about in permutations(everyone, 2) if s in seats]
    right: list[bool] = []
    agreement, reading = list[float](), list[float]()
    for event in game.events:
        if isinstance(event, Believed):
            first = {event.seat: event.beliefs.first} if event.beliefs.first else {}
            for about, belief in (first | dict(event.beliefs.second)).items():
                current.beliefs[event.seat, about] = belief
                right += _right(game, event.seat, belief) if event.seat in seats else ()
        elif isinstance(event, Moved) and event.turn:
            # A silent move belongs to the turn before it, and may bring the last change of mind.
            agreement[event.turn - 1 :] = [_agreement(current, firsts)]
            reading[event.turn - 1 :] = [_agreement(current, seconds)]

    def held(pairs: Sequence[tuple[Key, Key]]) -> bool:
        return any(one in current.beliefs and other in current.beliefs for one, other in pairs)

    accuracy = sum(right) / len(right) if right else None
    return Insight(accuracy, agreement if held(firsts) else (), reading if held(seconds) else ())


def _right(game: Game, seat: int, belief: Belief) -> list[bool]:
    solutions, values = game.outcome.solution, belief.values
    solution = solutions[seat] if solutions else None
    return [same(values.get(slot), truth) for slot, truth in (solution or {}).items()]


def _agreement(current: CurrentBeliefs, pairs: Sequence[tuple[Key, Key]]) -> float:
    """Two unknowns are no agreement: otherwise every game would open with it complete."""
    slots = sum(len(current.views[one[0]].slots) for one, _ in pairs)
    values = (both for pair in pairs for _, *both in current.paired(*pair))
    return sum(one is not None and same(one, other) for one, other in values) / (slots or 1)
