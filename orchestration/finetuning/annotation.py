"""Annotation: a mind's beliefs before each move, each kept on disk as soon as it is known."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from minddial.agents.models.pool import ModelPool
from minddial.agents.seating import Seating
from minddial.agents.training.examples import Example, Trajectory
from minddial.agents.turn import Mind
from minddial.environments import Belief, Beliefs, Estimate, View

from ..game.channel import ask_mind
from ..records.game import VIEW
from ..running.batch import run_each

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
                # The first release also kept a server's failure as an unreadable belief.
                if entry.format == FORMAT and _readable(entry.beliefs):
                    self._known[entry.key] = entry.beliefs

    async def annotate(
        self, trajectories: Sequence[Trajectory], on_progress: Callable[[int, int], None]
    ) -> list[Trajectory]:
        results = list(trajectories)
        done = 0

        async def annotate(index: int) -> None:
            nonlocal done
            if mind := self._seating.mind():
                examples = trajectories[index]
                results[index] = tuple([await self._annotated(mind, one) for one in examples])
            done += 1
            on_progress(done, len(trajectories))

        await run_each(annotate, range(len(trajectories)), self._workers)
        return results

    async def _annotated(self, mind: Mind, example: Example) -> Example:
        view = example.view
        known = [self._seating.settings, VIEW.dump_python(view)]
        if view.changing:  # A stored view leaves these out.
            seen = [(played.event, played.rows, played.witnesses) for played in view.history]
            known += [seen, view.opening_table]
        key = sha256(to_json(known)).hexdigest()[:32]
        if key not in self._known:
            beliefs = await self._believe(mind, example.view, key)
            if not _readable(beliefs):
                return replace(example, beliefs=beliefs)
            # The line break comes first, so that a torn line cannot swallow this one.
            with self._path.open("ab") as file:
                file.write(b"\n" + _ENTRY.dump_json(_Entry(FORMAT, key, beliefs)))
            self._known[key] = beliefs
        return replace(example, beliefs=self._known[key])

    async def _believe(self, mind: Mind, view: View, key: str) -> Beliefs:
        level = self._seating.level
        beliefs = await ask_mind(mind, view, level, f"annotation/{key}", self._pool)
        second = {seat: _bare(belief) for seat, belief in beliefs.second.items()}
        return Beliefs(beliefs.first and _bare(beliefs.first), second, beliefs.posteriors)


def _readable(beliefs: Beliefs) -> bool:
    return not any(one and one.unreadable for one in (beliefs.first, *beliefs.second.values()))


def _bare(belief: Belief) -> Belief:
    """Without the quotations, which no input shows."""
    slots = {name: Estimate(e.value, e.probabilities) for name, e in belief.slots.items()}
    return replace(belief, slots=slots)
