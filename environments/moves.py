"""Moves, and the forms that declare which actions a task has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .errors import IllegalMove
from .slots import Slot
from .stored import IF_SET, NEVER

_MOST_LISTED = 12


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
    to: tuple[int, ...] = field(default=(), metadata=IF_SET)
    """The only seats that hear the utterance, where a task allows whispers. Empty is everybody."""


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
    keeps_floor: bool = field(default=False, metadata=IF_SET)
    """The same seat moves again after it. Only a `World` can have such an action."""
    from_table: bool = field(default=True, compare=False, repr=False, metadata=NEVER)
    """Its `rows` are those of the seat's table. The view sets this, and a task need not."""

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
            if self.from_table:
                raise IllegalMove(f"'{given}' is not a row of your table. Choose one that is.")
            choices = ", ".join("|".join(one) for one in self.rows[:_MOST_LISTED])
            lead = "They include" if self.rows[_MOST_LISTED:] else "They are"
            raise IllegalMove(f"'{given}' is not one of your choices now. {lead}: {choices}.")
        return self.pick(row)
