"""Seating a trained encoder."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from minddial.environments import InputError, Task, Tracker
from minddial.environments.curriculum import Passage, Scorer

from .folder import curriculum_of, fingerprint, read_manifest

PREFIX = "encoder:"


def encoder_tracker(task: Task[Any], name: str) -> tuple[Tracker, str]:
    """The tracker that `encoder:DIR` stands for, and the fingerprint of its weights."""
    if not name.removeprefix(PREFIX):
        raise InputError(f"'{name}' names no folder. Write it as {PREFIX}DIR.")
    folder = Path(name.removeprefix(PREFIX)).expanduser()
    curriculum, manifest = curriculum_of(task), read_manifest(folder, task)
    weights = fingerprint(folder)
    shape = len(manifest.subjects), len(manifest.labels)
    return curriculum.tracker(_scorer(folder.resolve(), shape, weights)), weights


@lru_cache(maxsize=4)
def _scorer(folder: Path, shape: tuple[int, int], weights: str) -> Scorer:
    """Seats may share it: it only ever sees public words, and gives the same answer to each."""
    from .network import Network

    network = Network.trained(folder, shape)

    # A tracker reads the whole dialogue again at every turn.
    @lru_cache(maxsize=8192)
    def score(passage: Passage) -> Sequence[Sequence[float]]:
        return tuple(map(tuple, network.read([passage])[0].tolist()))

    return score
