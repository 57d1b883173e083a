"""Draws the belief graph of each move of a game."""

from collections.abc import Iterator

from ..records.timeline import Timeline, TimelineStep
from .audience import hearers
from .beliefs import CAUSES, is_outweighed, quoted_causes
from .layout import (
    LEGEND_LINE,
    LINE,
    MARGIN,
    MARK,
    PAD,
    PILL,
    SOLUTION_INDENT,
    SOLUTION_SIZE,
    SPEECH_SIZE,
    Layout,
    Node,
    Panel,
)
from .shapes import Shape, box, label, line, seat_colour, shape, sign, svg, width_of

_DASHES = {"agree": "none", "conflict": "5 4", "muted": "0.1 4"}
_LEGEND = (
    ("agree", "agree", "beliefs agree"),
    ("conflict", "conflict", "beliefs conflict"),
    ("changed", "ink", "just changed"),
    ("star", "gold", "matches the solution"),
    ("right", "agree", "the other last believed it"),
    ("wrong", "conflict", "the other did not"),
)


class Picture:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.layout = Layout(timeline)
        self.backdrop = list(self._backdrop())
        """The shapes that every step shares."""

    def svg(self, index: int) -> str:
        timeline, layout = self._timeline, self.layout
        title = f"Beliefs in {timeline.game.id}, {timeline.steps[index].label.lower()}"
        return svg([*self.backdrop, *self.shapes(index)], layout.width, layout.height, title)

    def shapes(self, index: int) -> Iterator[Shape]:
        step = self._timeline.steps[index]
        yield from self._speech(step)
        yield from self._solution(step)
        for panel in self.layout.panels:
            yield from self._status(panel, index, step)
            own = {node.slot: node for node in panel.own.nodes}
            for node in panel.others.nodes:
                yield from self._link(panel, own[node.slot], node, step)
            for node in (*panel.own.nodes, *panel.others.nodes):
                yield from self._node(node, step)
        if self.layout.facing:
            yield from self._between_minds(step)

    def _backdrop(self) -> Iterator[Shape]:
        layout, names = self.layout, self._timeline.names
        yield box(0, 0, layout.width, layout.height, 0, fill="paper")
        for panel in layout.panels:
            colour, x, name = seat_colour(panel.seat), panel.x + PAD, names[panel.seat]
            yield box(panel.x, panel.y, panel.width, panel.height, 12, fill=f"{colour}-pale")
            yield shape("circle", cx=x + 10, cy=panel.name_y, r=10, fill=colour)
            yield label(name[:1], x + 10, panel.name_y, 12, "paper", bold=True, anchor="middle")
            yield label(name, x + 26, panel.name_y, 14, colour, bold=True)
            for card in (panel.own, panel.others):
                edge = colour if card is panel.own else "rule"
                yield box(card.x, card.y, card.width, card.height, 9, fill="paper", stroke=edge)
                room = card.width - 16
                yield label(card.title, card.x + 10, card.y + 16, 12, colour, room=room, bold=True)
            for node in panel.own.nodes if layout.gutter else ():
                yield label(node.slot, x, node.y, 12, "muted", room=layout.gutter - 8)
            for node in panel.others.nodes if layout.inset else ():
                x, about = panel.others.x + 10, seat_colour(node.key[1])
                yield label(node.label, x, node.y, 12, about, room=layout.inset - 8)
        yield from self._legend()

    def _solution(self, step: TimelineStep) -> Iterator[Shape]:
        layout, x = self.layout, MARGIN + PAD
        if not (lines := layout.solution(step)):
            return
        y, height = layout.solution_y, 9 + LINE * layout.solution_lines
        yield box(MARGIN, y - 13, layout.width - 2 * MARGIN, height, 9, fill="gold-pale")
        yield sign("star", x + 5, y, "gold")
        title = "True now" if self._timeline.changing else "Solution"
        yield label(title, x + 16, y, 12, "gold", bold=True)
        for number, text in enumerate(lines):
            room = layout.speech_room - SOLUTION_INDENT
            yield label(text, x + SOLUTION_INDENT, y + LINE * number, SOLUTION_SIZE, room=room)

    def _legend(self) -> Iterator[Shape]:
        layout = self.layout
        x, y = MARGIN + PAD + 5, layout.legend_y
        entries = [e for e in _LEGEND if e[0] != "star" or layout.solution_lines]
        for name, colour, words in entries:
            if name == "right":
                if self._timeline.changing and layout.solution_lines:
                    yield box(x - 7, y - 7, 14, 14, 7, fill="conflict")
                    yield sign("false", x, y, "paper")
                    yield label("false belief", x + 11, y, 11, "muted")
                x, y = MARGIN + PAD + 5, y + LEGEND_LINE
            yield sign(name, x, y, colour)
            yield label(words, x + 11, y, 11, "muted")
            x += width_of(words, 11) + 27
        yield box(x - 5, y - 5, 10, 10, 3, fill="muted-soft")
        yield box(x - 5, y - 5, 18, 10, 3, stroke="rule")
        yield label("probability", x + 19, y, 11, "muted")
        beliefs = (belief for step in self._timeline.steps for belief in step.beliefs.values())
        if any(is_outweighed(g.value, g.probabilities) for b in beliefs for g in b.values()):
            yield label("† another value is likelier", x + 96, y, 11, "muted")

    def _speech(self, step: TimelineStep) -> Iterator[Shape]:
        layout, colour = self.layout, seat_colour(step.seat)
        width, x = layout.width - 2 * MARGIN, MARGIN + PAD
        yield box(MARGIN, MARGIN, width, layout.speech_height, 12, stroke="rule")
        if step.played is None:
            verb = "makes no move"
        elif step.speaks:
            verb = "says"
        else:
            verb = "acts" if step.action else "passes"
        names = self._timeline.names
        heard = hearers(names, step.played) if step.played and step.speaks else ""
        heading = f"{step.label} · {names[step.seat]} {verb}{heard and f' ({heard})'}"
        yield label(heading, x, MARGIN + 16, 12, colour, room=layout.speech_room, bold=True)
        for number, (text, ink) in enumerate(layout.speech(step), start=1):
            y = MARGIN + 17 + LINE * number
            yield label(text, x, y, SPEECH_SIZE, ink, room=layout.speech_room)

    def _status(self, panel: Panel, index: int, step: TimelineStep) -> Iterator[Shape]:
        """Why the mind has just changed, or how old its beliefs are."""
        x, y, colour = panel.x + PAD, panel.cause_y, seat_colour(panel.seat)
        if panel.seat == step.seat:
            size = (panel.x, panel.y, panel.width, panel.height)
            yield box(*size, 12, stroke=colour, stroke_width=1.5)
            if step.changes:
                yield sign("changed", x + 5, y, colour)
                yield label(self._cause(step), x + 15, y, 11.5, room=panel.width - 2 * PAD - 15)
                return
        earlier = reversed(self._timeline.steps[: index + 1])
        last = next((m for m in earlier if m.fresh and m.seat == panel.seat), None)
        if last is None:
            words = "No beliefs so far"
        elif last is step:
            words = "No value has changed"
        else:
            words = f"As {'of' if last.speaks or last.number else 'held'} {last.label.lower()}"
            if any(key[0] == panel.seat for key, _ in step.outdated):
                words += ". Grey values have been seen to change since"
        yield label(words, x, y, 11.5, "muted")

    def _cause(self, step: TimelineStep) -> str:
        causes = list(dict.fromkeys(CAUSES[c.cause] for c in step.changes if c.cause in CAUSES))
        if words := quoted_causes(step.changes):
            causes.append(f"from {words}")
        elif moves := [quote.move for change in step.changes for quote in change.because]:
            heard = self._timeline.steps[max(moves)]
            causes.append(f"after {self._timeline.names[heard.seat]}’s words in turn {heard.turn}")
        text = "; ".join(causes) or "with no new words heard"
        return text[0].upper() + text[1:]

    def _link(self, panel: Panel, own: Node, other: Node, step: TimelineStep) -> Iterator[Shape]:
        left, right = sorted((panel.own, panel.others), key=lambda card: card.x)
        start, end = left.x + left.width, right.x
        values = step.value(own.key, own.slot), step.value(other.key, own.slot)
        kind = "muted" if None in values else "agree" if values[0] == values[1] else "conflict"
        # Links that fan out carry their signs at the far end, where they lie apart.
        x = (start + end) // 2 if self.layout.facing else end - 14
        bend = (start + x - 8) // 2
        path = f"M{start} {own.y}C{bend} {own.y} {bend} {other.y} {x - 8} {other.y}H{end}"
        yield line(path, kind, 1.6, _DASHES[kind])
        if kind == "agree":
            yield box(x - 9, other.y - 9, 18, 18, 9, fill="paper", stroke=kind, stroke_width=1.3)
            yield sign(kind, x, other.y, kind)
        elif kind == "conflict":
            yield box(x - 9, other.y - 9, 18, 18, 4, fill=kind)
            yield sign(kind, x, other.y, "paper")

    def _node(self, node: Node, step: TimelineStep) -> Iterator[Shape]:
        width, colour = self.layout.pill, seat_colour(node.key[0])
        x, y, top = node.x, node.y, node.y - PILL // 2
        belief = step.beliefs.get(node.key)
        guess = belief.get(node.slot) if belief else None
        changed = any(c.key == node.key and c.slot == node.slot for c in step.changes)
        edge, weight = (colour, 1.4) if changed else ("rule", 1.0)
        if guess is None or guess.value is None:
            yield box(x, top, width, PILL, 6, stroke=edge, stroke_dasharray="3 3")
            if guess or belief == {}:
                yield label("unknown" if guess else "unreadable", x + 10, y, 12, "muted")
        else:
            chance = guess.probabilities.get(guess.value)
            if self._is_false(node, step):
                colour = edge = "conflict"
                yield box(x, top, width, PILL, 6, fill="conflict-pale")
            if chance is not None:
                filled = round(width * chance)
                yield box(x, top, filled, PILL, 6, fill=f"{colour}-soft")
                percent = f"{int(100 * chance + 0.5)}%"  # Halves round up, as in the page's script.
                percent += "†" * is_outweighed(guess.value, guess.probabilities)
                yield label(percent, x + width - 6, y, 11, "muted", anchor="end")
            yield box(x, top, width, PILL, 6, stroke=edge, stroke_width=weight)
            room = width - (16 if chance is None else 50)
            ink = "muted" if (node.key, node.slot) in step.outdated else "ink"
            yield label(guess.value, x + 10, y, 12.5, ink, room=room, bold=changed)
        if changed:
            yield sign("changed", x, y, colour)
        x += width + MARK // 2
        if node.key[0] != node.key[1]:
            if (right := step.reads(node.key, node.slot)) is not None:
                yield sign("right", x, y, "agree") if right else sign("wrong", x, y, "conflict")
        elif step.is_true(node.key[0], node.slot):
            yield sign("star", x, y, "gold")
        elif self._is_false(node, step):
            yield box(x - 8, y - 8, 16, 16, 8, fill="conflict")
            yield sign("false", x, y, "paper")

    def _is_false(self, node: Node, step: TimelineStep) -> bool:
        """Only a changing world has false beliefs that are worth a mark, and not mere guesses."""
        seat, about = node.key
        return self._timeline.changing and seat == about and step.is_true(seat, node.slot) is False

    def _between_minds(self, step: TimelineStep) -> Iterator[Shape]:
        """From each picture to the belief that it is of, and between the two own beliefs."""
        upper, lower = self.layout.panels
        slots = self._timeline.slots
        top, bottom = upper.own.y + upper.own.height, lower.own.y
        y = (top + bottom) // 2
        for panel, tip, end in ((upper, "down", bottom - 1), (lower, "up", top + 1)):
            x, key = panel.others.x + panel.others.width // 2, (panel.seat, 1 - panel.seat)
            marks = [mark for slot in slots if (mark := step.reads(key, slot)) is not None]
            kind = "muted" if not marks else "agree" if all(marks) else "conflict"
            yield line(f"M{x} {top + 2}V{bottom - 2}", kind, 1.6, _DASHES[kind])
            yield sign(tip, x, end, kind)
            if marks:
                yield from _tag(f"{sum(marks)} of {len(marks)} read right", x, y, kind)
        pairs = [(step.value((0, 0), slot), step.value((1, 1), slot)) for slot in slots]
        shared = [one == other for one, other in pairs if one and other]
        kind = "muted" if not shared else "agree" if all(shared) else "conflict"
        start, end = upper.own.x + upper.own.width - 3, lower.own.x + 3
        yield line(f"M{start} {top - 2}L{end} {bottom + 2}", kind, 1.6, _DASHES[kind])
        if shared:
            yield from _tag(f"{sum(shared)} of {len(slots)} shared", (start + end) // 2, y, kind)


def _tag(words: str, x: int, y: int, kind: str) -> Iterator[Shape]:
    half = width_of(words, 11) // 2 + 10
    yield box(x - half, y - 10, 2 * half, 20, 10, fill="paper", stroke=kind)
    yield label(words, x, y, 11, kind, anchor="middle")
