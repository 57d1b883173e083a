"""The moves that were made, and the part of each that a seat perceived."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter

from .claims import Claim
from .moves import Action, ActionForm
from .slots import Slot
from .stored import IF_SET, NEVER, UNLESS_NONE
from .table import Table

Rows = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Knowledge:
    """A seat's table after it has changed, with all that follows from it."""

    table: Table
    rules: str
    slots: tuple[Slot, ...]
    actions: tuple[ActionForm, ...]


@dataclass(frozen=True, slots=True)
class Perceived:
    """One seat's part of a move in a `World`, as the referee stores it."""

    words: bool = False
    """It heard the utterance."""
    action: bool = False
    """It saw the action."""
    note: str = field(default="", metadata=IF_SET)
    rows: Rows = field(default=(), metadata=IF_SET)
    witnesses: tuple[int, ...] | None = field(default=None, metadata=UNLESS_NONE)
    knowledge: Knowledge | None = field(default=None, metadata=UNLESS_NONE)


@dataclass(frozen=True, slots=True)
class Played:
    """A move that was made: an entry of the referee's history, or of a seat's."""

    seat: int
    utterance: str = ""
    action: Action | None = None
    hidden: bool = False
    """The action is a secret of its seat."""
    feedback: str = ""
    """What the task told this seat, and no other. In a `World`, all that it was told."""
    to: tuple[int, ...] = field(default=(), metadata=IF_SET)
    """The seats that the utterance was whispered to. Empty is everybody."""

    # Only in the referee's history of a `World`
    perceived: tuple[Perceived | None, ...] = field(default=(), metadata=IF_SET)
    """Each seat's part of the move. A seat with None cannot tell that the move was made."""
    floor: tuple[int, ...] = field(default=(), metadata=IF_SET)
    """Who moves next. Several seats choose at the same time, and are asked in this order."""
    pending: bool = field(default=False, metadata=IF_SET)
    """It is part of a simultaneous round, and nobody perceives it before that round's last move."""

    # Only in a seat's history
    event: bool = field(default=False, metadata=NEVER)
    """The seat noticed something, told in `feedback`, but not who moved. `seat` is its own."""
    rows: Rows = field(default=(), metadata=NEVER)
    """The rows of its table that the seat perceived with this move."""
    witnesses: tuple[int, ...] | None = field(default=None, metadata=NEVER)
    """The other seats that this one knows to have perceived the same, if the task says."""
    claims: tuple[Claim, ...] | None = field(default=None, metadata=NEVER)
    """What a language model read in the utterance, for a seat with `reader=`."""

    def seen_by(self, seat: int) -> "Played":
        """This move as `seat` perceives it. Use `perceived_moves` to leave out those it missed."""
        if not self.perceived:
            if seat == self.seat or not (self.hidden or self.feedback):
                return self
            action = None if self.hidden else self.action
            return replace(self, action=action, hidden=False, feedback="")
        part = self.perceived[seat] or Perceived()
        event = seat != self.seat and not (part.words or part.action)
        return Played(
            seat if event else self.seat,
            self.utterance if part.words else "",
            self.action if part.action else None,
            self.hidden and seat == self.seat,
            part.note,
            self.to if part.words else (),
            event=event,
            rows=part.rows,
            witnesses=part.witnesses,
        )


def count_utterances(history: Sequence[Played]) -> int:
    return len([*filter(attrgetter("utterance"), history)])


def perceived_moves(history: Sequence[Played], seat: int) -> Iterator[tuple[int, Played]]:
    """The entries of a seat's history, each with its place in the referee's `history`."""
    end = len(history)
    while end and history[end - 1].pending:
        end -= 1
    for place, played in enumerate(history[:end]):
        if not played.perceived or played.perceived[seat]:
            yield place, played.seen_by(seat)
