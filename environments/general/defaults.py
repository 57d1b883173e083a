"""Which `bayes` and `planner` a task gets, and what its author should add if it can have none."""

from random import Random
from typing import Any

from ..beliefs import Strategy, Tracker
from ..playouts import random_game
from ..plugins import describe_fault
from ..scores import Score
from ..task import Task
from .per_task import per_task
from .planner import GeneralPlanner, acting
from .tracker import GeneralTracker

_TRIALS = 3


def tracker_of(task: Task[Any]) -> Tracker | None:
    """The task's own tracker, or else the general one. With None, `mind_advice` says why."""
    return task.tracker() or (None if mind_advice(task) else GeneralTracker(task))


def strategy_of(task: Task[Any]) -> Strategy | None:
    """The task's own strategy, or else the general one. With None, `planner_advice` says why."""
    return task.strategy() or (None if planner_advice(task) else GeneralPlanner(task))


@per_task
def mind_advice(task: Task[Any]) -> str | None:
    """Why the general mind cannot serve this task, and what would mend that. None if it can."""
    try:
        own = task.tracker()
        tracker = own if isinstance(own, GeneralTracker) else GeneralTracker(task)
        examples = tracker.space.examples
        if not all(solution for world in examples for solution in world.solutions):
            return "It has no solution() to hold beliefs about. Add one, or write a tracker()."
        if tracker.has_hook("imagine") or tracker.space.method == "last seen":
            return None
        if tracker.space.pool.complete:
            return None
        for number, world in enumerate(examples[:_TRIALS]):
            if not tracker.space.search.can_find(world, number % task.seats):
                return (
                    "It has too many scenarios for the mind to find those that fit the players' "
                    "tables. Return a GeneralTracker with an imagine() method from tracker()."
                )
    except Exception as error:
        return f"Imagining its scenarios raised {describe_fault(error)}. Mend that."
    return None


@per_task
def planner_advice(task: Task[Any]) -> str | None:
    """Why the general planner cannot play this task, and what would mend that. None if it can."""
    hint = "Write a strategy(): a GeneralPlanner with an act() method keeps the talk."
    try:
        if _is_contested(task):
            return f"It is not cooperative, since its seats score apart. {hint}"
        if advice := mind_advice(task):
            return advice
        if not acting.winning_actions(task):
            return f"No action of it wins when the players enter the solution. {hint}"
    except Exception as error:
        return f"Trying out its actions raised {describe_fault(error)}. Mend that."
    return None


def _is_contested(task: Task[Any]) -> bool:
    """Whether the seats can score apart, unless that only happens when one of them errs."""
    rng = Random("trial games")
    ends = [list(random_game(task, rng))[-1] for _ in range(20)]
    apart = [score for end in ends if end.reason and _is_uneven(score := task.score(end))]
    if not apart:
        return False
    if any(score.success for score in apart):
        return True
    if mind_advice(task):
        return False
    names = acting.winning_actions(task)
    best = [acting.play_knowing(task, end.scenario, names, rng) for end in ends]
    return not names or any(end and _is_uneven(task.score(end)) for end in best)


def _is_uneven(score: Score) -> bool:
    """The points differ, or by some measure one seat has gained or won while another has lost."""
    by_seat = [
        [number for number in measure if number is not None]
        for measure in score.measures.values()
        if isinstance(measure, tuple)
    ]
    opposed = any(min(one) < 0 < max(one) or set(one) == {0, 1} for one in by_seat if one)
    return opposed or len(set(score.points)) > 1
