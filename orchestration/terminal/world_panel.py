"""The live view's panel for a changing world: the truth, beside what each seat believes."""

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from minddial.environments import View
from minddial.environments.sightings import last_sightings

from ..display.beliefs import is_outweighed
from ..display.false_beliefs import is_false, truth_of
from ..display.text import safe, seat_style
from ..records.current_beliefs import CurrentBeliefs, Key, same
from .panels import likelier_notes

_LEGEND = "✗ false   ≠ thinks another believes otherwise   ( ) just seen   * just changed"
_SURE = 0.9
"""From this probability on, a value is shown without it."""


class WorldPanel:
    """A row for each slot, and for each seat its own belief and what it thinks others believe."""

    def __init__(self, board: CurrentBeliefs, floor: int | None, room: int | None = None) -> None:
        """`room` is the most lines that the rows may take."""
        self._room = room
        self._board = board
        self._floor = floor
        self._outdated = board.outdated()
        self._has_one_truth = all(answers == board.truth[0] for answers in board.truth)

    def __rich__(self) -> RenderableType:
        board = self._board
        views = [board.view(view.seat) for view in board.views]
        slots = list(dict.fromkeys(slot.name for view in views for slot in view.slots))
        columns = [(Text(), [safe(slot, "dim") for slot in slots])]
        if self._has_one_truth and any(board.truth):
            columns.append((Text("Really", "bold"), [self._truth(slot) for slot in slots]))
        for view in views:
            columns += self._columns(view, slots)
        if len(columns) == 1:
            return Text("no beliefs so far", "dim")
        table = Table(box=None, header_style="", pad_edge=False, expand=True)
        for heading, _ in columns:
            table.add_column(heading, overflow="fold")
        rows = _fitting(list(zip(*(cells for _, cells in columns), strict=True)), self._room)
        for row in rows:
            table.add_row(*row)
        notes = [note for view in views for note in likelier_notes(board, view.seat)]
        if hidden := len(slots) - len(rows):
            notes = [Text(f"A taller window would show {hidden} more.", "dim")]
        panel = Panel(Group(table, *notes), box=box.ROUNDED, border_style="dim")
        return Group(panel, Text(_LEGEND, "dim", no_wrap=True))

    def _truth(self, slot: str) -> Text:
        board, names = self._board, self._board.views[0].names
        now, before = (truth_of(slot, one, names) for one in (board.truth, board.truth_before))
        return safe(now, "bold") if now == before else safe(f"{now}*", "bold yellow")

    def _columns(self, view: View, slots: list[str]) -> list[tuple[Text, list[Text]]]:
        """With one other seat, its belief gets a column. Several are named only if they differ."""
        seat, beliefs, style = view.seat, self._board.beliefs, seat_style(view.seat)
        name = safe(view.name, f"bold {style}" + " reverse" * (seat == self._floor))
        verb, own = "believes", []
        if (seat, seat) in beliefs:
            own = [self._believed((seat, seat), slot) for slot in slots]
        elif seen := {slot: one.value for slot, one in last_sightings(view, seat).items()}:
            verb, own = "last saw", [self._marked(seat, slot, seen.get(slot)) for slot in slots]
        columns = [(Text.assemble(name, (f"\n{verb}", style)), own)] if own else []
        for about in (about for about in view.others if (seat, about) in beliefs):
            if len(view.others) == 1 or (seat, seat) not in beliefs:
                heading = safe(f"{view.name} thinks\n{view.names[about]} believes", style)
                columns.append((heading, [self._pictured((seat, about), slot) for slot in slots]))
                continue
            for row, slot in enumerate(slots):
                if self._differs((seat, about), slot):
                    theirs = self._pictured((seat, about), slot, f"{view.names[about]}: ")
                    own[row] = Text.assemble(own[row], "\n", theirs)
        return columns

    def _pictured(self, key: Key, slot: str, whose: str = "") -> Text:
        cell = self._believed(key, slot)
        if self._differs(key, slot):
            # A name leaves no room for a probability.
            value = self._value(key, slot) if whose else cell.plain
            return Text.assemble(safe(f"≠ {whose}{value}", "bold black on yellow"))
        return cell

    def _differs(self, key: Key, slot: str) -> bool:
        """Whether a seat takes another to believe something else than it does itself."""
        theirs, ours = self._value(key, slot), self._value((key[0], key[0]), slot)
        return bool(theirs and ours) and not same(theirs, ours)

    def _value(self, key: Key, slot: str) -> str | None:
        belief = self._board.beliefs.get(key)
        return self._outdated.get((key, slot)) or (belief.values.get(slot) if belief else None)

    def _believed(self, key: Key, slot: str) -> Text:
        belief = self._board.beliefs[key]
        if (estimate := belief.slots.get(slot)) is None:
            return Text("unreadable" * belief.unreadable, "red")
        if seen := self._outdated.get((key, slot)):
            return safe(f"({seen})", "italic")
        value = estimate.value
        cell = self._marked(key[0], slot, value) if key[0] == key[1] else safe(value or "?")
        if value and estimate.probabilities.get(value, 1) < _SURE:
            cell.append(f" {estimate.probabilities[value]:.0%}")
        cell.append("†" * is_outweighed(value, estimate.probabilities))
        changes = (c for c in self._board.changes if c.cause != "opening")
        cell.append("*" * any((c.key, c.slot) == (key, slot) for c in changes), "bold")
        return cell

    def _marked(self, seat: int, slot: str, value: str | None) -> Text:
        truth = self._board.truth
        if truth and is_false(truth[seat], slot, value):
            really = truth_of(slot, truth[seat : seat + 1], self._board.views[seat].names)
            correction = "" if self._has_one_truth else f"\nreally {really}"
            return Text.assemble(safe(f"✗ {value}", "bold white on red"), safe(correction, "dim"))
        return safe(value or "?")


def _fitting(rows: list[tuple[Text, ...]], room: int | None) -> list[tuple[Text, ...]]:
    """As many rows as fit, in their order. Those with news or a false belief are kept first."""

    def interest(at: int) -> list[bool]:
        return [any(sign in cell.plain for cell in rows[at]) for sign in "*✗≠"]

    if room is None:
        return rows
    kept = set()
    for at in sorted(range(len(rows)), key=interest, reverse=True):
        if (room := room - 1 - max(cell.plain.count("\n") for cell in rows[at])) >= 0:
            kept.add(at)
    return [row for at, row in enumerate(rows) if at in kept]
