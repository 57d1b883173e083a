"""Beliefs in any small world: imagine the games that would have given this seat what it perceived.

Each imagined game is played by the task's own rules. The moves that the seat perceived are
repeated, and in between the other seats make any moves that it would have missed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from math import prod
from typing import Any

from ...errors import IllegalMove
from ...history import Played
from ...moves import Action, Move
from ...task import State
from ...view import View
from ...world import World
from ..evidence import Heard, likelihood
from .pool import Imagined

_MOST_ACTIONS = 30
_IDLE = 0.6
"""The chance that a seat which need not act does nothing while we are not looking."""
_MOST_MISSED_IN_A_ROW = 6

Games = list[tuple[State[Any], float]]


def imagined_games(
    task: World[Any],
    view: View,
    starts: Sequence[tuple[Imagined, float]],
    evidence: Sequence[Heard],
    most: int,
) -> Games:
    """At most `most` games that fit the view, up to the seat's next move if it can have one."""
    openers = [view.history[0].seat] if view.history and not view.history[0].event else []
    games: Games = [
        (
            task.start(world.scenario, view.max_turns, opener),
            weight * (1 if opener in openers else 0.5),
        )
        for world, weight in sorted(starts, key=lambda start: -start[1])[:most]
        for opener in range(task.seats)
    ]
    complete: Games = []
    waiting: Games = []
    for _ in range((len(view.history) + 1) * _MOST_MISSED_IN_A_ROW):
        following: Games = []
        for state, weight in _likeliest(games, most):
            known = len(state.openings[view.seat].after(state.history).history)
            if known == len(view.history):
                (complete if state.seat == view.seat else waiting).append((state, weight))
            if not state.reason:
                after = _following(task, state, view, known, evidence)
                following += [(one, weight * chance) for one, chance in after]
        if not (games := following):
            break
    return _likeliest(complete or waiting, most)


def _following(
    task: World[Any], state: State[Any], view: View, known: int, evidence: Sequence[Heard]
) -> Iterator[tuple[State[Any], float]]:
    """The next states that agree with the view, of which `known` entries are past."""
    seat = state.seat
    coming = [(at, p) for at, p in enumerate(view.history) if at >= known and not p.event]
    place, entry = next(((at, p) for at, p in coming if p.seat == seat), (None, None))
    if seat == view.seat:
        moves = [(Move(entry.utterance, entry.action, entry.to), 1.0)] if entry else []
    else:
        theirs = task.view(state, seat)
        moves = list(_unseen_moves(theirs))
        if entry:
            fit = prod(
                max(likelihood(h.claim, theirs.table, {}), 1e-6)
                for h in evidence
                if h.move == place
            )
            acts = [(Move(action=entry.action), 1 / len(moves or [0]))] if entry.action else moves
            told = [(Move(entry.utterance, m.action, entry.to), p * fit) for m, p in acts]
            moves = (
                [*moves, *told]
                if entry.utterance
                else [*(m for m in moves if m[0].action != entry.action), *told]
            )
    for move, chance in moves:
        try:
            after = task.step(state, move)
        except IllegalMove:
            continue
        perceived = after.openings[view.seat].after(after.history).history[known:]
        real = view.history[known : known + len(perceived)]
        goes_on = not after.reason or known + len(perceived) == len(view.history) > known
        if goes_on and list(map(_plain, perceived)) == list(map(_plain, real)):
            yield after, chance


def _unseen_moves(view: View) -> Iterator[tuple[Move, float]]:
    actions: list[Action] = []
    for form in map(view.form, view.legal):
        rows = form.rows or product(*(slot.values for slot in form.slots))
        actions += [] if form.quits else map(form.pick, islice(rows, _MOST_ACTIONS))
    idle = 0.0 if view.must_act else _IDLE if actions else 1.0
    if idle:
        yield Move(), idle
    yield from ((Move(action=action), (1 - idle) / len(actions)) for action in actions)


def _plain(played: Played) -> Played:
    return replace(played, claims=None) if played.claims is not None else played


def _likeliest(games: Games, most: int) -> Games:
    """Games that no seat could tell apart, in the same world, count as one."""
    weights: defaultdict[str, float] = defaultdict(float)
    states = {}
    for state, weight in games:
        key = repr(
            (state.world, state.seat, [(p.seat, p.action, p.utterance) for p in state.history])
        )
        states[key], weights[key] = state, weights[key] + weight
    return [
        (states[key], weights[key]) for key in sorted(weights, key=lambda k: -weights[k])[:most]
    ]
