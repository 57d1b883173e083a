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
class Lesson:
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


Script = tuple[Example, ...]
"""One seat's examples from one dialogue, in order, or from all dialogues on one scenario."""


def with_outcome(lessons: Sequence[Lesson], outcome: str) -> list[Lesson]:
    """`auto` keeps the won games of a cooperative task, and every game of a negotiation."""
    if outcome == "auto":
        outcome = "all" if any(lesson.scored_apart for lesson in lessons) else "success"
    return [
        lesson
        for lesson in lessons
        if outcome == "all" or lesson.success == (outcome == "success")
        if any(played.seat in lesson.teachers for played in lesson.state.history)
    ]


def split(
    task: Task[Any], lessons: Sequence[Lesson], percent: float
) -> tuple[list[Lesson], list[Lesson]]:
    """Lessons to train on, and lessons held out.

    A scenario's side depends on that scenario alone, so it is the same in every file and stage.
    """
    training: list[Lesson] = []
    held_out: list[Lesson] = []
    for lesson in lessons:
        place = int.from_bytes(_scenario_key(task, lesson)[:8]) / 2**64
        (held_out if place < percent / 100 else training).append(lesson)
    return training, held_out


def sample(lessons: Sequence[Lesson], percent: float, seed: int) -> list[Lesson]:
    """A share of the lessons, and at least one. A larger share holds every smaller one."""
    shuffled = Random(seed).sample(list(lessons), len(lessons))
    return shuffled[: max(1, round(len(lessons) * percent / 100))]


def scripts(task: Task[Any], lessons: Sequence[Lesson]) -> Iterator[Script]:
    for lesson in lessons:
        for seat in lesson.teachers:
            if script := tuple(_examples(task, lesson.state, seat)):
                yield script


def scenario_scripts(task: Task[Any], lessons: Sequence[Lesson]) -> Iterator[Script]:
    """A script for each seat of each scenario. A move that its dialogues share is in it once.

    Dialogues that part late then cost little more than one, and a step sees where they differ.
    """
    groups: dict[tuple[bytes, int], dict[str, Example]] = {}
    for lesson in lessons:
        for script in scripts(task, [lesson]):
            group = groups.setdefault((_scenario_key(task, lesson), script[0].view.seat), {})
            group.update((repr(example), example) for example in script)
    return (tuple(group.values()) for group in groups.values())


def _scenario_key(task: Task[Any], lesson: Lesson) -> bytes:
    text = json.dumps(dump_scenario(task, lesson.state.scenario), sort_keys=True)
    return sha256(text.encode()).digest()


def _examples(task: Task[Any], state: State[Any], seat: int) -> Iterator[Example]:
    for index, played in enumerate(state.history):
        if played.seat == seat:
            view = task.view(replace(state, history=state.history[:index], reason=None), seat)
            # People also act out of turn, and send lines that hold nothing.
            if played.utterance.strip() or played.action or not view.may_speak:
                yield Example(view, write_response(view, Move(played.utterance, played.action)))
