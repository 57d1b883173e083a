"""The view: all that one seat may know."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter

from .history import Played, count_utterances, perceived_moves
from .moves import ActionForm
from .slots import Slot
from .stored import IF_SET, NEVER
from .table import Table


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

    # Only in a `World`
    changing: bool = field(default=False, metadata=IF_SET)
    """The table may change and moves may be missed. A seat may pass, or act in silence at will."""
    whispers: bool = field(default=False, metadata=IF_SET)
    """An utterance may be addressed to some seats only."""
    max_words: int | None = field(default=None, metadata=IF_SET)
    """The most words that one utterance may have."""
    silenced: str = field(default="", metadata=NEVER)
    """Why this seat may not speak now, if the task forbids it."""
    opening_table: Table | None = field(default=None, metadata=NEVER)
    """The table before the first move, once `table` has changed."""

    @property
    def name(self) -> str:
        return self.names[self.seat]

    @property
    def others(self) -> tuple[int, ...]:
        return tuple(seat for seat in range(len(self.names)) if seat != self.seat)

    @property
    def turns(self) -> int:
        """The utterances that this seat has made or heard."""
        return count_utterances(self.history)

    @property
    def may_speak(self) -> bool:
        """False once the turns have run out, or while the task silences this seat."""
        limit = self.max_turns
        has_room = limit is None or len(self.history) < limit or self.turns < limit
        return has_room and not self.silenced

    @property
    def must_speak(self) -> bool:
        """This seat's last move was silent, so this one needs words unless it ends the game."""
        last = next((p for p in reversed(self.history) if p.seat == self.seat), None)
        return last is not None and not (last.utterance or self.changing) and self.may_speak

    def after(self, history: Sequence[Played], seen: tuple[Played, ...] = ()) -> "View":
        """This opening view once the referee's `history` has been played.

        It needs no task, so it serves stored games too. `Task.view` adds what is legal. `seen`
        may be this seat's history at an earlier point of the same game, which saves work.
        """
        if not self.changing:
            new = [played.seen_by(self.seat) for played in history[len(seen) :]]
            return self._with_history((*seen, *new))
        moves = list(perceived_moves(history, self.seat))
        view = self._with_history(tuple(played for _, played in moves))
        for place, _ in reversed(moves):
            part = history[place].perceived and history[place].perceived[self.seat]
            if part and (known := part.knowledge):
                view = replace(view, opening_table=self.table, table=known.table)
                return replace(view, rules=known.rules, slots=known.slots, actions=known.actions)
        return view

    def form(self, name: str) -> ActionForm:
        """The form of the action called `name`."""
        return {form.name: form for form in self.actions}[name]

    def _with_history(self, history: tuple[Played, ...]) -> "View":
        """`dataclasses.replace` does the same, but it would take half the time of a step."""
        return View(*_BEFORE_HISTORY(self), history, *_AFTER_HISTORY(self))  # type: ignore[call-arg]


_FIELDS = [one.name for one in fields(View)]
_BEFORE_HISTORY = attrgetter(*_FIELDS[: _FIELDS.index("history")])
_AFTER_HISTORY = attrgetter(*_FIELDS[_FIELDS.index("history") + 1 :])
