"""Privacy: when one seat's secret changes, all that the others are given must stay the same.

Two things may depend on a secret, since a task declares them on purpose: the feedback on a seat's
own action, and the end of the game. A comparison stops at either.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from random import Random
from typing import Any

from ..moves import Move
from ..playouts import random_action
from ..task import State, Task
from ..view import View
from ..world import World
from .games import Failure, SampleGame, Unchecked
from .perception import compare_scenarios, first_legal
from .traces import Inputs, observe

_REDRAWS = 20
_EITHER = " Either table() leaks, or redraw() changes more than one seat's secret."


def secrets(task: Task[Any], sample: SampleGame) -> None:
    """Redraws each seat's secret in turn, and plays the same moves."""
    rng, unchanged = Random(sample.seed), []
    original = [] if isinstance(task, World) else [observe(task, s) for s in sample.states(task)]
    for view in sample.end.openings:
        scenario = _redrawn(task, sample.scenario, view, rng)
        # A redraw that leaves the seat's own table as it was has not touched its secret.
        same = scenario is None or task.table(scenario, view.seat) == view.table
        if same and _has_a_secret(task, view, rng):
            unchanged.append(view.name)
        if scenario is None:
            continue
        cause = f"redraw() changed {view.name}'s secret"
        if isinstance(task, World):
            compare_scenarios(task, sample, scenario, view.seat, cause)
        else:
            changed = _replay(task, sample, scenario, view.seat, lambda move: [move], rng)
            _compare(sample, original[:-1], changed, view.seat, cause)
    if type(task).redraw is Task.redraw:
        raise Unchecked("The task has no redraw(), so a leak of a secret would go unnoticed.")
    if unchanged:
        raise Unchecked(f"redraw() gave no new secret for {' or '.join(unchanged)}.")


def _redrawn(task: Task[Any], scenario: Any, view: View, rng: Random) -> Any:
    """Another scenario, if possible one with another table for this seat. Else None."""
    other = None
    for _ in range(_REDRAWS):
        drawn = task.redraw(deepcopy(scenario), view.seat, rng)
        if drawn is not None and task.table(drawn, view.seat) != view.table:
            return drawn
        other = other if drawn is None or drawn == scenario else drawn
    return other


def _has_a_secret(task: Task[Any], view: View, rng: Random) -> bool:
    """A seat whose table is the same in every scenario has none."""
    return any(task.table(task.generate(rng), view.seat) != view.table for _ in range(_REDRAWS))


def hidden_actions(task: Task[Any], sample: SampleGame) -> None:
    """Changes each seat's hidden actions, then drops them, and plays the same moves otherwise."""
    rng = Random(sample.seed)
    original = [observe(task, state) for state in sample.states(task)]
    for seat in sorted({played.seat for played in sample.end.history if played.hidden}):
        name = sample.end.openings[seat].name
        for verb, instead in ("changed", lambda move: []), ("dropped", _without_action):
            changed = _replay(task, sample, sample.scenario, seat, instead, rng)
            _compare(sample, original[:-1], changed, seat, f"{name}'s hidden action was {verb}")


def _without_action(move: Move) -> list[Move]:
    return [Move(move.utterance)]


def _replay(
    task: Task[Any],
    sample: SampleGame,
    scenario: Any,
    seat: int,
    instead: Callable[[Move], list[Move]],
    rng: Random,
) -> Iterator[Inputs]:
    """The sample's moves, for as long as they are legal and the game goes on.

    For a hidden action of `seat` it tries the moves `instead` of it, and then random values.
    """
    state: State[Any] | None = task.start(scenario, opener=sample.opener)
    for move, played in zip(sample.moves, sample.end.history, strict=True):
        if state is None or state.reason:
            return
        yield observe(task, state)
        tries = [move]
        if played.seat == seat and played.hidden and played.action:
            form = state.openings[seat].form(played.action.name)
            others = (replace(move, action=random_action(form, rng)) for _ in range(_REDRAWS))
            tries = [*instead(move), *others]
        state = first_legal(task, state, tries)


def _compare(
    sample: SampleGame, original: list[Inputs], changed: Iterator[Inputs], seat: int, cause: str
) -> None:
    others = [view for view in sample.end.openings if view.seat != seat]
    for move, (before, after) in enumerate(zip(original, changed, strict=False)):
        for view in list(others):
            acted = move > 0 and sample.end.history[move - 1].seat == view.seat
            told = before.given[view.seat]["feedback"] != after.given[view.seat]["feedback"]
            if acted and told:
                others.remove(view)
            elif difference := before.difference(after, view.seat):
                blame = _EITHER if difference.startswith("table") else ""
                raise Failure(
                    f"{cause}, and {view.name} can tell from the {difference}.{blame}", before.turn
                )
