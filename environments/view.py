"""The view: all that one seat may know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .moves import ActionForm, Played
from .slots import Slot


@dataclass(frozen=True, slots=True)
class Table:
    """A seat's private knowledge. Cells become text."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __post_init__(self) -> None:
        rows = list(self.rows)
        if any(isinstance(row, str | Mapping | int | float) for row in [self.columns, *rows]):
            raise TypeError('A table takes lists, like Table(["pet"], [["cat"], ["dog"]]).')
        object.__setattr__(self, "columns", tuple(map(str, self.columns)))
        object.__setattr__(self, "rows", tuple(tuple(map(str, row)) for row in rows))
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError(f"Every row of a table needs one cell for each of {self.columns}.")

    def column(self, name: str) -> tuple[str, ...]:
        """The cells of one column, top to bottom."""
        index = self.columns.index(name)
        return tuple(row[index] for row in self.rows)


@dataclass(frozen=True, slots=True)
class View:
    """What a player is handed. It holds no scenario, seed or id, and nothing of another seat's."""

    seat: int
    names: tuple[str, ...]
    rules: str
    table: Table
    slots: tuple[Slot, ...]
    """The slots of this seat's beliefs."""
    actions: tuple[ActionForm, ...]
    """Every action of the task. `legal` names those that are allowed now."""
    max_turns: int | None
    history: tuple[Played, ...] = ()
    legal: tuple[str, ...] = ()
    must_act: bool = False
    """Talk alone will not do: the move needs one of the `legal` actions."""

    @property
    def name(self) -> str:
        return self.names[self.seat]

    @property
    def others(self) -> tuple[int, ...]:
        return tuple(seat for seat in range(len(self.names)) if seat != self.seat)

    @property
    def turns(self) -> int:
        """The utterances so far."""
        return sum(1 for played in self.history if played.utterance)

    @property
    def may_speak(self) -> bool:
        """False once the turns have run out, when each seat has one last, silent move."""
        return self.max_turns is None or self.turns < self.max_turns

    @property
    def must_speak(self) -> bool:
        """This seat's last move was silent, so this one needs words unless it ends the game."""
        last = next((p for p in reversed(self.history) if p.seat == self.seat), None)
        return last is not None and not last.utterance and self.may_speak

    def form(self, name: str) -> ActionForm:
        """The form of the action called `name`."""
        return {form.name: form for form in self.actions}[name]
