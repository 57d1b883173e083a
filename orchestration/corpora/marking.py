"""The job behind `beliefs`: from a corpus file or a run to a mind's marks and lines."""

import json
from collections.abc import Callable
from contextlib import aclosing
from pathlib import Path
from typing import Any

from minddial.agents.models.pool import ModelPool
from minddial.environments import InputError, Task

from ..records.events import Observer
from ..records.writing import require_writable, write_output
from .dialogues import read_dialogues
from .labels import with_labels
from .tracking import Marks, mind_seating, track


class Marking:
    """Everything is checked on creation, so that no model is paid for a job that cannot end."""

    def __init__(
        self,
        task: Task[Any],
        corpus: str | Path,
        mind: str | None,
        labels: str | Path | None,
        games: int | None,
        out: str | Path | None,
    ) -> None:
        if games is not None and games < 1:
            raise InputError(f"The number of games must be 1 or more, not {games}.")
        self._task, self._seating = task, mind_seating(task, mind)
        dialogues = read_dialogues(task, corpus)
        if labels is not None:
            dialogues = with_labels(task, dialogues, Path(labels).expanduser())
        self.dialogues = dialogues[:games]
        self._out = None if out is None else Path(out).expanduser()
        if self._out:
            inputs = {Path(path).expanduser().resolve() for path in (corpus, labels) if path}
            if {self._out.resolve(), self._out.resolve().parent} & inputs:
                raise InputError(f"--out {out} would write over the input. Choose another place.")
            require_writable(self._out)
        self.lines: list[dict[str, object]] = []

    async def run(
        self,
        concurrency: int,
        observer: Observer = lambda event: None,
        advance: Callable[[], object] = lambda: None,
    ) -> dict[str, Any]:
        """Fills `lines`, writes them, and returns the marks. `advance` follows each dialogue."""
        task, seating, out, marks = self._task, self._seating, self._out, Marks(self._task)
        # Replies are kept beside the output, so that a broken-off job is not paid for twice.
        cache = out.with_suffix(".cache.sqlite") if out and seating.models else None
        async with (
            ModelPool(concurrency, cache) as pool,
            aclosing(track(task, self.dialogues, seating, pool, concurrency, observer)) as results,
        ):
            async for tracked in results:
                marks.add(tracked)
                self.lines += tracked.lines()
                advance()
        if out:
            write_output(out, "".join(f"{json.dumps(line)}\n" for line in self.lines))
        return marks.as_json()
