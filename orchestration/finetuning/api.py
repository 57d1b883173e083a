"""`minddial finetune` as a Python function."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from minddial.agents.training.recipe import Recipe
from minddial.environments import InputError
from minddial.environments.files import read_toml

from ..game.arguments import AnyTask, task_from
from ..game.blocking import run_blocking
from .job import Finetuning, Progress

Paths = str | Path | Sequence[str | Path]


def finetune(
    task: AnyTask,
    data: Paths,
    out: str | Path,
    *,
    stage2_data: Paths = (),
    recipe: str | Path | None = None,
    options: Mapping[str, object] | None = None,
    games: int = 0,
    export: bool = False,
    concurrency: int = 8,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    **settings: object,
) -> dict[str, Any]:
    """Fine-tunes a speaker, or resumes that, and returns what `finetune --json` prints.

    Args:
        task, options: As for `play`.
        data: Corpus files or run folders to learn from.
        out: A new folder for the model, or the folder of the job to resume.
        stage2_data: The data for stage 2, which adds beliefs. By default it is `data`.
        recipe: A TOML file of settings.
        games: How many games of self-play to score for the model card.
        export: Write the examples as chat JSON Lines, and train nothing.
        concurrency: The most model calls in flight.
        on_progress: Is called with the phase and the steps done.
        settings: Recipe settings, such as `model` or `epochs`. They override the file's.

    Example:
        >>> finetune("casino", "runs/teacher", "models/casino", method="lora", epochs=1)
    """
    if export and games:
        raise InputError("An export trains no model that could play. Leave out the games.")
    written = read_toml(Path(recipe).expanduser()) if recipe else {}
    job = Finetuning(
        task_from(task, options),
        distinct_paths(data),
        Path(out).expanduser(),
        Recipe.of(written, settings),
        distinct_paths(stage2_data),
        concurrency,
        on_progress,
    )
    if export:
        return {"out": str(job.out), **run_blocking(job.export())}
    return {"out": str(job.out), **run_blocking(job.run(games)).model_dump(mode="json")}


def distinct_paths(given: Paths) -> list[Path]:
    paths = [Path(p).expanduser() for p in ([given] if isinstance(given, str | Path) else given)]
    return list({path.resolve(): path for path in paths}.values())
