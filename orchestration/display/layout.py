"""The positions in a belief graph. They come from the whole game, so nothing moves between turns.

Each mind is a panel with two cards: its own belief, and its picture of the others'. Two minds
stand one above the other with the lower one's cards swapped, so that each picture faces the belief
that it is a picture of. Four or more stand two abreast.
"""

from dataclasses import dataclass

from ..records.current_beliefs import Key
from ..records.graph import belief_label
from ..records.timeline import Timeline, TimelineStep
from .audience import SIMULTANEOUS, noticed, onlookers
from .false_beliefs import truth_of
from .shapes import BOLD, seat_colour, width_of, wrapped

MARGIN = 14
PAD = 12
ROW = 29
PILL = 24
TITLE = 30
MARK = 24
LINE = 18
LEGEND_LINE = 19
SPEECH_SIZE = 13.5
SOLUTION_SIZE = 12.5
SOLUTION_INDENT = 86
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
        self.inset = 0 if self.facing else name_room + 5
        """The room for a node's label inside the card of others."""
        self._gap = 64
        bare = 2 * PAD + self.gutter + self._gap + self.inset + 2 * (8 + MARK)
        across = 1 if len(names) <= 3 else 2
        if across == 1:
            self.pill = max(self.pill, (_NARROWEST - 2 * MARGIN - bare) // 2)
        self._panel_width = bare + 2 * self.pill
        self.width = 2 * MARGIN + across * (self._panel_width + PAD) - PAD
        self.speech_room = self.width - 2 * MARGIN - 2 * PAD
        lines = max(len(self.speech(step)) for step in timeline.steps)
        self.speech_height = 34 + LINE * lines
        top = MARGIN + self.speech_height + PAD
        self.panels = [self._panel(seat, top, across) for seat in range(len(names))]
        self.solution_y = self.panels[-1].y + self.panels[-1].height + 22
        self.solution_lines = max(len(self.solution(step)) for step in timeline.steps)
        self.legend_y = self.solution_y + (self.solution_lines and 14 + LINE * self.solution_lines)
        self.height = self.legend_y + 2 * LEGEND_LINE + 4

    def speech(self, step: TimelineStep) -> list[tuple[str, str]]:
        """The lines of a move's words, its action and what was noticed, each with its colour."""
        if (played := step.played) is None:
            return []
        saw = [SIMULTANEOUS * step.simultaneous, onlookers(self._names, played)]
        aside = ", ".join(filter(None, saw))
        parts = [
            (played.utterance, "ink", _MOST_LINES),
            *((f"Untrue: “{words}”", "conflict", 1) for words in step.false_words[:2]),
            (
                step.action and f"» {step.action}{aside and f' ({aside})'}",
                seat_colour(step.seat),
                2,
            ),
            *((note, "muted", 2) for note in noticed(self._names, played) if played.perceived),
        ]
        return [
            (line, colour)
            for text, colour, most in parts
            if text
            for line in wrapped(text, SPEECH_SIZE, self.speech_room, most)
        ]

    def solution(self, step: TimelineStep) -> list[str]:
        """The truth in lines. Of equally good answers, it is the nearest to the mover's belief."""
        seats = range(len(self._names))
        nearest = tuple((step.solution(seat),) for seat in seats)
        slots = dict.fromkeys(slot for (answer,) in nearest for slot in answer)
        if len(set(map(str, step.truth))) == 1:
            nearest = nearest[step.seat :][:1]
        entries = [f"{slot}: {truth_of(slot, nearest, self._names)}" for slot in slots]
        if (count := max(len(step.answers(seat)) for seat in seats)) > 1:
            entries.append(f"({count} answers are equally good)")
        lines: list[str] = []
        for entry in entries:
            joined = f"{lines[-1]} | {entry}" if lines else ""
            if joined and width_of(joined, SOLUTION_SIZE) <= self.speech_room - SOLUTION_INDENT:
                lines[-1] = joined
            else:
                lines.append(entry)
        return lines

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
            # The name needs room above the own card, which starts lower the more others there are.
            drop = max(26 - ROW * (len(others) - 1) // 2, 0)
            height = tallest + drop + PAD + _BAND + 4
            y = top + seat // across * (height + PAD)
            cards_y = y + PAD + drop
            name_y, cause_y = y + PAD + 8, y + height - 14
            title = f"{names[seat]} thinks they believe"

        rows = [(about, slot) for slot in slots for about in others]
        nodes = tuple(
            Node(
                (seat, about),
                slot,
                right + 8 + self.inset,
                _row_y(cards_y, row),
                "" if self.facing else names[about],
            )
            for row, (about, slot) in enumerate(rows)
        )
        theirs = Card(title, right, cards_y, own_width + self.inset, tallest, nodes)
        # Each own value stands level with the middle of the others' values for its slot.
        apart = max(len(others), 1)
        own_height = _card_height((len(slots) - 1) * apart + 1)
        own_y = cards_y + (tallest - own_height) // 2
        nodes = tuple(
            Node((seat, seat), slot, left + 8, _row_y(own_y, row * apart), "")
            for row, slot in enumerate(slots)
        )
        own = Card(belief_label(names, (seat, seat)), left, own_y, own_width, own_height, nodes)
        return Panel(seat, x, y, width, height, name_y, cause_y, own, theirs)


def _card_height(rows: int) -> int:
    return TITLE + rows * ROW + 3


def _row_y(card_y: int, row: int) -> int:
    return card_y + TITLE + row * ROW + PILL // 2
