"""From dialogues to examples: which are kept, which are held out, and what each seat knew."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from random import Random
from typing import Any

from minddial.environments import Beliefs, Move, State, Task, View
from minddial.environments.saving import dump_scenario

from .responses import write_response


@dataclass(frozen=True)
class Demonstration:
    """A finished dialogue, and the seats whose moves are to be learned."""

    state: State[Any]
    teachers: tuple[int, ...]
    success: bool
    scored_apart: bool
    """The seats have payoffs of their own, so that failing to agree can be the right play."""


@dataclass(frozen=True, slots=True)
class Example:
    """One move, with all that its seat knew before making it."""

    view: View
    response: str
    beliefs: Beliefs = field(default_factory=Beliefs)


Trajectory = tuple[Example, ...]
"""One seat's examples from one dialogue, in order, or from all dialogues on one scenario."""


def with_outcome(demonstrations: Sequence[Demonstration], outcome: str) -> list[Demonstration]:
    """`auto` keeps the won games of a cooperative task, and every game of a negotiation."""
    if outcome == "auto":
        outcome = "all" if any(demo.scored_apart for demo in demonstrations) else "success"
    return [
        demo
        for demo in demonstrations
        if outcome == "all" or demo.success == (outcome == "success")
        if any(played.seat in demo.teachers for played in demo.state.history)
    ]


def split(
    task: Task[Any], demonstrations: Sequence[Demonstration], percent: float
) -> tuple[list[Demonstration], list[Demonstration]]:
    """Demonstrations to train on, and demonstrations held out.

    A scenario's side depends on that scenario alone, so it is the same in every file and stage.
    """
    training: list[Demonstration] = []
    held_out: list[Demonstration] = []
    for demo in demonstrations:
        place = int.from_bytes(_scenario_key(task, demo)[:8]) / 2**64
        (held_out if place < percent / 100 else training).append(demo)
    return training, held_out


def sample(
    demonstrations: Sequence[Demonstration], percent: float, seed: int
) -> list[Demonstration]:
    """A share of the demonstrations, and at least one. A larger share holds every smaller one."""
    shuffled = Random(seed).sample(list(demonstrations), len(demonstrations))
    return shuffled[: max(1, round(len(demonstrations) * percent / 100))]


def trajectories(task: Task[Any], demonstrations: Sequence[Demonstration]) -> Iterator[Trajectory]:
    for demo in demonstrations:
        for seat in demo.teachers:
            if trajectory := tuple(_examples(task, demo.state, seat)):
                yield trajectory


def scenario_trajectories(
    task: Task[Any], demonstrations: Sequence[Demonstration]
) -> Iterator[Trajectory]:
    """A trajectory for each seat of each scenario. A move that its dialogues share is in it once.

    Dialogues that part late then cost little more than one, and a step sees where they differ.
    """
    groups: dict[tuple[bytes, int], dict[str, Example]] = {}
    for demo in demonstrations:
        for trajectory in trajectories(task, [demo]):
            group = groups.setdefault((_scenario_key(task, demo), trajectory[0].view.seat), {})
            group.update((repr(example), example) for example in trajectory)
    return (tuple(group.values()) for group in groups.values())


def _scenario_key(task: Task[Any], demo: Demonstration) -> bytes:
    text = json.dumps(dump_scenario(task, demo.state.scenario), sort_keys=True)
    return sha256(text.encode()).digest()


def _examples(task: Task[Any], state: State[Any], seat: int) -> Iterator[Example]:
    for index, played in enumerate(state.history):
        if played.seat == seat:
            view = task.view(replace(state, history=state.history[:index], reason=None), seat)
            # People also act out of turn, and send lines that hold nothing.
            passes = view.changing or not view.may_speak
            if played.utterance.strip() or played.action or passes:
                move = Move(played.utterance, played.action, played.to)
                yield Example(view, write_response(view, move))
