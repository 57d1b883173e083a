"""Random legal moves, for the checker and for a mind that imagines how games may go."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from random import Random
from typing import Any

from .errors import IllegalMove
from .moves import Action, ActionForm, Move
from .task import State, Task
from .view import View

_DRAWS = 300


def random_action(form: ActionForm, rng: Random) -> Action:
    if form.rows:
        return form.pick(rng.choice(form.rows))
    return form.pick([rng.choice(slot.values or ["anything"]) for slot in form.slots])


def random_tries(
    view: View, eagerness: float, truth: Mapping[str, str] | None, rng: Random
) -> Iterator[Move]:
    """Moves to try in turn until one is legal.

    `eagerness` is the chance of acting when talk would do. The first action tried takes its values
    from `truth`, if that is given.
    """
    values = [value for slot in view.slots for value in slot.values] or ["that"]
    words = f"How about {rng.choice(values)}?" if view.may_speak else ""
    to = (rng.choice(view.others),) if view.whispers and rng.random() < 0.4 else ()
    if not view.must_act and rng.random() >= eagerness:
        yield Move(words, to=to)
    forms = [view.form(name) for name in view.legal]
    forms = [form for form in forms if not form.quits or rng.random() < 0.1] or forms
    for draw in range(_DRAWS if forms else 0):
        action = random_action(rng.choice(forms), rng)
        if truth and draw == 0:
            action = Action(action.name, {k: truth.get(k, v) for k, v in action.values.items()})
        yield Move(words if view.must_speak or rng.random() < 0.7 else "", action, to)
    yield Move(words)
    yield Move()


def random_game(task: Task[Any], rng: Random) -> Iterator[State[Any]]:
    """The states of one game of random players, who talk when they may and act half the time."""
    state = task.start(task.generate(rng))
    while not state.reason:
        yield state
        for move in random_tries(task.view(state, state.seat), 0.5, None, rng):
            with suppress(IllegalMove):
                state = task.step(state, move)
                break
        else:
            return
    yield state
