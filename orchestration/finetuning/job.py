"""A fine-tuning job: from dialogues, through both stages, to a folder that can take a seat."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import JsonValue
from pydantic_core import from_json, to_json

from minddial.agents.models import pool as models
from minddial.agents.models.protocol import ModelSpec
from minddial.agents.seating import Seating
from minddial.agents.training.card import write_card
from minddial.agents.training.manifest import MANIFEST, SpeakerManifest, Stage, read_manifest
from minddial.agents.training.recipe import Recipe
from minddial.environments import InputError, MindDialError, Task
from minddial.environments.files import atomic_write, read_json

from ..game.loaded_cell import LoadedCell
from ..records.cell import Cell
from ..records.game import HISTORY, VIEW
from ..records.settings import require_same
from ..records.store import open_store
from ..running.batch import require_concurrency
from ..running.evaluation import Evaluation, Resources
from .annotation import Annotator
from .data import StageData, export, stage_data, unused_seed

WORK = "training"
JOB_FORMAT = 1


@dataclass(frozen=True, slots=True)
class Progress:
    phase: str
    done: int = 0
    total: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Finetuning:
    """Running the same job again resumes it."""

    task: Task[Any]
    data: Sequence[Path]
    out: Path
    recipe: Recipe = field(default_factory=Recipe)
    stage2_data: Sequence[Path] = ()
    """By default, `data`."""
    concurrency: int = 8
    on_progress: Callable[[Progress], None] = lambda progress: None

    async def export(self) -> dict[str, object]:
        """Writes the examples as chat JSON Lines, in place of any earlier export."""
        seating, stages = self._prepare()
        with self._folder():
            stages = await self._annotated(seating, stages, whole=True)
            # An old validation file could hold lines that are now among those to train on.
            for name in ("stage[12].jsonl", "stage[12]-validation.jsonl"):
                for old in self.out.glob(name):
                    old.unlink()
            files = [
                str(path)
                for stage in stages
                for path in export(self.task, stage, self.recipe, self.out)
            ]
        return {"files": files, **stages[-1].belief_counts()}

    async def run(self, games: int = 0) -> SpeakerManifest:
        """Trains and saves the model, then plays `games` of self-play for its card."""
        recipe = self.recipe
        models.check(ModelSpec("hf", recipe.model, device=recipe.device, dtype=recipe.dtype))
        if games < 0:
            raise InputError(f"The number of games cannot be {games}. Give 0 or more.")
        if "," in str(self.out):
            raise InputError(f"A seat spec cannot name {self.out}. Choose a path with no comma.")
        seating, stages = self._prepare()
        with self._folder():
            self._claim(seating, stages)
            for stale in (self.out / WORK).glob(".checkpoint.pt.*"):  # A killed job left these.
                stale.unlink()
            manifest = read_manifest(self.out) if (self.out / "config.json").exists() else None
            if manifest is None:
                manifest = await self._train(seating, await self._annotated(seating, stages))
            (self.out / WORK / "checkpoint.pt").unlink(missing_ok=True)
            if games:
                manifest = manifest.model_copy(
                    update={"self_play": await self._play(manifest, games)}
                )
                _describe(manifest, self.out)
            return manifest

    def _prepare(self) -> tuple[Seating, list[StageData]]:
        recipe, task = self.recipe, self.task
        require_concurrency(self.concurrency)
        sources = {1: self.data, 2: self.stage2_data or self.data}
        numbers = [number for number in sources if recipe.step_limit(number) != 0]
        if not numbers:
            raise InputError("Both stages have 0 steps, so there is nothing to do. Allow one some.")
        # Without stage 2 the model never sees a belief, and must not be seated with any.
        level = recipe.level if 2 in numbers else "none"
        mind = f",mind={recipe.mind}" if recipe.mind and level != "none" else ""
        seating = Seating(task, f"baseline,level={level}{mind}", self._earlier_mind())
        seating.check_models()
        self.on_progress(Progress("Reading the dialogues"))
        return seating, [stage_data(task, recipe, number, sources[number]) for number in numbers]

    def _earlier_mind(self) -> str | None:
        """Training that began when a task without a tracker got `mentions` goes on with it."""
        path = self.out / WORK / "job.json"
        stored = read_json(path) if path.is_file() and self._begun else None
        return "mentions" if isinstance(stored, dict) and stored.get("mind") == "mentions" else None

    @property
    def _begun(self) -> bool:
        return (self.out / WORK / "checkpoint.pt").exists() or (self.out / "config.json").exists()

    @contextmanager
    def _folder(self) -> Iterator[None]:
        work = self.out / WORK
        try:
            if self.out.exists() and not work.is_dir() and any(self.out.iterdir()):
                raise InputError(f"{self.out} holds other files. Choose a new or empty folder.")
            work.mkdir(parents=True, exist_ok=True)
            with FileLock(work / ".lock", blocking=False):
                yield
        except Timeout:
            raise InputError(
                f"Another process is working in {self.out}. Wait for it, or choose another folder."
            ) from None
        except NotADirectoryError:
            raise InputError(f"{self.out} is not a folder. Give a folder for the model.") from None
        except OSError as error:
            raise MindDialError(
                f"Cannot write to {self.out}: {error.strerror or error}. Make room or choose "
                "another folder, and run the command again."
            ) from None

    def _claim(self, seating: Seating, stages: Sequence[StageData]) -> None:
        """Refuses to go on from training that had other settings or other data."""
        settings = {
            "format": JOB_FORMAT,
            "task": self.task.name,
            **self.recipe.model_dump(exclude={"mind", "device"}),
            **seating.settings,
            **{f"stage {stage.number}'s data": _digest(stage) for stage in stages},
        }
        path, new = self.out / WORK / "job.json", from_json(to_json(settings))
        if not self._begun:
            path.write_bytes(to_json(new, indent=2))
            return
        old = read_json(path)
        require_same(self.out, "training", old if isinstance(old, dict) else {}, new)

    async def _annotated(
        self, seating: Seating, stages: Sequence[StageData], whole: bool = False
    ) -> list[StageData]:
        """A mind may charge for each call, so it gets only the trajectories that will be read."""
        *earlier, last = stages
        if seating.mind() is None:
            return list(stages)
        wanted = [*last.training, *last.held_out] if whole else last.read_by(self.recipe)
        async with models.ModelPool(self.concurrency) as pool:
            annotator = Annotator(
                seating, pool, self.out / WORK / "beliefs.jsonl", self.concurrency
            )
            trajectories = await annotator.annotate(
                wanted,
                lambda done, total: self.on_progress(Progress("Annotating", done, total)),
            )
        last = last.replacing(wanted, trajectories)
        beliefs, unreadable = last.belief_counts().values()
        if unreadable:
            self.on_progress(Progress(f"{unreadable} of {beliefs} beliefs were unreadable"))
        return [*earlier, last]

    async def _train(self, seating: Seating, stages: Sequence[StageData]) -> SpeakerManifest:
        from minddial.agents.training.trainer import Step, Trainer, memory_advice

        def report(step: Step) -> None:
            note = f"loss {step.loss:.3f}"
            if step.validation_loss is not None:
                note += f", validation {step.validation_loss:.3f}"
            self.on_progress(Progress(f"Stage {step.stage}", step.done, step.total, note))

        task, work = self.task, self.out / WORK
        mind = seating.mind_name if seating.mind() else None
        recipe = self.recipe.model_copy(update={"mind": mind, "level": seating.level})
        base = read_manifest(Path(recipe.model))
        history = list(base.stages) if base else []
        self.on_progress(Progress(f"Loading {recipe.model}"))
        with memory_advice():
            trainer = Trainer(self.task, recipe, work / "checkpoint.pt", report)
            for stage in stages:
                history.append(
                    Stage(
                        number=stage.number,
                        data=[path.resolve().name for path in stage.sources],
                        dialogues=stage.dialogues,
                        held_out=stage.held_out_dialogues,
                        recipe=recipe,
                        **stage.belief_counts(),
                        losses=await trainer.train(stage.number, stage.training, stage.held_out),
                    )
                )
            self.on_progress(Progress("Saving"))
            draft = work / "model"
            shutil.rmtree(draft, ignore_errors=True)
            trainer.learner.save(draft)
        manifest = SpeakerManifest(
            task=task.name, task_version=task.version, recipe=recipe, stages=history
        )
        _describe(manifest, draft)
        # config.json makes the folder a model, so it comes last.
        for path in sorted(draft.iterdir(), key=lambda path: path.name == "config.json"):
            path.replace(self.out / path.name)
        draft.rmdir()
        return manifest

    async def _play(self, manifest: SpeakerManifest, games: int) -> dict[str, JsonValue]:
        recipe = self.recipe
        mind = manifest.recipe.mind and (recipe.mind or manifest.recipe.mind)
        keys = {"device": recipe.device, "dtype": recipe.dtype, "mind": mind}
        spec = ",".join([f"hf:{self.out}", *(f"{k}={v}" for k, v in keys.items() if v)])
        seed = unused_seed([*self.data, *self.stage2_data])
        loaded = LoadedCell(Cell(self.task.name, agent=spec, seed=seed), self.task)
        label, pool = loaded.cell.label, models.ModelPool(self.concurrency)
        with open_store(self.out / WORK / "self-play", {label: loaded.stored()}) as store:
            evaluation = Evaluation([loaded], games, store, pool)
            summary = evaluation.summaries[label]
            await evaluation.play(
                Resources(self.concurrency),
                on_game=lambda game: self.on_progress(Progress("Self-play", summary.games, games)),
            )
        return {"seed": seed, **summary.as_json()}


def _digest(stage: StageData) -> str:
    digest = sha256()
    for trajectory in (*stage.training, *stage.held_out):
        moves = [(HISTORY.dump_python(one.view.history), one.response) for one in trajectory]
        digest.update(to_json(moves))
        digest.update(VIEW.dump_json(trajectory[-1].view))
    return f"{stage.dialogues} dialogues ({digest.hexdigest()[:8]})"


def _describe(manifest: SpeakerManifest, folder: Path) -> None:
    texts = {MANIFEST: manifest.model_dump_json(indent=2) + "\n", "README.md": write_card(manifest)}
    for name, text in texts.items():
        with atomic_write(folder / name) as draft:
            draft.write_text(text, encoding="utf-8")
