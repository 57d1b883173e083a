"""Moves, and the forms that declare which actions a task has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .errors import IllegalMove
from .slots import Slot


@dataclass(frozen=True, slots=True)
class Action:
    """A formal act, like a selection or a proposal. Shares are the actor's own first."""

    name: str
    values: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Move:
    """An utterance, an action or both. With neither it is a pass, legal once talk is over."""

    utterance: str = ""
    action: Action | None = None


@dataclass(frozen=True, slots=True)
class Played:
    """A move that was made."""

    seat: int
    utterance: str = ""
    action: Action | None = None
    hidden: bool = False
    """The action is a secret of its seat."""
    feedback: str = ""
    """What the task told this seat, and no other, about its action."""

    def seen_by(self, seat: int) -> "Played":
        """This move as `seat` perceives it."""
        if seat == self.seat or not (self.hidden or self.feedback):
            return self
        return Played(self.seat, self.utterance, None if self.hidden else self.action)


@dataclass(frozen=True, slots=True)
class ActionForm:
    """Declares an action. Its slash command, prompts, grammar and controls derive from this."""

    name: str
    help: str
    """What it does, as a phrase that could follow "you may": "select the mutual friend"."""
    slots: Sequence[Slot] = ()
    rows: Sequence[Sequence[str]] = ()
    """If given, the only legal combinations of values, in slot order; people pick by number."""
    hidden: bool = False
    """Other seats do not see it."""
    ends: bool = False
    """It always ends the game, so it never needs words with it."""
    quits: bool = False
    """It gives the game up. People have it, and prompted or random players are not offered it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "slots", tuple(self.slots))
        object.__setattr__(self, "rows", tuple(tuple(map(str, row)) for row in self.rows))

    def pick(self, row: Sequence[str]) -> Action:
        """The action whose values, in slot order, are `row`."""
        return Action(self.name, {s.name: value for s, value in zip(self.slots, row, strict=True)})

    def fill(self, values: Mapping[str, str | None]) -> Action:
        """The action with these values, correctly spelled. Raises `IllegalMove` if it is none."""
        names = [slot.name for slot in self.slots]
        if extra := [name for name in values if name not in names]:
            raise IllegalMove(f"'{self.name}' takes no {', '.join(extra)}.")
        if missing := [name for name in names if not values.get(name)]:
            raise IllegalMove(f"'{self.name}' leaves out {', '.join(missing)}. Give every value.")
        if not self.rows:
            return self.pick([slot.read(str(values[slot.name])) for slot in self.slots])
        row = tuple(slot.find(str(values[slot.name])) or "" for slot in self.slots)
        if row not in self.rows:
            given = "|".join(str(values[name])[:60] for name in names)
            raise IllegalMove(f"'{given}' is not a row of your table. Choose one that is.")
        return self.pick(row)
