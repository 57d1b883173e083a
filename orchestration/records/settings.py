"""Telling how the settings that shape games have changed."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import JsonValue

from minddial.environments import InputError

Settings = Mapping[str, JsonValue]
_LONGEST_SHOWN = 200


def differing(old: Settings, new: Settings) -> list[str]:
    return [name for name in {**old, **new} if old.get(name) != new.get(name)]


def change_in(name: str, old: Settings, new: Settings) -> str:
    was, now = (str(settings.get(name, "not set")) for settings in (old, new))
    short = len(was) + len(now) < _LONGEST_SHOWN
    return f"{name} was {was} and is now {now}" if short else f"{name} differs"


def require_same(folder: Path, held: str, old: Settings, new: Settings) -> None:
    """`held` says what the folder holds that was made under the `old` settings."""
    if names := differing(old, new):
        changes = "; ".join(change_in(name, old, new) for name in names[:4])
        raise InputError(
            f"{folder} holds {held} with other settings: {changes}. "
            "Restore them, or choose another folder with --out."
        )
