"""A cell is one combination of a task and its players. A run has one, or a grid of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pydantic import JsonValue


@dataclass(frozen=True)
class Cell:
    """A combination such as CaSiNo with GPT-4 at level `both`.

    It is plain data, so the same games can be set up from it again anywhere.
    """

    task: str
    seats: tuple[str, ...] = ()
    """Specs that fill the seats in order."""
    agent: str | None = None
    """The spec for the seats that are left. A stored cell keeps the default that filled any."""
    options: Mapping[str, JsonValue] = field(default_factory=dict)
    max_turns: int | None = None
    seed: int = 0
    data: str | None = None
    repeats: int = 1
    balanced: bool = False
    """Players rotate through the seats, and the first move through the players."""
    label: str = ""
