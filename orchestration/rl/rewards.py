"""What a learner earns for a move, and for the outcome of a game."""

from dataclasses import dataclass, replace
from math import isfinite
from numbers import Real
from statistics import fmean
from typing import Any

from minddial.environments import (
    Belief,
    Estimate,
    InputError,
    Level,
    Played,
    Score,
    State,
    Task,
    View,
)
from minddial.environments.contract import brief
from minddial.environments.errors import unknown_name
from minddial.environments.general.defaults import mind_advice, tracker_of

from ..game.outcome import truth_of
from ..game.statements import last_claims
from ..records.current_beliefs import same
from ..records.events import Moved


@dataclass(frozen=True)
class Rewards:
    """The fields are the arguments of `aec_env` with the same names."""

    measure: str | None = None
    truthfulness: float = 0.0
    belief_change: float = 0.0

    def __post_init__(self) -> None:
        for name in ("truthfulness", "belief_change"):
            weight = getattr(self, name)
            if not (isinstance(weight, Real) and isfinite(weight)):
                raise InputError(f"{name} must be a number, such as 0.5, not {brief(weight)}.")
        if not isinstance(self.measure, str | None):
            raise InputError(f"measure must be the name of a measure, not {brief(self.measure)}.")

    def check(self, task: Task[Any], opening: State[Any]) -> None:
        """Raises `InputError` for a reward that this task cannot give."""
        greeting = replace(task.view(opening, 0), history=(Played(0, "Hello."),))
        if self.truthfulness and last_claims(task, greeting) is None:
            raise InputError(
                f"Nothing reads statements in '{task.name}', so truthfulness cannot be rewarded. "
                "Give the task's reader a `claims` method."
            )
        if self.belief_change and tracker_of(task) is None:
            raise InputError(f"belief_change needs a bayes mind. {mind_advice(task)}")
        if self.belief_change and not any(truth_of(task, opening)):
            raise InputError(f"belief_change needs the truth. Give '{task.name}' a `solution`.")

    def for_move(
        self, task: Task[Any], before: State[Any], after: State[Any], moved: Moved
    ) -> float:
        """The reward of the seat that made a move."""
        verdicts = [claim.true for claim in moved.claims or () if claim.true is not None]
        reward = -self.truthfulness * verdicts.count(False) / len(verdicts) if verdicts else 0.0
        if self.belief_change:
            others = before.openings[moved.played.seat].others
            reward += self.belief_change * fmean(_gain(task, before, after, s) for s in others)
        return float(reward)

    def for_outcome(self, score: Score, view: View) -> float:
        """The reward of the seat that holds `view`. A measure that does not apply gives 0."""
        seat = view.seat
        if self.measure == "-turns" and view.max_turns and not score.success:
            return -1.0 - view.max_turns  # Or the best move would be to forfeit at once.
        if self.measure is None:
            return float(score.points[seat] if score.points else score.success)
        name = self.measure.removeprefix("-")
        if name not in score.measures:
            raise unknown_name("measure", name, score.measures)
        value = score.measures[name]
        figure = float(value[seat] if isinstance(value, tuple) else value or 0)
        return figure if name == self.measure else -figure


def _gain(task: Task[Any], before: State[Any], after: State[Any], seat: int) -> float:
    """How much closer a move brought a seat's belief to the truth.

    Both beliefs are held against the truth after the move, so that changing the world behind a
    seat's back is no change of its belief.
    """
    tracker, answers = tracker_of(task), truth_of(task, after)[seat]
    assert tracker is not None

    def closeness(state: State[Any]) -> float:
        belief = tracker.beliefs(task.view(state, seat), Level.FIRST).first or Belief()
        by_answer = (
            fmean(_chance(belief.slots.get(slot, Estimate()), v) for slot, v in answer.items())
            for answer in answers
            if answer
        )
        return max(by_answer, default=0.0)

    return closeness(after) - closeness(before)


def _chance(estimate: Estimate, value: str) -> float:
    if not estimate.probabilities:
        return float(same(estimate.value, value))
    return sum(chance for held, chance in estimate.probabilities.items() if same(held, value))
