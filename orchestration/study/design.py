"""A study's TOML file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from minddial.environments import InputError
from minddial.environments.files import read_toml
from minddial.environments.task import MAX_UTTERANCE

from ..experiments.keys import known_keys, require_placed
from ..game.defaults import Defaults
from ..game.loaded_cell import LoadedCell
from ..game.paths import beside, placed_name, placed_options, placed_spec
from ..records.cell import Cell
from .recruiting import check_recruiting
from .rows import COLUMNS

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50_000)]
_NAME = re.compile(r"\w[\w. -]{0,59}")
_MISSING = {
    "task": 'task = "TASK"',
    "consent": 'consent = """What participants agree to."""',
    "conditions": '[conditions], and under it a line like NAME = "SPEC" for each',
}


class Design(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False)

    task: Text
    consent: Text
    conditions: Annotated[dict[str, Text], Field(min_length=1, max_length=12)]
    title: Text = "A study of dialogue games"
    instructions: Text = (
        "You play by chat, taking turns. The rules stay on the screen while you play. "
        "After each game we ask you a few questions about it."
    )
    questions: Annotated[dict[str, Text], Field(min_length=1, max_length=50)] | None = None
    options: dict[str, Any] = {}
    data: Text | None = None
    seed: int | None = None
    max_turns: int | None = None
    max_message: Annotated[int, Field(ge=1, le=MAX_UTTERANCE)] = 300
    reply_seconds: Annotated[float, Field(ge=0, le=60)] = 1.5
    spare_games: Annotated[int, Field(ge=0, le=20)] = 2
    max_participants: Annotated[int, Field(ge=0, le=100_000)] = 100
    idle_minutes: Annotated[float, Field(gt=0, le=10_000)] = 15
    completion_code: Text | None = None
    completion_url: Text | None = None
    participant_parameter: Text | None = None
    frame_origins: Annotated[list[Text], Field(max_length=50)] = []

    @property
    def max_games(self) -> int:
        """The most that one participant plays."""
        return len(self.conditions) + self.spare_games


def read_design(path: Path) -> Design:
    given = read_toml(path)
    try:
        table = known_keys(given, Design.model_fields, "key")
        for key in ("conditions", "questions"):
            if isinstance(table.get(key), dict):
                _check_names(key, table[key])
        if type(table.get("completion_code")) is int:
            table["completion_code"] = str(table["completion_code"])
        if isinstance(table.get("frame_origins"), str):
            table["frame_origins"] = [table["frame_origins"]]
        design = Design.model_validate(table)
        check_recruiting(design.participant_parameter, design.completion_url, design.frame_origins)
        return design
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"]))
        if problem["type"] == "missing":
            raise InputError(f"{path} has no {key}. Add {_MISSING[key]}") from None
        fix = f"Write {_MISSING[key]}" if key in _MISSING else problem["msg"]
        raise InputError(f"{path}: {key} cannot be {problem['input']!r:.60}. {fix}.") from None


def cells_of(design: Design, path: Path, seed: int, defaults: Defaults) -> dict[str, LoadedCell]:
    """A loaded cell for each condition, with the participant in the first seat."""
    folder, loaded_cells = path.parent, {}
    try:
        task = placed_name(folder, design.task)
        options = placed_options(folder, task, design.options)
        data = design.data and beside(folder, design.data)
        for name, text in design.conditions.items():
            agent = placed_spec(folder, text).text()
            cell = Cell(task, ("human",), agent, options, design.max_turns, seed, data, label=name)
            loaded = loaded_cells[name] = LoadedCell(cell, defaults=defaults)
            if any(seating.is_person for seating in loaded.seatings[1:]):
                raise InputError(f"The condition '{name}' seats a person. Give it an agent.")
            if loaded.available is not None and loaded.available < design.max_games:
                raise InputError(
                    f"A participant may play {design.max_games} games, and {design.data} has only "
                    f"{loaded.available} scenarios. Give a larger file, or fewer spare_games."
                )
            loaded.check_models()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return loaded_cells


def _check_names(kind: str, entries: Mapping[str, object]) -> None:
    require_placed(entries, kind, Design.model_fields)
    for name, value in entries.items():
        if isinstance(value, dict):
            raise InputError(
                f"'{name}' under [{kind}] is not a text. Write NAME = \"...\", and put a name "
                "with a dot in quotes."
            )
        if not _NAME.fullmatch(name):
            raise InputError(
                f"'{name[:80]}' cannot name one of the {kind}. Use up to 60 letters, digits, "
                "spaces, dots and dashes."
            )
        if kind == "questions" and name.lower() in COLUMNS:
            raise InputError(f"The report has a '{name}' already. Give that question another name.")
