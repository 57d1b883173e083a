"""The training loop of one stage, and the checkpoint from which it resumes."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import get_cosine_schedule_with_warmup

from minddial.environments import InputError, MindDialError, Task
from minddial.environments.files import atomic_write

from ..models.local.loading import out_of_memory
from .batches import training_batches, validation_batch
from .examples import Trajectory
from .layout import write_input
from .learner import Learner
from .manifest import Losses
from .packing import Encoded, Pack, pack
from .recipe import Recipe

CHECKPOINT_SECONDS = 120
CHECKPOINT_VERSION = 1
_VALIDATIONS = 4
_WARM_UP = 0.05


@dataclass(frozen=True, slots=True)
class Step:
    """A step that has just been taken."""

    stage: int
    done: int
    total: int
    loss: float
    validation_loss: float | None
    """The latest one, which may be some steps old."""


@contextmanager
def memory_advice() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not out_of_memory(error):
            raise
        raise MindDialError(
            "Training ran out of memory. Free some and run the command again, or start in a new "
            "folder with --method lora, fewer --layers, a lower --max-length, --dtype bfloat16 or "
            "a smaller model. The batch size makes no difference."
        ) from None


class Trainer:
    """Trains stage after stage. Stages and steps that the checkpoint holds are not run again."""

    def __init__(
        self, task: Task[Any], recipe: Recipe, checkpoint: Path, on_step: Callable[[Step], None]
    ) -> None:
        self._task = task
        self.learner = Learner(recipe)
        self._recipe = recipe
        self._checkpoint = checkpoint
        self._on_step = on_step
        self._losses: dict[int, Losses] = {}
        self._resumed: dict[str, object] = {}
        if checkpoint.exists():
            self._resume()

    async def train(
        self, stage: int, training: Sequence[Trajectory], held_out: Sequence[Trajectory]
    ) -> Losses:
        recipe = self._recipe
        batches = training_batches(training, recipe, stage)
        losses = self._losses.setdefault(stage, Losses())
        if len(losses.training) == len(batches):
            return losses
        validation = self._packs(validation_batch(held_out, recipe, stage))
        weights = list(self.learner.weights.values())
        optimizer = torch.optim.AdamW(
            weights, recipe.learning_rate, betas=(0.9, 0.98), weight_decay=0, fused=True
        )
        # Counted from 1, so that neither the first step nor the last has a rate of zero.
        warm_up = max(1, round(_WARM_UP * len(batches)))
        schedule = get_cosine_schedule_with_warmup(optimizer, warm_up, len(batches) + 1)
        scaler = torch.amp.GradScaler(
            torch.device(self.learner.device).type, enabled=self.learner.dtype == "float16"
        )
        parts = {"optimizer": optimizer, "scaler": scaler}
        if losses.training:
            for name, part in parts.items():
                part.load_state_dict(self._resumed.pop(name))
        else:
            self._validate(losses, validation)
        saved = time.monotonic()
        for done in range(len(losses.training) + 1, len(batches) + 1):
            began = time.monotonic()
            torch.manual_seed(recipe.seed + done)
            rate = recipe.learning_rate * schedule.lr_lambdas[0](done)
            optimizer.param_groups[0]["lr"] = rate
            packs = self._packs(batches[done - 1])
            loss = self._step(packs, optimizer, scaler)
            losses.training.append(round(loss, 4))
            losses.tokens += sum(len(one.tokens) for one in packs)
            losses.moves += sum(len(one.paths) for one in packs)
            losses.seconds += time.monotonic() - began
            last = done == len(batches)
            if last or done % max(10, -(-len(batches) // _VALIDATIONS)) == 0:
                self._validate(losses, validation)
            if last or time.monotonic() - saved >= CHECKPOINT_SECONDS:
                self._save({} if last else {n: part.state_dict() for n, part in parts.items()})
                saved = time.monotonic()
            latest = next(reversed(losses.validation.values()), None)
            self._on_step(Step(stage, done, len(batches), loss, latest))
            await asyncio.sleep(0)  # Where a cancellation arrives.
        return losses

    def _step(
        self, packs: Sequence[Pack], optimizer: torch.optim.Optimizer, scaler: torch.amp.GradScaler
    ) -> float:
        self.learner.network.train()
        targets = sum(len(one.targets) for one in packs)
        total = torch.zeros((), device=self.learner.device)
        for one in packs:
            loss = self.learner.loss(one) / targets
            scaler.scale(loss).backward()
            total += loss.detach()
        if not total.isfinite():
            raise MindDialError(
                "The loss is no longer a number. Start again in a new folder with a lower "
                "learning rate, or with the dtype bfloat16 or float32."
            )
        scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(self.learner.weights.values(), 1.0)
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()
        return float(total)

    def _validate(self, losses: Losses, packs: Sequence[Pack]) -> None:
        if (loss := self.learner.mean_loss(packs)) is not None:
            losses.validation[len(losses.training)] = round(loss, 4)

    def _packs(self, batch: Sequence[Trajectory]) -> list[Pack]:
        room, branching = self._recipe.max_length, self.learner.branching
        return [
            one for trajectory in batch for one in pack(self._encoded(trajectory), room, branching)
        ]

    def _encoded(self, trajectory: Trajectory) -> list[Encoded]:
        recipe, learner = self._recipe, self.learner
        fits = learner.budget.fits
        return [
            learner.encode(
                write_input(self._task, recipe.layout, one.view, one.beliefs, fits), one.response
            )
            for one in trajectory
        ]

    def _save(self, parts: dict[str, object]) -> None:
        state = {
            "version": CHECKPOINT_VERSION,
            "weights": {name: weight.detach() for name, weight in self.learner.weights.items()},
            "losses": {stage: losses.model_dump_json() for stage, losses in self._losses.items()},
            **parts,
        }
        try:
            with atomic_write(self._checkpoint) as draft:
                torch.save(state, draft)
        except (OSError, RuntimeError) as error:
            raise MindDialError(
                f"Cannot write the checkpoint {self._checkpoint}: {str(error).splitlines()[0]}. "
                "Make room on the disk, and run the command again to go on from the last one."
            ) from None

    def _resume(self) -> None:
        try:
            state = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
            if state["version"] != CHECKPOINT_VERSION:
                raise ValueError
            self.learner.restore(state.pop("weights"))
            self._losses = {s: Losses.model_validate_json(j) for s, j in state["losses"].items()}
        except Exception as error:  # Unpickling fails in many ways.
            if out_of_memory(error):
                raise
            raise InputError(
                f"The checkpoint {self._checkpoint} is damaged, or is of another model or version. "
                "Delete it to train from the start."
            ) from None
        self._resumed = state
