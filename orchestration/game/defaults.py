"""The default players of a stored run, which it keeps when MindDial's own defaults change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from minddial.agents.objects import PlayerObjects
from minddial.agents.seating import Seating, default_speaker
from minddial.agents.specs import SeatSpec
from minddial.environments import Task
from minddial.environments.general.defaults import planner_advice

from ..records.run import GAMES, MANIFEST, Run


@dataclass(frozen=True)
class Defaults:
    """Fills in what a command leaves out, so that the command which began a run resumes it.

    A task without a planner or a mind of its own once got `baseline` and `mentions`, and the
    general prompts were once others.
    """

    seats: frozenset[tuple[str, str, str | None]] = frozenset()
    """For each stored seat: its task, its speaker, and the mind that it got by default, if any."""
    speakers: Mapping[str, str | None] = field(default_factory=dict)
    """The default speaker by task. It is empty if none was needed, and None in an older run."""
    prompts: frozenset[tuple[str, str | None, str]] = frozenset()
    """For each prompted seat: its speaker, its own folder of prompts, and their fingerprint."""

    @classmethod
    def of(cls, folder: str | Path | None, begun: bool = False) -> "Defaults":
        """The defaults of the run in `folder`, or today's if it holds no scored game.

        A study is `begun`, and keeps its defaults, as soon as somebody has joined it.
        """
        path = Path(folder or "").expanduser()
        is_run = folder is not None and (path / MANIFEST).is_file() and (path / GAMES).is_file()
        if not is_run or not (begun or (path / GAMES).stat().st_size):
            return cls()
        seats, speakers, prompts = set(), {}, set()
        for stored in Run(path).manifest.cells.values():
            task = str(stored.settings.get("task"))
            speakers[task] = stored.cell.agent
            for number, spec in enumerate(map(SeatSpec.parse, stored.cell.seats), start=1):
                mind = None if "mind" in spec.keys else stored.settings.get(f"seat {number} mind")
                seats.add((task, spec.speaker, None if mind is None else str(mind)))
                if fingerprint := stored.settings.get(f"seat {number} prompts"):
                    prompts.add((spec.speaker, spec.keys.get("prompts"), str(fingerprint)))
        return cls(frozenset(seats), speakers, frozenset(prompts))

    def seating(self, task: Task[Any], spec: str, objects: PlayerObjects | None) -> Seating:
        """The seat of `spec`, with the mind and the prompts that it had by default."""
        seat = SeatSpec.parse(spec)
        mind = "mentions" if "mentions" in self._minds(task, seat.speaker) else None
        alike = (seat.speaker, seat.keys.get("prompts"))
        stored = [one[2] for one in self.prompts if one[:2] == alike]
        return Seating(task, spec, mind, objects, stored)

    def speaker(self, task: Task[Any]) -> str:
        """Who fills the seats that the command leaves empty."""
        recorded = self.speakers.get(task.name)
        if recorded is None and self._minds(task, "baseline") and not _has_own_planner(task):
            return "baseline"
        return recorded or default_speaker(task)

    def notes(self, task: Task[Any]) -> list[str]:
        """Says why the empty seats get `baseline`, if they do."""
        if self.speaker(task) != "baseline":
            return []
        advice = planner_advice(task)
        if advice is None:
            return [f"'{task.name}' is played by baseline, as when this run began."]
        return [f"The task '{task.name}' has no planner, so baseline plays it. {advice}"]

    def _minds(self, task: Task[Any], speaker: str) -> set[str | None]:
        return {mind for name, who, mind in self.seats if (name, who) == (task.name, speaker)}


def prompt_notes(seatings: Iterable[Seating]) -> list[str]:
    note = "This run goes on with the prompts that it began with. A new folder gets today's."
    return [note] if any(seating.has_older_prompts for seating in seatings) else []


def _has_own_planner(task: Task[Any]) -> bool:
    return type(task).strategy is not Task.strategy and task.strategy() is not None
