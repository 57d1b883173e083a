"""Which trajectories a stage reads, and in what order."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from .examples import Trajectory
from .recipe import Recipe


def training_batches(
    trajectories: Sequence[Trajectory], recipe: Recipe, stage: int
) -> list[list[Trajectory]]:
    """A batch for each step: whole trajectories, until there are `batch_size` moves."""
    batches = (
        batch
        for epoch in range(recipe.epochs)
        for batch in _filled(trajectories, f"{recipe.seed}/{stage}/{epoch}", recipe.batch_size)
    )
    return list(islice(batches, recipe.step_limit(stage)))


def validation_batch(
    trajectories: Sequence[Trajectory], recipe: Recipe, stage: int
) -> list[Trajectory]:
    """The held-out trajectories on which the loss is measured, the same ones each time."""
    return next(
        _filled(trajectories, f"{recipe.seed}/{stage}/0", max(48, 4 * recipe.batch_size)), []
    )


def _filled(trajectories: Sequence[Trajectory], seed: str, size: int) -> Iterator[list[Trajectory]]:
    batch: list[Trajectory] = []
    for trajectory in Random(seed).sample(list(trajectories), len(trajectories)):
        batch.append(trajectory)
        if sum(map(len, batch)) >= size:
            yield batch
            batch = []
    if batch:
        yield batch
