"""Which scripts a stage reads, and in what order."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from .examples import Script
from .recipe import Recipe


def training_batches(scripts: Sequence[Script], recipe: Recipe, stage: int) -> list[list[Script]]:
    """A batch for each step. It is full once it holds `batch_size` moves, of whole scripts."""
    batches = (
        batch
        for epoch in range(recipe.epochs)
        for batch in _filled(scripts, f"{recipe.seed}/{stage}/{epoch}", recipe.batch_size)
    )
    return list(islice(batches, recipe.step_limit(stage)))


def validation_batch(scripts: Sequence[Script], recipe: Recipe, stage: int) -> list[Script]:
    """The held-out scripts on which the loss is measured, the same ones each time."""
    return next(_filled(scripts, f"{recipe.seed}/{stage}/0", max(48, 4 * recipe.batch_size)), [])


def _filled(scripts: Sequence[Script], seed: str, size: int) -> Iterator[list[Script]]:
    batch: list[Script] = []
    for script in Random(seed).sample(list(scripts), len(scripts)):
        batch.append(script)
        if sum(map(len, batch)) >= size:
            yield batch
            batch = []
    if batch:
        yield batch
