"""`minddial finetune` as a Python function."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from minddial.agents.training.recipe import Recipe
from minddial.environments import InputError, Task, load_task
from minddial.environments.files import read_toml

from ..game.blocking import run_blocking
from .job import Finetuning, Progress

Paths = str | Path | Sequence[str | Path]


def finetune(
    task: str | Path | Task[Any],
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
    """Fine-tunes a speaker into `out`, or resumes that. Returns what `finetune --json` prints.

    `settings` are those of a recipe, and take the place of the ones in the `recipe` file.
    """
    if isinstance(task, Task) and options:
        raise InputError("A task object has its options already. Leave `options` out.")
    if export and games:
        raise InputError("An export trains no model that could play. Leave out the games.")
    written = read_toml(Path(recipe).expanduser()) if recipe else {}
    job = Finetuning(
        task if isinstance(task, Task) else load_task(str(task), options),
        _paths(data),
        Path(out).expanduser(),
        Recipe.of(written, settings),
        _paths(stage2_data),
        concurrency,
        on_progress,
    )
    if export:
        return {"out": str(job.out), "files": [str(path) for path in run_blocking(job.export())]}
    return {"out": str(job.out), **run_blocking(job.run(games)).model_dump(mode="json")}


def _paths(given: Paths) -> list[Path]:
    paths = [Path(p).expanduser() for p in ([given] if isinstance(given, str | Path) else given)]
    return list({path.resolve(): path for path in paths}.values())
