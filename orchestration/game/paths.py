"""The paths in a grid, which are relative to its file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args, get_type_hints

from minddial.agents.specs import ROLES, SeatSpec
from minddial.environments.registry import task_class

_CODE = re.compile(r"(py:|autogen:)?(.+?\.py)(:.*)?", re.IGNORECASE)


def beside(folder: Path, path: str) -> str:
    return str((folder / Path(path).expanduser()).resolve())


def placed_name(folder: Path, name: str) -> str:
    """A task, speaker or mind: a file of code, a local model's folder, or else just a name."""
    kind, _, model = name.partition(":")
    if kind == "openai":
        return name
    if kind == "autogen" and model.lower().endswith(".json"):
        return f"{kind}:{beside(folder, model)}"
    if kind in ("hf", "encoder"):
        is_folder = model.startswith(".") or (model and Path(beside(folder, model)).is_dir())
        # An encoder is always a folder; a transformers model may be a name on the hub.
        return f"{kind}:{beside(folder, model)}" if is_folder or (model and kind != "hf") else name
    if code := _CODE.fullmatch(name):
        return f"{code[1] or ''}{beside(folder, code[2])}{code[3] or ''}"
    return name


def placed_spec(folder: Path, text: str) -> SeatSpec:
    spec = SeatSpec.parse(text)
    keys = dict(spec.keys)
    keys |= {role: placed_name(folder, keys[role]) for role in ROLES if role in keys}
    if "prompts" in keys:
        keys["prompts"] = beside(folder, keys["prompts"])
    return SeatSpec(placed_name(folder, spec.speaker), keys)


def placed_options(folder: Path, task: str, options: Mapping[str, Any]) -> dict[str, Any]:
    hints = get_type_hints(task_class(task)) if options else {}
    placed = dict(options)
    for name, value in options.items():
        hint = hints.get(name, hints.get(name.lower().replace("-", "_")))
        if isinstance(value, str) and Path in (hint, *get_args(hint)):
            placed[name] = beside(folder, value)
    return placed
