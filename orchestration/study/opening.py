"""Beginning a study in a folder, or taking it up again there with the same settings."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue

from minddial.environments import InputError

from ..game.defaults import Defaults
from ..game.loaded_cell import LoadedCell
from ..records.run import MANIFEST
from ..records.settings import require_same
from ..records.store import Store, open_store
from .design import Design, cells_of, read_design
from .folder import FORMAT, StoredStudy, is_study, read_participants, read_study, write_study
from .rows import RECRUIT

_FIXED = ("title", "consent", "instructions", "max_message", "reply_seconds", "spare_games")


@dataclass(frozen=True)
class Study:
    design: Design
    stored: StoredStudy
    loaded_cells: Mapping[str, LoadedCell]
    """By condition."""
    folder: Path


def prepare(file: str | Path, out: str | Path | None) -> Study:
    """Checks the file, and that it fits the folder. It writes nothing."""
    path = Path(file).expanduser()
    design = read_design(path)
    folder = Path("runs", path.stem) if out is None else Path(out).expanduser()
    earlier = read_study(folder) if is_study(folder) else None
    if earlier is None and (folder / MANIFEST).exists():
        raise InputError(f"{folder} holds a run that is no study. Choose another with --out.")
    # With a seed that can be guessed, a participant could work out the partner's table.
    seed = earlier.seed if earlier else secrets.randbits(48)
    seed = seed if design.seed is None else design.seed
    begun = bool(earlier and read_participants(folder))
    loaded_cells = cells_of(design, path, seed, Defaults.of(folder, begun))
    questions = design.questions or dict(next(iter(loaded_cells.values())).task.questions)
    if not questions:
        raise InputError(f"{path} has no [questions], and its task has none either. Add some.")
    if design.participant_parameter and RECRUIT in map(str.lower, questions):
        raise InputError(f"{path}: The report has a '{RECRUIT}' already. Rename that question.")

    settings: dict[str, JsonValue] = {name: getattr(design, name) for name in _FIXED}
    if design.participant_parameter:
        settings["participant_parameter"] = design.participant_parameter
    settings["the list of conditions"] = ", ".join(loaded_cells)
    settings["the list of questions"] = ", ".join(questions)
    settings |= {f"the question '{name}'": text for name, text in questions.items()}
    for condition, loaded in loaded_cells.items():
        settings |= {f"{name} of '{condition}'": value for name, value in loaded.settings().items()}
    if earlier and begun:
        require_same(folder, "participants of a study", earlier.settings, settings)
    stored = StoredStudy(FORMAT, design.title, seed, tuple(loaded_cells), questions, settings)
    return Study(design, stored, loaded_cells, folder)


@contextmanager
def opened(study: Study) -> Iterator[Store]:
    cells = {name: loaded.stored() for name, loaded in study.loaded_cells.items()}
    with open_store(study.folder, cells) as store:
        write_study(study.folder, study.stored)
        yield store
