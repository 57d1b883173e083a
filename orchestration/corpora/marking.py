"""The job behind `beliefs`: from a corpus file or a run to a mind's marks and lines."""

import json
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from minddial.agents.models.pool import ModelPool
from minddial.environments import Belief, Beliefs, InputError, Task

from ..records.belief_marks import Held, held_in
from ..records.belief_scores import Calibration, Parts, belief_scores, in_order
from ..records.events import Observer
from ..records.game import Game
from ..records.statistics import interval, pooled_sample
from ..records.writing import require_writable, write_output
from ..running.batch import run_each
from .dialogues import read_dialogues
from .labels import with_labels
from .tracking import mind_seating, track


class BeliefsJob:
    """Everything is checked on creation, so that no model is paid for a job that cannot end."""

    def __init__(
        self,
        task: Task[Any],
        corpus: str | Path,
        mind: object,
        labels: str | Path | None,
        games: int | None,
        out: str | Path | None,
    ) -> None:
        if games is not None and games < 1:
            raise InputError(f"The number of games must be 1 or more, not {games}.")
        self._task, self._seating = task, mind_seating(task, mind)
        self._recorded: dict[str | int, list[Held]] = {}
        dialogues = read_dialogues(task, corpus, self._keep_first_order)
        if labels is not None:
            dialogues = with_labels(task, dialogues, Path(labels).expanduser())
        self.dialogues = dialogues[:games]
        self._out = None if out is None else Path(out).expanduser()
        if self._out:
            inputs = {Path(path).expanduser().resolve() for path in (corpus, labels) if path}
            if {self._out.resolve(), self._out.resolve().parent} & inputs:
                raise InputError(f"--out {out} would write over the input. Choose another place.")
            require_writable(self._out)
        # Replies are kept beside the output, so that a broken-off job is not paid for twice.
        self.cache = None
        if self._out and self._seating.models:
            self.cache = self._out.with_suffix(".cache.sqlite")
        self.lines: list[dict[str, object]] = []

    def _keep_first_order(self, game: Game) -> None:
        self._recorded[game.id] = [
            (moves, seat, Beliefs(Belief.of(beliefs.first.values)))
            for moves, seat, beliefs in held_in(game)
            if beliefs.first
        ]

    async def run(
        self,
        concurrency: int,
        observer: Observer = lambda event: None,
        advance: Callable[[], object] = lambda: None,
    ) -> dict[str, Any]:
        """Fills `lines`, writes them, and returns the marks. `advance` follows each dialogue."""
        task, seating, out = self._task, self._seating, self._out
        lines, marks = dict[int, list[dict[str, object]]](), dict[int, Parts]()
        places, calibration = range(len(self.dialogues)), Calibration()
        async with ModelPool(concurrency, self.cache) as pool:

            async def mark(place: int) -> None:
                dialogue = self.dialogues[place]
                tracked = await track(task, dialogue, seating, pool, observer)
                marked = tracked.marked(task, self._recorded.get(dialogue.id, ()))
                calibration.add(marked)
                graded = task.grade(dialogue, tracked.after_utterances)
                marks[place] = {
                    **belief_scores(marked),
                    **graded,
                    "unreadable": tracked.unreadable(),
                }
                if "reader" in seating.models:
                    marks[place] = {
                        **marks[place],
                        "unreadable_claims": tracked.unreadable_claims(),
                    }
                lines[place] = list(tracked.lines())
                advance()

            await run_each(mark, places, concurrency)
        self.lines = [line for place in places for line in lines[place]]
        if out:
            write_output(out, "".join(f"{json.dumps(line)}\n" for line in self.lines))
        turns = sum(bool(played.utterance) for one in self.dialogues for played in one.history)
        values, intervals = _pooled([marks[place] for place in places])
        recorded = any(self._recorded.get(one.id) for one in self.dialogues)
        return {
            "dialogues": len(places),
            "turns": turns,
            "marks": in_order(calibration.errors() | values),
            "intervals": intervals,
            "second_order_against": "players" if recorded else "mind",
        }


def _pooled(by_dialogue: Sequence[Parts]) -> tuple[dict[str, float | None], dict[str, list[float]]]:
    """Each mark over the whole corpus, with an interval in which dialogues are the units."""
    marks, intervals = dict[str, float | None](), dict[str, list[float]]()
    for name in dict.fromkeys(name for one in by_dialogue for name in one):
        parts = [one.get(name, (0, 0)) for one in by_dialogue]
        sample = pooled_sample(parts, _is_percentage(parts) and not name.endswith("brier"))
        marks[name] = sample.value if sample else None
        if limits := sample and interval(sample):
            intervals[name] = list(limits)
    return marks, intervals


def _is_percentage(parts: Sequence[tuple[float, float]]) -> bool:
    """A task states no mark's range. Taking one for a percentage widens its interval."""
    if not all(0 <= above <= 100 * below + 1e-9 for above, below in parts):
        return False
    full = any(below and math.isclose(above, 100 * below) for above, below in parts)
    return full or all(above % 100 == 0 for above, _ in parts)
