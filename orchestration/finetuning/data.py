"""Dialogues to learn from: those of a corpus file, or the games of a stored run."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from minddial.agents.specs import SeatSpec
from minddial.agents.training.batches import training_batches, validation_batch
from minddial.agents.training.examples import (
    Demonstration,
    Trajectory,
    sample,
    scenario_trajectories,
    split,
    trajectories,
    with_outcome,
)
from minddial.agents.training.layout import write_input
from minddial.agents.training.recipe import Recipe
from minddial.environments import InputError, Task
from minddial.environments.errors import unknown_name
from minddial.environments.files import atomic_write

from ..corpora.dialogues import is_run, played_dialogues
from ..records.current_beliefs import by_subject
from ..records.run import Run


@dataclass(frozen=True)
class StageData:
    number: int
    sources: Sequence[Path]
    dialogues: int
    held_out_dialogues: int
    training: Sequence[Trajectory]
    held_out: Sequence[Trajectory]

    def read_by(self, recipe: Recipe) -> list[Trajectory]:
        """The trajectories that training reaches within its steps, or validates on."""
        batches = training_batches(self.training, recipe, self.number)
        batches.append(validation_batch(self.held_out, recipe, self.number))
        return list(
            {id(trajectory): trajectory for batch in batches for trajectory in batch}.values()
        )

    def belief_counts(self) -> dict[str, int]:
        """How many beliefs its examples hold, and how many of those are unreadable."""
        examples = (one for trajectory in (*self.training, *self.held_out) for one in trajectory)
        held = [
            belief for one in examples for belief in by_subject(one.view.seat, one.beliefs).values()
        ]
        return {"beliefs": len(held), "unreadable_beliefs": sum(b.unreadable for b in held)}

    def replacing(self, old: Sequence[Trajectory], new: Sequence[Trajectory]) -> "StageData":
        swaps = dict(zip(map(id, old), new, strict=True))
        training, held_out = (
            [swaps.get(id(trajectory), trajectory) for trajectory in part]
            for part in (self.training, self.held_out)
        )
        return replace(self, training=training, held_out=held_out)


def stage_data(task: Task[Any], recipe: Recipe, number: int, sources: Sequence[Path]) -> StageData:
    """A stage's examples, as yet without beliefs."""
    found = [demo for path in sources for demo in _demonstrations(task, path, recipe.teacher)]
    kept = with_outcome(found, recipe.outcome)
    training, held_out = split(task, kept, recipe.validation)
    names = ", ".join(map(str, sources))
    if not found:
        raise InputError(f"There is no finished dialogue in {names}. Give data that holds some.")
    if not kept:
        raise InputError(
            f"Of the {len(found)} dialogues in {names}, none has a move to learn and the outcome "
            "that was asked for. Give other data, or keep every outcome with --outcome all."
        )
    if not training:
        raise InputError(
            f"Every scenario in {names} is held out for validation. Give more dialogues, or "
            "lower --validation."
        )
    if number == 2:
        training = sample(training, recipe.share, recipe.seed)
        held_out = sample(held_out, recipe.share, recipe.seed)
    grouped = scenario_trajectories if recipe.group == "scenario" else trajectories
    return StageData(
        number,
        sources,
        len(training),
        len(held_out),
        list(grouped(task, training)),
        list(grouped(task, held_out)),
    )


def unused_seed(sources: Iterable[Path]) -> int:
    """A seed from which none of these runs drew its scenarios."""
    runs = [Run(path) for path in sources if is_run(path)]
    return 1 + max((c.cell.seed for run in runs for c in run.manifest.cells.values()), default=0)


def export(task: Task[Any], data: StageData, recipe: Recipe, folder: Path) -> Iterator[Path]:
    """Writes a line of chat for each move, and yields each file once it is whole."""
    for suffix, part in (("", data.training), ("-validation", data.held_out)):
        if not part:
            continue
        path = folder / f"stage{data.number}{suffix}.jsonl"
        with atomic_write(path) as draft, draft.open("w", encoding="utf-8") as file:
            for example in (example for trajectory in part for example in trajectory):
                prompt = write_input(task, recipe.layout, example.view, example.beliefs)
                messages = [
                    {"role": "user", "content": prompt},
                    {"role": "assistant", "content": example.response.strip()},
                ]
                file.write(json.dumps({"messages": messages}) + "\n")
        yield path


def _demonstrations(task: Task[Any], path: Path, teacher: str | None) -> Iterator[Demonstration]:
    if is_run(path):
        yield from _played(task, Run(path), teacher)
        return
    for dialogue in task.dialogues(path):
        state = task.recorded(dialogue)
        score = task.score(state)
        yield Demonstration(state, tuple(range(task.seats)), score.success, bool(score.points))


def _played(task: Task[Any], run: Run, teacher: str | None) -> Iterator[Demonstration]:
    wanted = teacher and str(SeatSpec.parse(teacher))
    players: set[str] = set()
    for game, dialogue in played_dialogues(task, run):
        setup, score = game.setup, game.outcome.score
        if score is None:
            continue
        names = [{spec, SeatSpec.parse(spec).speaker} for spec in setup.seats]
        players.update(*names)
        seats = tuple(seat for seat, name in enumerate(names) if not wanted or wanted in name)
        state = task.start(dialogue.scenario, game.views[0].max_turns, setup.opener)
        # The record knows the task's options, and the task knows how its slots are asked for.
        openings = state.openings if state.openings == game.views else game.views
        state = replace(state, openings=openings, history=game.history)
        yield Demonstration(state, seats, score.success, bool(score.points))
    if wanted and players and wanted not in players:
        raise unknown_name(f"teacher in {run.folder}:", wanted, sorted(players))
