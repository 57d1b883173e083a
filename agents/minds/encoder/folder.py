"""The folder of a trained encoder: an ordinary Hugging Face one, with a head and a manifest."""

import hashlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined
from pydantic import BaseModel, Field

from minddial.environments import InputError, Task
from minddial.environments.curriculum import Curriculum
from minddial.environments.errors import missing_extra
from minddial.environments.files import read_versioned

from ...training.recipe import TrainingSettings

MANIFEST = "minddial-encoder.json"
HEAD = "head.safetensors"
VERSION = 1


class EncoderSettings(TrainingSettings):
    """Each field is an option of `minddial finetune --encoder`."""

    epochs: int = Field(default=2, ge=1)
    max_steps: int | None = Field(default=None, ge=1)
    batch_size: int = Field(default=3, ge=1)
    """In dialogues."""
    learning_rate: float = Field(default=1.5e-4, gt=0)
    validation: float = Field(default=8, ge=0, lt=100)
    """The percentage of the dialogues that is held out, to calibrate the scores on."""
    seed: int = Field(default=0, ge=0, lt=2**63)
    device: str | None = Field(default=None, pattern=r"^(cpu|cuda(:\d+)?)$")


class EncoderManifest(BaseModel):
    version: int = VERSION
    task: str
    subjects: tuple[str, ...]
    labels: tuple[str, ...]
    base: str
    data: list[str]
    """The names of the files and runs, without their folders."""
    dialogues: int
    held_out: int
    settings: EncoderSettings
    steps: int
    cpu_seconds: float
    losses: dict[str, float]
    """On the held-out dialogues: `untrained`, `trained` and `calibrated`."""

    def card(self) -> str:
        source = Path(__file__).with_name("card.jinja").read_text(encoding="utf-8")
        environment = Environment(undefined=StrictUndefined, trim_blocks=True)
        return environment.from_string(source).render(self.model_dump())


def curriculum_of(task: Task[Any]) -> Curriculum[Any]:
    """Raises `InputError` unless the task and this installation can have an encoder."""
    curriculum = task.curriculum()
    if curriculum is None:
        raise InputError(
            f"The task '{task.name}' has nothing for an encoder to learn: it declares no "
            "`curriculum`. Use another mind."
        )
    if not (find_spec("torch") and find_spec("transformers")):
        raise missing_extra("hf", "An encoder mind")
    return curriculum


def read_manifest(folder: Path, task: Task[Any]) -> EncoderManifest:
    """The manifest of an encoder that was trained for `task`. Raises `InputError`."""
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(
            f"{folder} is not the folder of a trained encoder. Make one with: "
            f"minddial finetune {task.name} --encoder MODEL --data FILE --out DIR"
        )
    manifest = read_versioned(path, EncoderManifest, VERSION, "version")
    if manifest.task != task.name:
        raise InputError(
            f"{folder} was trained for '{manifest.task}', not '{task.name}'. Train another."
        )
    curriculum = curriculum_of(task)
    if (manifest.subjects, manifest.labels) != (curriculum.subjects, curriculum.labels):
        raise InputError(f"{folder} was trained to read other things than today's. Train it again.")
    return manifest


def fingerprint(folder: Path) -> str:
    """Tells a folder from its retrained self."""
    try:
        return hashlib.sha256((folder / HEAD).read_bytes()).hexdigest()[:16]
    except OSError as error:
        raise InputError(
            f"Cannot read {folder / HEAD}: {error.strerror}. Copy the folder again."
        ) from None
