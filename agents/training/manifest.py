"""`minddial.json`: what a fine-tuned folder says of itself."""

from operator import not_
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, JsonValue

from minddial.environments.files import read_versioned

from .recipe import Recipe

MANIFEST = "minddial.json"


class Losses(BaseModel):
    """A stage's training so far. A loss is in nats for each token of a response."""

    training: list[float] = []
    validation: dict[int, float] = {}
    """By the steps taken before it was measured."""
    moves: int = 0
    tokens: int = 0
    seconds: float = 0


class Stage(BaseModel):
    number: int
    data: list[str]
    """The names of the files and runs, without their folders."""
    dialogues: int
    held_out: int
    recipe: Recipe
    losses: Losses
    beliefs: int = Field(default=0, exclude_if=not_)
    """How many beliefs the mind was asked for, and how many of those were unreadable."""
    unreadable_beliefs: int = Field(default=0, exclude_if=not_)


class SpeakerManifest(BaseModel):
    version: Literal[1] = 1
    """It covers the text of the layouts too: a model depends on every character of its input."""
    task: str
    task_version: int
    recipe: Recipe
    """Its `mind` and `level` are those that the model is seated with."""
    stages: list[Stage]
    """Oldest first, with those of a base model that was itself fine-tuned here."""
    self_play: dict[str, JsonValue] | None = None
    """The object that `minddial eval` prints, and the seed."""


def read_manifest(folder: Path) -> SpeakerManifest | None:
    """The manifest, or None if this is not the folder of a fine-tuned speaker."""
    path = folder.expanduser() / MANIFEST
    return read_versioned(path, SpeakerManifest, 1, "version") if path.is_file() else None
