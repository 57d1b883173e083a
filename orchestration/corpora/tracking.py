"""Running a mind over recorded dialogues, and marking it."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from minddial.agents.models.pool import ModelPool
from minddial.agents.seating import Seating
from minddial.agents.turn import Turn, Unusable
from minddial.environments import Belief, Beliefs, Dialogue, InputError, Level, Task, View

from ..game.channel import SeatChannel
from ..records.events import Observer

_RESAMPLES = 2000


@dataclass(frozen=True)
class Tracked:
    dialogue: Dialogue[Any]
    beliefs: Sequence[Sequence[Beliefs]]
    """By utterance and seat: what the seat held just after it."""

    def lines(self) -> Iterator[dict[str, object]]:
        for turn, by_seat in enumerate(self.beliefs, start=1):
            for seat, beliefs in enumerate(by_seat):
                line: dict[str, object] = {"dialogue": self.dialogue.id, "turn": turn, "seat": seat}
                second = {str(other): _values(b) for other, b in beliefs.second.items()}
                line["first"] = _values(beliefs.first)
                line["second"] = second if len(by_seat) > 2 else next(iter(second.values()), None)
                if unreadable := [order for order, belief in _orders(beliefs) if belief.unreadable]:
                    line["unreadable"] = list(dict.fromkeys(unreadable))
                yield line | {k: v for k, v in beliefs.posteriors.items() if k not in line}


def mind_seating(task: Task[Any], mind: str | None) -> Seating:
    """A seat that is only there for its mind, which is given like `openai:MODEL,temperature=0`."""
    seating = Seating(task, "baseline" if mind is None else f"baseline,mind={mind}")
    if seating.level is Level.NONE:
        raise InputError("At level=none no mind runs, so there is nothing to mark. Leave it out.")
    seating.check_models()
    return seating


async def track(
    task: Task[Any],
    dialogues: Sequence[Dialogue[Any]],
    seating: Seating,
    pool: ModelPool,
    concurrency: int,
    observer: Observer = lambda event: None,
) -> AsyncGenerator[Tracked, None]:
    """Each dialogue's beliefs, in the corpus's order."""
    running: deque[asyncio.Task[Tracked]] = deque()
    try:
        for dialogue in dialogues:
            running.append(asyncio.create_task(_track(task, dialogue, seating, pool, observer)))
            if len(running) >= concurrency:
                yield await running.popleft()
        while running:
            yield await running.popleft()
    finally:
        for job in running:
            job.cancel()
        await asyncio.gather(*running, return_exceptions=True)


async def _track(
    task: Task[Any], dialogue: Dialogue[Any], seating: Seating, pool: ModelPool, observer: Observer
) -> Tracked:
    state = task.recorded(dialogue)
    minds = [seating.mind() for _ in state.openings]
    beliefs = []
    for end, played in enumerate(dialogue.history, start=1):
        if not played.utterance:
            continue
        # An action that comes with an utterance follows it, and could give the answer away.
        so_far = (*dialogue.history[: end - 1], replace(played, action=None, feedback=""))
        by_seat = []
        for seat, mind in enumerate(minds):
            assert mind is not None
            view = task.view(replace(state, history=so_far), seat)
            channel = SeatChannel(view, f"{dialogue.id}/{seat}/{end}", pool, observer)
            try:
                by_seat.append(await mind.believe(Turn(view, channel), seating.level))
            except Unusable:
                by_seat.append(_unreadable(view, seating.level))
            channel.flush()
        beliefs.append(by_seat)
    return Tracked(dialogue, beliefs)


class Marks:
    """A mind's marks over a corpus, with intervals from resampling whole dialogues."""

    def __init__(self, task: Task[Any]) -> None:
        self._task = task
        self._by_dialogue: list[Mapping[str, tuple[float, float]]] = []
        self.turns = 0

    def add(self, tracked: Tracked) -> None:
        held = [b for by_seat in tracked.beliefs for one in by_seat for _, b in _orders(one)]
        unreadable = (100 * sum(belief.unreadable for belief in held), len(held))
        marks = self._task.grade(tracked.dialogue, tracked.beliefs)
        self._by_dialogue.append({**marks, "unreadable": unreadable})
        self.turns += len(tracked.beliefs)

    def as_json(self) -> dict[str, Any]:
        marks: dict[str, float | None] = {}
        intervals: dict[str, list[float]] = {}
        size = len(self._by_dialogue)
        for name in dict.fromkeys(name for one in self._by_dialogue for name in one):
            parts = np.array([one.get(name, (0, 0)) for one in self._by_dialogue], dtype=float)
            above, below = parts.sum(axis=0)
            marks[name] = float(above / below) if below else None
            if np.count_nonzero(parts[:, 1]) > 1:
                rng = np.random.default_rng(0)
                sums = np.array(
                    [parts[rng.integers(size, size=size)].sum(0) for _ in range(_RESAMPLES)]
                )
                ratios = np.divide(*sums[sums[:, 1] > 0].T)
                intervals[name] = np.percentile(ratios, [2.5, 97.5]).tolist()
        return {"dialogues": size, "turns": self.turns, "marks": marks, "intervals": intervals}


def _orders(beliefs: Beliefs) -> Iterator[tuple[str, Belief]]:
    if beliefs.first:
        yield "first", beliefs.first
    for belief in beliefs.second.values():
        yield "second", belief


def _values(belief: Belief | None) -> dict[str, str | None] | None:
    return None if belief is None or belief.unreadable else belief.values


def _unreadable(view: View, level: Level) -> Beliefs:
    lost = Belief(unreadable=True)
    others = view.others if level.has_second else ()
    return Beliefs(lost if level.has_first else None, dict.fromkeys(others, lost))
