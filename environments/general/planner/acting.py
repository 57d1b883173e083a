"""Turning a belief about the solution into an action, in any task."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from math import prod
from random import Random
from typing import Any

from ...beliefs import Belief
from ...errors import IllegalMove
from ...moves import Action, ActionForm, Move
from ...playouts import random_action
from ...slots import Slot
from ...task import State, Task
from ...view import View
from ..per_task import per_task
from ..tracker.pool import aimed_solutions
from ..tracker.space import space_of
from .conversation import is_sure

_DRAWS = 200
_TRIALS = 7


def belief_slots(view: View, form: ActionForm) -> list[Slot] | None:
    """The belief's slot for each of the action's: by name, by their values, or else by place."""
    by_name, found = {slot.name: slot for slot in view.slots}, []
    for place, slot in enumerate(form.slots):
        alike = [one for one in view.slots if slot.values and set(slot.values) <= set(one.values)]
        if len(form.slots) == len(view.slots):
            placed = view.slots[place]
            alike = [placed] if placed in alike or (slot.open and placed.open) else alike
        if match := by_name.get(slot.name) or (alike[0] if len(alike) == 1 else None):
            found.append(match)
    return found if found and len(found) == len(form.slots) and not form.quits else None


def believed_action(view: View, form: ActionForm, belief: Belief, rng: Random) -> Action:
    """The action that enters the belief, or else the likeliest values that the form allows."""
    slots = belief_slots(view, form) or []

    def chance(slot: Slot, value: str) -> float:
        estimate = belief.slots.get(slot.name)
        if estimate is None:
            return 1e-6
        return 2 * (value == estimate.value) + estimate.probabilities.get(value, 0) + 1e-6

    if form.rows:
        rows = rng.sample(form.rows, len(form.rows))
        return form.pick(max(rows, key=lambda row: prod(map(chance, slots, row))))
    values = []
    for own, slot in zip(form.slots, slots, strict=True):
        estimate = belief.slots.get(slot.name)
        free = [estimate.value, *estimate.probabilities] if own.open and estimate else []
        # Of equal chances, seats with the same belief must choose the same one.
        options = [v for v in (*free, *own.values) if v] or ["unsure"]
        options = (
            options if estimate and estimate.probabilities else rng.sample(options, len(options))
        )
        values.append(max(options, key=lambda value: chance(slot, value)))
    return form.pick(values)


def _result_of(task: Task[Any], view: View, scenario: Any, action: Action) -> bool | None:
    """Whether an action would win in an imagined scenario, or None if the game would go on."""
    if view.changing:
        return None
    opener = (view.seat - len(view.history)) % task.seats
    state = replace(task.start(scenario, view.max_turns, opener), history=view.history)
    with suppress(IllegalMove):
        after = task.step(state, Move("Yes." if view.may_speak else "", action))
        return task.score(after).success if after.reason else None
    return None


def plain_actions(task: Task[Any], view: View) -> list[Action]:
    """The legal actions that take no values, such as accepting or rejecting."""
    forms = [form for form in map(view.form, view.legal) if not form.slots and not form.quits]
    return [action for form in forms if not task.objects(view, action := Action(form.name))]


def _any_action(task: Task[Any], view: View, rng: Random) -> Action | None:
    forms = [form for form in map(view.form, view.legal) if not form.quits]
    actions = (random_action(rng.choice(forms), rng) for _ in range(_DRAWS if forms else 0))
    return next((action for action in actions if not task.objects(view, action)), None)


def choose_action(
    task: Task[Any],
    view: View,
    belief: Belief,
    scenario: Any,
    last_chance: bool,
    rng: Random,
    names: Collection[str] | None = None,
) -> Action | None:
    """The action to take now, if any. It enters a belief that is sure, or any at the last chance.

    Actions that take no values are tried out in `scenario`, which is one that fits the belief.
    `names` are the actions that may enter it, by default those that win.
    """
    plain = plain_actions(task, view) if scenario is not None else []
    results = [(action, _result_of(task, view, scenario, action)) for action in plain]
    if last_chance or is_sure(belief, [slot.name for slot in view.slots]):
        for action, wins in results:
            if wins:
                return action
    names = winning_actions(task) if names is None else names
    for form in map(view.form, view.legal):
        if form.name in names and (slots := belief_slots(view, form)):
            action = believed_action(view, form, belief, rng)
            ready = last_chance or is_sure(belief, [slot.name for slot in slots])
            wanted = view.must_act or (ready and not _stands(view, action))
            if wanted and not task.objects(view, action):
                return action
    if not view.must_act:
        return None
    harmless = [action for action, wins in results if wins is None]
    return harmless[0] if harmless else _any_action(task, view, rng)


def _stands(view: View, action: Action) -> bool:
    """Whether this seat has taken this very action, and no other seat has openly answered it."""
    answered = False
    for played in reversed(view.history):
        if played.action and played.seat == view.seat and played.action.name == action.name:
            return played.action == action and (played.hidden or not answered)
        answered = answered or bool(played.action and not played.action.values)
    return False


def play_knowing(
    task: Task[Any], scenario: Any, names: Collection[str], rng: Random
) -> State[Any] | None:
    """The end of a game whose seats know the truth, and enter it with the actions in `names`."""
    state = task.start(scenario)
    while not state.reason:
        view = task.view(state, state.seat)
        belief = Belief.of(aimed_solutions(task, state.world)[view.seat])
        action = choose_action(task, view, belief, scenario, True, rng, names)
        try:
            state = task.step(
                state, Move("Yes." if view.may_speak and not view.changing else "", action)
            )
        except IllegalMove:
            return None
    return state


@per_task
def winning_actions(task: Task[Any]) -> frozenset[str]:
    """The names of the actions with which entering the solution wins. It is empty if none does."""
    scenarios = [world.scenario for world in space_of(task).examples[:_TRIALS]]
    views = [view for scenario in scenarios for view in task.start(scenario).openings]
    names = list({f.name: None for view in views for f in view.actions if belief_slots(view, f)})
    choices = [frozenset([name]) for name in names] + [frozenset(names)] * (len(names) > 1)
    # Each answer may be an action of its own, as with "convict" and "acquit".
    plain = {f.name for view in views for f in view.actions if not f.slots and not f.quits}
    choices += [frozenset(plain)] * (len(plain) > 1)

    def wins(choice: frozenset[str]) -> int:
        ends = (play_knowing(task, scenario, choice, Random(0)) for scenario in scenarios)
        return sum(end is not None and task.score(end).success for end in ends)

    counts = {choice: wins(choice) for choice in choices}
    best = max(counts, key=counts.__getitem__, default=frozenset())
    return best if counts.get(best, 0) > len(scenarios) / 2 else frozenset()
