"""Telling how the settings that shape games have changed."""

import re
from collections.abc import Mapping
from pathlib import Path

from pydantic import JsonValue

from minddial.environments import InputError

Settings = Mapping[str, JsonValue]
PLAYER_VERSION = "player version"
_LONGEST_SHOWN = 200


def differing(old: Settings, new: Settings) -> list[str]:
    return [name for name in {**old, **new} if not _same(old.get(name), new.get(name))]


def _same(old: JsonValue, new: JsonValue) -> bool:
    """Runs of version 0.1.0 hold only the first half of a model folder's fingerprint."""
    fingerprint = isinstance(new, str) and re.fullmatch(r"([0-9a-f]{16})\+[0-9a-f]{16}", new)
    return old == new or bool(fingerprint and old == fingerprint[1])


def change_in(name: str, old: Settings, new: Settings) -> str:
    was, now = (str(settings.get(name, "not set")) for settings in (old, new))
    short = len(was) + len(now) < _LONGEST_SHOWN
    return f"{name} was {was} and is now {now}" if short else f"{name} differs"


def require_same(folder: Path, held: str, old: Settings, new: Settings) -> None:
    """`held` says what the folder holds that was made under the `old` settings.

    A newer built-in player is no reason to refuse, since nobody can restore the old one.
    """
    if names := [name for name in differing(old, new) if PLAYER_VERSION not in name]:
        changes = "; ".join(change_in(name, old, new) for name in names[:4])
        raise InputError(
            f"{folder} holds {held} with other settings: {changes}. "
            "Restore them, or choose another folder with --out."
        )
