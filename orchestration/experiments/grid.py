"""From a grid to its cells: every combination of its axes, and each distinct one once.

A cell's label is made from that cell alone, like `TASK_SPEAKER_MIND_LEVEL_vs-PARTNER`. So it stays
the same when the grid grows, and the games already played are found again.
"""

import math
import re
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from minddial.agents.objects import PlayerObjects
from minddial.agents.specs import MODEL_SETTINGS, SeatSpec
from minddial.environments import InputError, Level, Task, World

from ..game.arguments import task_from
from ..game.defaults import Defaults
from ..game.loaded_cell import LoadedCell
from ..game.paths import beside, placed_name, placed_options, placed_spec
from ..records.cell import Cell
from .gridfile import Grid, GridTask, Named

MAX_CELLS = 1000
SELF = Named("self")
DEFAULT = Named("default")
# These say where and how a model is reached. They would make a label long, and may hold a secret.
_UNSAID = ("base_url", *(name for name, one in MODEL_SETTINGS.items() if not one.changes_answers))


def cells_of(grid: Grid, defaults: Defaults, objects: PlayerObjects) -> list[LoadedCell]:
    axes = (grid.tasks, grid.speakers, grid.minds, grid.levels, grid.partners)
    if (size := math.prod(len(axis) or 1 for axis in axes)) > MAX_CELLS:
        raise InputError(
            f"{grid.path or 'The grid'} has {size:,} cells; the limit is {MAX_CELLS:,}. Split it."
        )
    cells: dict[str, LoadedCell] = {}
    played: set[str] = set()
    try:
        for entry in grid.tasks:
            for loaded in _cells_for(grid, entry, defaults, objects):
                label, settings = loaded.cell.label, repr(sorted(loaded.settings().items()))
                if settings in played:
                    continue
                if label in cells:
                    raise InputError(
                        f"Two different cells would both be called {label}. Give the entries "
                        'that differ names, in a table like: [speakers] local = "SPEC"'
                    )
                played.add(settings)
                cells[label] = loaded
    except InputError as error:
        raise InputError(f"{grid.path}: {error}" if grid.path else str(error)) from None
    return list(cells.values())


def _cells_for(
    grid: Grid, entry: GridTask, defaults: Defaults, objects: PlayerObjects
) -> list[LoadedCell]:
    folder = grid.path.parent if grid.path else Path()
    if isinstance(entry.task, Task):
        task = task_from(entry.task, entry.options)
        name, options = task.name, {}
    else:
        name = placed_name(folder, entry.task)
        options = placed_options(folder, name, entry.options)
        task = task_from(name, options)
    partners = grid.partners or [SELF]
    # Like players are balanced too, or only their first one would always have the first move.
    unlike = any(partner.spec.lower() != SELF.spec for partner in partners)
    rotate = unlike and not (isinstance(task, World) and task.fixed_roles)
    common = Cell(
        task=name,
        options=options,
        max_turns=entry.max_turns,
        seed=grid.seed,
        data=entry.data and beside(folder, entry.data),
        repeats=grid.repeats,
        balanced=rotate if grid.balanced is None else grid.balanced,
    )
    speakers = grid.speakers or [Named(defaults.speaker(task))]
    levels: list[Level | None] = [*grid.levels] or [None]
    cells = []
    for speaker, mind, level, partner in product(
        speakers, grid.minds or [DEFAULT], levels, partners
    ):
        player, label = _player(task, folder, speaker, mind, level, defaults, objects)
        label, other = f"{_slug(entry.name or task.name)}_{label}", player
        if partner.spec.lower() != SELF.spec:
            spec = placed_spec(folder, partner.spec)
            label, other = f"{label}_vs-{_slug(partner.name or _said(spec))}", spec.text()
        loaded = LoadedCell(
            replace(common, seats=(player,), agent=other, label=label), task, defaults, objects
        )
        cells.append(loaded)
    return cells


def _player(
    task: Task[Any],
    folder: Path,
    speaker: Named,
    mind: Named,
    level: Level | None,
    defaults: Defaults,
    objects: PlayerObjects,
) -> tuple[str, str]:
    """The seat spec of one combination, and its part of the label."""
    spec = placed_spec(folder, speaker.spec)
    own = None if mind.spec.lower() == DEFAULT.spec else placed_spec(folder, mind.spec)
    for key, given in (("level", level), ("mind", own)):
        if given and key in spec.keys:
            raise InputError(f"The speaker {spec} sets {key}=, and so does {key}s. Keep one.")
    keys = dict(spec.keys) | ({"level": level.value} if level else {})
    if own and (level or spec.level) is not Level.NONE:
        keys |= {"mind": spec.speaker} if own == spec else _mind_keys(spec, own)
    text = SeatSpec(spec.speaker, keys).text()
    seating = defaults.seating(task, text, objects)
    plain = SeatSpec(
        spec.speaker, {k: v for k, v in spec.keys.items() if k not in ("mind", "level")}
    )
    parts = [speaker.name or _said(plain)]
    if seating.level is not Level.NONE and own and own != spec:
        parts.append(mind.name or _said(own))
    elif seating.level is not Level.NONE and seating.mind_name not in (None, spec.speaker):
        parts.append(_said(SeatSpec(str(seating.mind_name))))
    return text, "_".join(map(_slug, [*parts, seating.level.value]))


def _mind_keys(speaker: SeatSpec, mind: SeatSpec) -> dict[str, str]:
    for key in mind.keys:
        if key not in MODEL_SETTINGS:
            raise InputError(f"The mind {mind} sets {key}=, which is no setting of a model.")
    if (
        mind.speaker.startswith("openai:")
        and mind.speaker != speaker.speaker
        and "base_url" in speaker.keys
        and "base_url" not in mind.keys
    ):
        # Some servers answer with the model that they have, whichever is asked for.
        raise InputError(
            f"The speaker {speaker} has a server of its own, and the mind {mind} would be sent "
            "there too. Give the mind its base_url= as well."
        )
    return {"mind": mind.speaker} | {f"mind.{key}": value for key, value in mind.keys.items()}


def spec_label(spec: SeatSpec) -> str:
    """A short name for a player that is fit for a folder, like `gpt-4o-first`."""
    return _slug(_said(spec))


def _said(spec: SeatSpec) -> str:
    words = [_short(spec.speaker)]
    for key, value in sorted(spec.keys.items()):
        if key.rpartition(".")[2] not in _UNSAID:
            words += [_short(value)] if key in ("level", "mind") else [key, _short(value)]
    return "-".join(words)


def _short(name: str) -> str:
    """A model without its back end and owner, or a file without its folders."""
    return re.split(
        r"[/\\]", re.sub(r"^((openai|hf|autogen|py|encoder|object):)+", "", name).rstrip("/\\")
    )[-1]


def _slug(text: str) -> str:
    return re.sub(r"[^\w.]+|_", "-", text).strip("-") or "x"
