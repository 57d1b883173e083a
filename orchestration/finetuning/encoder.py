"""`minddial finetune --encoder`: from recorded dialogues to the folder of an encoder mind."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from minddial.agents.minds.encoder.folder import (
    MANIFEST,
    EncoderManifest,
    EncoderSettings,
    curriculum_of,
)
from minddial.environments import InputError, MindDialError
from minddial.environments.files import atomic_write

from ..corpora.dialogues import read_dialogues
from ..game.arguments import AnyTask, task_from
from .api import Paths, distinct_paths
from .job import Progress


def finetune_encoder(
    task: AnyTask,
    data: Paths,
    out: str | Path,
    encoder: str,
    *,
    options: Mapping[str, object] | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    **settings: object,
) -> dict[str, Any]:
    """Trains the mind `encoder:OUT`, and returns what `finetune --encoder --json` prints.

    Args:
        task, options: As for `play`. The task must have a `curriculum`.
        data: Corpus files or run folders to learn from.
        out: A new or empty folder for the mind.
        encoder: The pretrained text encoder to start from, by name or folder.
        on_progress: Is called with the phase and the steps done.
        settings: Training settings, such as `epochs` or `learning_rate`.

    Example:
        >>> finetune_encoder("casino", "casino_train.json", "minds/casino", "distilroberta-base")
    """
    task, paths = task_from(task, options), distinct_paths(data)
    curriculum, chosen, folder = (
        curriculum_of(task),
        EncoderSettings.of(settings),
        Path(out).expanduser(),
    )
    with _draft(folder) as draft:
        on_progress(Progress("Reading the dialogues"))
        dialogues = [one for path in paths for one in read_dialogues(task, path)]
        dialogues = [one for one in dialogues if curriculum.example(one, None).choices]
        if not dialogues:
            raise InputError("Nothing is said in these dialogues, so there is nothing to learn.")
        Random(chosen.seed).shuffle(dialogues)
        cut = int(len(dialogues) * chosen.validation / 100)
        held_out, taught = dialogues[:cut], dialogues[cut:]
        steps = chosen.epochs * math.ceil(len(taught) / chosen.batch_size)
        steps = min(steps, chosen.max_steps or steps)

        on_progress(Progress("Loading the encoder"))
        from minddial.agents.minds.encoder.learning import calibrate, train
        from minddial.agents.minds.encoder.network import Network

        started = time.process_time()
        shape = len(curriculum.subjects), len(curriculum.labels)
        network = Network(encoder, shape, chosen.device)
        recent: list[float] = []
        for step, loss in enumerate(
            train(network, lambda rng: [curriculum.example(d, rng) for d in taught], steps, chosen),
            1,
        ):
            recent = [*recent[-29:], loss]
            on_progress(Progress("Training", step, steps, f"loss {sum(recent) / len(recent):.3f}"))
        examples = [curriculum.example(one, None) for one in held_out]
        losses = calibrate(network, examples) if examples else {}
        manifest = EncoderManifest(
            task=task.name,
            subjects=curriculum.subjects,
            labels=curriculum.labels,
            base=Path(encoder).name if Path(encoder).expanduser().is_dir() else encoder,
            data=[path.name for path in paths],
            dialogues=len(taught),
            held_out=len(held_out),
            settings=chosen,
            steps=steps,
            cpu_seconds=round(time.process_time() - started, 1),
            losses=losses,
        )
        network.save(draft)
        (draft / "README.md").write_text(manifest.card(), encoding="utf-8")
        (draft / MANIFEST).write_text(manifest.model_dump_json(indent=2), encoding="utf-8")
    return {"out": str(folder), "mind": f"encoder:{folder}", **manifest.model_dump(mode="json")}


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    """A place to write in, found before any training. It becomes `folder` whole or not at all."""
    if "," in str(folder):
        raise InputError(f"A seat spec cannot name {folder}. Choose a path with no comma.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} holds other files. Choose a new or empty folder.")
    target = folder.resolve()
    try:
        with atomic_write(target) as draft:
            draft.mkdir(parents=True)
            yield draft
            if target.exists():
                target.rmdir()
    except OSError as error:
        raise MindDialError(f"Cannot write {folder}: {error.strerror}. Choose another.") from None
