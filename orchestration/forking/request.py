"""What a fork is asked to do, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from minddial.environments import InputError

MAX_REPEATS = 10_000


@dataclass(frozen=True)
class ForkRequest:
    turn: int
    repeats: int = 10
    belief: Mapping[str, str | None] = field(default_factory=dict)
    say: str | None = None
    seat: str | None = None
    who: str | None = None
    about: str | None = None
    hold: int | Literal["all"] | None = None

    def __post_init__(self) -> None:
        if bool(self.belief) + (self.say is not None) + (self.seat is not None) > 1:
            raise InputError("A fork changes one thing. Give only one of belief, say and seat.")
        if not self.belief and (self.about is not None or self.hold is not None):
            raise InputError(
                "`about` and `hold` describe a changed belief. Give one, or drop them."
            )
        if self.who is not None and not self.belief and self.seat is None:
            raise InputError("`who` says whose belief or seat changes. Give one, or drop it.")
        if self.hold not in (None, "all") and not (isinstance(self.hold, int) and self.hold >= 1):
            raise InputError(f"A belief cannot hold for {self.hold} moves. Give 1 or more, or all.")
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise InputError(f"Repeats must be from 1 to {MAX_REPEATS:,}, not {self.repeats}.")
