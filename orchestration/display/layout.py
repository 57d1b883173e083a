"""The positions in a belief graph. They come from the whole game, so nothing moves between turns.

Each mind is a panel with two cards: its own belief, and its picture of the others'. Two minds
stand one above the other with the lower one's cards swapped, so that each picture faces the belief
that it is a picture of. Four or more stand two abreast.
"""

from dataclasses import dataclass

from ..records.current_beliefs import Key
from ..records.graph import belief_label
from ..records.timeline import Timeline
from .shapes import BOLD, width_of, wrapped

MARGIN = 14
PAD = 12
ROW = 29
PILL = 24
TITLE = 30
MARK = 24
LINE = 18
LEGEND_LINE = 19
SPEECH_SIZE = 13.5
_BAND = 24
_BETWEEN_MINDS = 48
_NARROWEST = 680
_MOST_LINES = 3


@dataclass(frozen=True, slots=True)
class Node:
    """One slot of one belief. `y` is its middle."""

    key: Key
    slot: str
    x: int
    y: int
    label: str


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    x: int
    y: int
    width: int
    height: int
    nodes: tuple[Node, ...]


@dataclass(frozen=True, slots=True)
class Panel:
    seat: int
    x: int
    y: int
    width: int
    height: int
    name_y: int
    cause_y: int
    """The height of the line that quotes the words behind its changes."""
    own: Card
    others: Card


class Layout:
    def __init__(self, timeline: Timeline) -> None:
        self._names, self._slots = names, slots = timeline.names, timeline.slots
        self.facing = len(names) == 2
        values = {
            guess.value or ""
            for step in timeline.steps
            for belief in step.beliefs.values()
            for guess in belief.values()
        }
        longest = max((width_of(value, 12.5 * BOLD) for value in values), default=0)
        self.pill = min(max(longest + 58, 124), 250)
        slot_room = min(max((width_of(slot, 12) for slot in slots), default=0), 130) + 10
        name_room = max(width_of(name, 14 * BOLD) for name in names)
        self.gutter = (
            max(slot_room, name_room + 36) if self.facing else slot_room * (len(slots) > 1)
        )
        """The room for slots' names, left of the cards."""
        self.inset = 0 if self.facing else name_room + 5 + slot_room * (len(slots) > 1)
        """The room for a node's label inside the card of others."""
        self._gap = 64
        bare = 2 * PAD + self.gutter + self._gap + self.inset + 2 * (8 + MARK)
        across = 1 if len(names) <= 3 else 2
        if across == 1:
            self.pill = max(self.pill, (_NARROWEST - 2 * MARGIN - bare) // 2)
        self._panel_width = bare + 2 * self.pill
        self.width = 2 * MARGIN + across * (self._panel_width + PAD) - PAD
        self.speech_room = self.width - 2 * MARGIN - 2 * PAD
        lines = max(len(self.speech(index, timeline)) for index in range(len(timeline.steps)))
        self.speech_height = 34 + LINE * lines
        top = MARGIN + self.speech_height + PAD
        self.panels = [self._panel(seat, top, across) for seat in range(len(names))]
        self.solution_y = self.panels[-1].y + self.panels[-1].height + 22
        self.legend_y = self.solution_y + (32 if any(timeline.solution) else 0)
        self.height = self.legend_y + 2 * LEGEND_LINE + 4

    def speech(self, index: int, timeline: Timeline) -> list[str]:
        """The lines of a move's words, and then of its action."""
        step = timeline.steps[index]
        words = step.played.utterance if step.played else ""
        lines = wrapped(words, SPEECH_SIZE, self.speech_room, _MOST_LINES) if words else []
        return [*lines, f"» {step.action}"] if step.action else lines

    def _panel(self, seat: int, top: int, across: int) -> Panel:
        names, slots, width = self._names, self._slots, self._panel_width
        others = [about for about in range(len(names)) if about != seat]
        tallest = _card_height(len(slots) * max(len(others), 1))
        own_width = 8 + self.pill + MARK
        x = MARGIN + seat % across * (width + PAD)
        left = x + PAD + self.gutter
        right = left + own_width + self._gap
        if self.facing:
            height = tallest + PAD + _BAND + 6
            y = top + seat * (height + _BETWEEN_MINDS)
            cards_y = y + (PAD if seat else _BAND + 6)
            name_y, cause_y = cards_y + 15, y + (height - 15 if seat else 15)
            left, right = (right, left) if seat else (left, right)
            title = belief_label(names, (seat, others[0]))
        else:
            height = tallest + PAD + _BAND + 4
            y = top + seat // across * (height + PAD)
            cards_y = y + PAD
            name_y, cause_y = cards_y + 8, y + height - 14
            title = f"{names[seat]} thinks they believe"

        rows = [(about, slot) for about in others for slot in slots]
        nodes = tuple(
            Node(
                (seat, about),
                slot,
                right + 8 + self.inset,
                _row_y(cards_y, row),
                "" if self.facing else names[about] + f", {slot}" * (len(slots) > 1),
            )
            for row, (about, slot) in enumerate(rows)
        )
        theirs = Card(title, right, cards_y, own_width + self.inset, tallest, nodes)
        own_height = _card_height(len(slots))
        own_y = cards_y + (0 if self.facing else max((tallest - own_height) // 2, 26))
        nodes = tuple(
            Node((seat, seat), slot, left + 8, _row_y(own_y, row), "")
            for row, slot in enumerate(slots)
        )
        own = Card(belief_label(names, (seat, seat)), left, own_y, own_width, own_height, nodes)
        return Panel(seat, x, y, width, height, name_y, cause_y, own, theirs)


def _card_height(rows: int) -> int:
    return TITLE + rows * ROW + 3


def _row_y(card_y: int, row: int) -> int:
    return card_y + TITLE + row * ROW + PILL // 2
