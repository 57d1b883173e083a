"""The keys of a grid's or a study's TOML file, as people type and misplace them."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from minddial.environments import InputError
from minddial.environments.errors import unknown_name


def plain_key(given: str) -> str:
    return given.strip().lower().replace("-", "_")


def known_keys(table: Mapping[str, Any], valid: Collection[str], kind: str) -> dict[str, Any]:
    known = {}
    for given, value in table.items():
        if (key := plain_key(given)) not in valid:
            raise unknown_name(kind, given, valid)
        if key in known:
            raise InputError(f"'{key}' is given twice. Keep one.")
        known[key] = value
    return known


def require_placed(names: Iterable[str], inside: str, outer_keys: Collection[str]) -> None:
    """In TOML, a line that is added at the end of the file lands inside the last table."""
    for name in names:
        if plain_key(name) in outer_keys:
            raise InputError(
                f"'{name}' stands inside the table of {inside}, and is a key of the whole file. "
                "Move it above the first line in [brackets]."
            )
