"""Checks of one game against the contract. Each raises `Failure`, or passes."""

import json
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from math import isfinite
from typing import Any

from .. import contract
from ..contract import brief
from ..errors import IllegalMove, InputError
from ..saving import dump_scenario, load_scenario
from ..scores import RESERVED, Score
from ..task import TURN_LIMIT, Task
from ..world import World
from .games import Failure, SampleGame, at, contrast, draw_scenario, play
from .traces import ACCEPTED, illegal_moves, observe, refusal

_CHANCE = "Take all chance from rng, and keep nothing between calls."
_TAKEN = {"success", "turns", *RESERVED}


def endings(task: Task[Any], sample: SampleGame) -> None:
    """That the sample exists shows that it ended. This checks how."""
    for before, state in pairwise(sample.states(task)):
        last = state.history[-1]
        if last.action and not state.reason and not last.pending:
            form = task.view(before, last.seat).form(last.action.name)
            if form.ends:
                raise Failure(f"'{form.name}' has ends=True, but the game went on.", state.turns)


def turn_limit(task: Task[Any], sample: SampleGame) -> None:
    short = 1 + sample.seed % 4
    for limit, end in (
        (task.max_turns, sample.end),
        (short, play(task, sample.seed, short, True).end),
    ):
        if isinstance(task, World):  # Each seat counts only the utterances that it heard.
            wrong = any(
                sum(p.seat == s and bool(p.utterance) for p in end.history) > limit
                for s in range(task.seats)
            )
        else:
            wrong = end.turns > limit or (end.reason == TURN_LIMIT and end.turns < limit)
        if wrong:
            raise Failure(
                f"With a limit of {limit} turns, the game ended by '{end.reason}' after "
                f"{end.turns}.",
                end.turns,
            )


def scores(task: Task[Any], sample: SampleGame) -> None:
    for state in sample.states(task):
        with at(state.turns):
            score = task.score(state) if state.reason else task.failure(state)
            if problem := next(_score_problems(task, score), None):
                raise Failure(problem, state.turns)
            if score.success and not state.reason:
                raise Failure(
                    "A forfeit would count as a success. Make score() fail a game in which "
                    "nobody acted, or write failure().",
                    state.turns,
                )


def _score_problems(task: Task[Any], score: Score) -> Iterator[str]:
    contract.returned("score", score, Score)
    if score.points and len(score.points) != task.seats:
        yield f"The points are {brief(score.points)}. Give one number for each seat."
    for name in sorted(score.measures.keys() & _TAKEN):
        yield f"A measure cannot be called '{name}', which results have already. Rename it."
    for name, value in score.measures.items():
        parts = value if isinstance(value, tuple | list) else () if value is None else (value,)
        if not all(isinstance(part, int | float) and isfinite(part) for part in parts):
            yield f"The measure '{name}' is {brief(value)}. Give a finite number, or None."
        if isinstance(value, tuple | list) and len(value) != task.seats:
            yield f"The measure '{name}' is {brief(value)}. Give one number for each seat."
    known = {"success", "turns", *score.measures}
    for metric in task.metrics:
        for name in metric.of if metric.kind == "ratio" else (metric.name,):
            if name not in known:
                yield f"A metric needs the measure '{name}'. The score has only {sorted(known)}."


def determinism(task: Task[Any], sample: SampleGame) -> None:
    scenario = draw_scenario(task, sample.seed)
    if not any("__eq__" in vars(kind) for kind in type(scenario).__mro__[:-1]):
        raise Failure(f"Scenarios cannot be compared. Make {type(scenario).__name__} a dataclass.")
    _require_unchanged(task, sample, scenario)
    if scenario != sample.scenario:
        raise Failure(
            f"One seed gave unequal scenarios: {contrast(sample.scenario, scenario)}. {_CHANCE}"
        )
    first = transcript(task, sample.seed)
    # A task that remembers its last scenario shows it once another game has come between.
    play(task, sample.seed + 1, max_turns=2, talk=True)
    compare(first, _transcript(task, sample), f"Two playings differ in {{}}. {_CHANCE}")


def _require_unchanged(task: Task[Any], sample: SampleGame, fresh: object) -> None:
    scenario, turn = deepcopy(fresh), 0
    with suppress(IllegalMove):
        state = task.start(scenario, opener=sample.opener)
        for move in sample.moves:
            if scenario != fresh or state.reason:
                break
            state = task.step(state, move)
            turn = state.turns
        if scenario == fresh:
            task.score(state) if state.reason else task.failure(state)
    if repr(scenario) != repr(fresh) and scenario != fresh:
        raise Failure(
            f"Playing changed the scenario: {contrast(fresh, scenario)}. Never change a "
            "scenario: work out what has happened from state.history, or in a World's "
            "change() return a new one.",
            turn,
        )


Transcript = list[tuple[int, str, str]]
"""The turn, the name and the text of everything that happens in a game."""


def transcript(task: Task[Any], seed: int) -> Transcript:
    return _transcript(task, play(task, seed))


def _transcript(task: Task[Any], sample: SampleGame) -> Transcript:
    lines = []
    for state in sample.states(task):
        moment = observe(task, state, probing=False)
        for view, given in zip(state.openings, moment.given, strict=True):
            lines += [(state.turns, f"{view.name}'s {name}", text) for name, text in given.items()]
        lines.append((state.turns, "the ending", repr(state.reason)))
    with at(state.turns):
        truth = [task.solution(state.world, seat) for seat in range(task.seats)]
        lines.append((state.turns, "the score", repr(task.score(state))))
        lines.append((state.turns, "the solution", repr(truth)))
    return lines


def compare(one: Transcript, other: Transcript, message: str) -> None:
    """Fails with `message`, whose `{}` becomes the first difference."""
    for (turn, name, text), (_, _, again) in zip(one, other, strict=False):
        if text != again:
            raise Failure(message.format(f"{name}: {contrast(text, again)}"), turn)


def illegal(task: Task[Any], sample: SampleGame) -> None:
    for state in sample.states(task):
        with at(state.turns):
            snapshot, before = repr(state), observe(task, state, probing=False)
            for move in illegal_moves(task.view(state, state.seat)):
                if refusal(task, state, move) == ACCEPTED:
                    raise Failure(f"The illegal {brief(move)} was accepted.", state.turns)
            observe(task, state)
            after = observe(task, state, probing=False)
        if repr(state) != snapshot:
            changed = contrast(snapshot, repr(state))
            raise Failure(f"Trying moves changed the state: {changed}.", state.turns)
        for view in state.openings:
            if difference := before.difference(after, view.seat):
                raise Failure(f"Trying moves changed {view.name}'s {difference}.", state.turns)


def saving(task: Task[Any], sample: SampleGame) -> None:
    advice = "Make it a frozen dataclass of tuples, strings and numbers, and annotate generate()."
    try:
        saved = json.dumps(dump_scenario(task, sample.scenario), allow_nan=False)
        loaded = load_scenario(task, json.loads(saved))
    except InputError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        raise Failure(f"{brief(sample.scenario)} cannot be saved: {cause}. {advice}") from error
    if loaded != sample.scenario:
        raise Failure(f"Saving changed the scenario: {contrast(sample.scenario, loaded)}. {advice}")
