"""The default players of a stored run, which it keeps when MindDial's own defaults change."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from minddial.agents.seating import default_speaker
from minddial.agents.specs import SeatSpec
from minddial.environments import Task

from ..records.run import GAMES, MANIFEST, Run


@dataclass(frozen=True)
class Defaults:
    """Fills in what a command leaves out, so that the command which began a run resumes it.

    A task without a planner or a mind of its own once got `baseline` and `mentions`.
    """

    seats: frozenset[tuple[str, str, str | None]] = frozenset()
    """For each stored seat: its task, its speaker, and the mind that it got by default, if any."""

    @classmethod
    def of(cls, folder: str | Path | None, begun: bool = False) -> "Defaults":
        """The defaults of the run in `folder`, or today's if it holds no scored game.

        A study is `begun`, and keeps its defaults, as soon as somebody has joined it.
        """
        path = Path(folder or "").expanduser()
        is_run = folder is not None and (path / MANIFEST).is_file() and (path / GAMES).is_file()
        if not is_run or not (begun or (path / GAMES).stat().st_size):
            return cls()
        seats = set()
        for stored in Run(path).manifest.cells.values():
            for number, spec in enumerate(map(SeatSpec.parse, stored.cell.seats), start=1):
                mind = None if "mind" in spec.keys else stored.settings.get(f"seat {number} mind")
                task = str(stored.settings.get("task"))
                seats.add((task, spec.speaker, None if mind is None else str(mind)))
        return cls(frozenset(seats))

    def speaker(self, task: Task[Any]) -> str:
        """Who fills the seats that the command leaves empty."""
        minds = self._minds(task, "baseline")
        # Only the general mind gives `bayes` to a task that has none, so `baseline` was asked for.
        is_recent = "bayes" in minds and not _has_own(task, "tracker")
        if minds and not is_recent and not _has_own(task, "strategy"):
            return "baseline"
        return default_speaker(task)

    def model_free_mind(self, task: Task[Any], spec: str) -> str | None:
        """The mind of a seat that names none and has no model to ask. None is today's default."""
        minds = self._minds(task, SeatSpec.parse(spec).speaker)
        return "mentions" if "mentions" in minds else None

    def _minds(self, task: Task[Any], speaker: str) -> set[str | None]:
        return {mind for name, who, mind in self.seats if (name, who) == (task.name, speaker)}


def _has_own(task: Task[Any], hook: str) -> bool:
    return getattr(type(task), hook) is not getattr(Task, hook) and bool(getattr(task, hook)())
