"""How far the seats' beliefs agreed, turn by turn, from a game's record alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations, permutations

from ..records.current_beliefs import CurrentBeliefs, Key, by_subject, same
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


def agreement_by_turn(game: Game, seats: Collection[int]) -> tuple[list[float], list[float]]:
    """For each turn, two shares of slots that name one value.

    The first is of two seats' first-order beliefs. The second is of a second-order belief of one
    of `seats`, and the latest belief that it is about.
    """
    current, everyone = CurrentBeliefs(game.views), range(len(game.views))
    firsts = [((one, one), (other, other)) for one, other in combinations(everyone, 2)]
    seconds = [((s, about), (about, about)) for s, about in permutations(everyone, 2) if s in seats]
    agreement, reading = list[float](), list[float]()
    for event in game.events:
        if isinstance(event, Believed):
            for about, belief in by_subject(event.seat, event.beliefs).items():
                current.beliefs[event.seat, about] = belief
        elif isinstance(event, Moved) and event.turn:
            # A silent move belongs to the turn before it, and may bring the last change of mind.
            agreement[event.turn - 1 :] = [_agreement(current, firsts)]
            reading[event.turn - 1 :] = [_agreement(current, seconds)]

    def held(pairs: Sequence[tuple[Key, Key]]) -> bool:
        return any(one in current.beliefs and other in current.beliefs for one, other in pairs)

    return agreement if held(firsts) else [], reading if held(seconds) else []


def _agreement(current: CurrentBeliefs, pairs: Sequence[tuple[Key, Key]]) -> float:
    """Two unknowns are no agreement: otherwise every game would open with it complete."""
    slots = sum(len(current.views[one[0]].slots) for one, _ in pairs)
    values = (both for pair in pairs for _, *both in current.paired(*pair))
    return sum(one is not None and same(one, other) for one, other in values) / (slots or 1)
