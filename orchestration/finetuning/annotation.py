"""Annotation: a mind's beliefs before each move, each kept on disk as soon as it is known."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from minddial.agents.models.pool import ModelPool
from minddial.agents.seating import Seating
from minddial.agents.training.examples import Example, Script
from minddial.agents.turn import Mind, Turn, Unusable
from minddial.environments import Belief, Beliefs, Estimate, Level, View

from ..game.channel import SeatChannel

FORMAT = 1


@dataclass(frozen=True, slots=True)
class _Entry:
    format: int
    key: str
    beliefs: Beliefs


_ENTRY = TypeAdapter(_Entry)


class Annotator:
    """The mind is handed an example's view, and so knows nothing of that move or later ones."""

    def __init__(self, seating: Seating, pool: ModelPool, path: Path, workers: int) -> None:
        self._seating = seating
        self._pool = pool
        self._path = path
        self._workers = workers
        self._known: dict[str, Beliefs] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValidationError):  # A torn line is worked out again.
                entry = _ENTRY.validate_json(line)
                if entry.format == FORMAT:
                    self._known[entry.key] = entry.beliefs

    async def annotate(
        self, scripts: Sequence[Script], on_progress: Callable[[int, int], None]
    ) -> list[Script]:
        results = list(scripts)
        pending = iter(enumerate(scripts))
        done = 0

        async def work() -> None:
            nonlocal done
            for index, script in pending:
                if mind := self._seating.mind():
                    results[index] = tuple([await self._annotated(mind, one) for one in script])
                done += 1
                on_progress(done, len(scripts))
                await asyncio.sleep(0)  # A model-free mind never waits, and Ctrl-C would.

        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(self._workers):
                    group.create_task(work())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        return results

    async def _annotated(self, mind: Mind, example: Example) -> Example:
        key = sha256(to_json([self._seating.settings, example.view])).hexdigest()[:32]
        if key not in self._known:
            beliefs = await self._believe(mind, example.view, key)
            # The line break comes first, so that a torn line cannot swallow this one.
            with self._path.open("ab") as file:
                file.write(b"\n" + _ENTRY.dump_json(_Entry(FORMAT, key, beliefs)))
            self._known[key] = beliefs
        return replace(example, beliefs=self._known[key])

    async def _believe(self, mind: Mind, view: View, key: str) -> Beliefs:
        level: Level = self._seating.level
        channel = SeatChannel(view, f"annotation/{key}", self._pool, lambda event: None)
        try:
            beliefs = await mind.believe(Turn(view, channel), level)
        except Unusable:
            unreadable = Belief(unreadable=True)
            beliefs = Beliefs(unreadable, dict.fromkeys(view.others, unreadable))
        first = beliefs.first if level.has_first else None
        second = beliefs.second if level.has_second else {}
        second = {seat: _bare(belief) for seat, belief in second.items()}
        return Beliefs(first and _bare(first), second, beliefs.posteriors)


def _bare(belief: Belief) -> Belief:
    """Without the quotations, which no input shows."""
    slots = {name: Estimate(e.value, e.probabilities) for name, e in belief.slots.items()}
    return replace(belief, slots=slots)
