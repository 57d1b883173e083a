"""The lines of a game's transcript: moves, changes of belief and the outcome."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich.console import Console
from rich.table import Table
from rich.text import Text

from minddial.agents.prompting.transcript import action_words
from minddial.environments import Played, View

from ..records.current_beliefs import Change, CurrentBeliefs, Key
from ..records.events import Believed, Event, Moved, Outcome, Refused, Waiting
from .audience import (
    SIMULTANEOUS,
    hearers,
    known_witnesses,
    listed,
    noticed,
    noticed_by_seat,
    onlookers,
    secret_move,
)
from .beliefs import CAUSES, quoted_causes
from .false_beliefs import changed_unannounced, left_behind, seen_through
from .text import is_plain, printable, safe, seat_style

REASONS = {
    "turn_limit": "the turn limit was reached",
    "illegal_move": "{name} made no legal move in three tries",
    "unreadable": "{name}'s answers could not be read",
    "empty": "{name}'s answers were empty",
    "refusal": "{name}'s model refused to answer",
    "cut_off": "{name}'s answers were cut off at the length limit",
    "context_overflow": "the dialogue outgrew {name}'s context",
}
_NOT_EACH_BEST = (
    "That is the best for the players together. One of them can score more, at another’s cost."
)


@dataclass(frozen=True)
class TranscriptLine:
    """One line. Only an utterance has a speaker and a turn."""

    text: Text
    speaker: Text | None = None
    turn: int | None = None
    remark: str = ""
    """Who heard the utterance, unless everybody did."""

    def plain(self) -> str:
        if self.speaker is None:
            return f"     {self.text.plain}"
        speaker = self.speaker.plain + (self.remark and f" ({self.remark})")
        return f"{self.turn or '':>3}  {speaker}: {self.text.plain}"


def transcript_table(lines: Sequence[TranscriptLine], names: Sequence[str]) -> Table:
    """The lines in three columns: the turn, the speaker and the text."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column(width=3, justify="right", style="dim")
    grid.add_column(width=max(map(len, names)))
    grid.add_column(overflow="fold")
    for line in lines:
        remark = Text(line.remark and f"({line.remark}) ", "italic yellow")
        grid.add_row(str(line.turn or ""), line.speaker or "", Text.assemble(remark, line.text))
    return grid


def print_lines(console: Console, lines: Sequence[TranscriptLine], names: Sequence[str]) -> None:
    if is_plain(console):
        for line in lines:
            console.print(line.plain(), soft_wrap=True)
    elif lines:
        console.print(transcript_table(lines, names))


def event_lines(board: CurrentBeliefs, event: Event) -> list[TranscriptLine]:
    """What a watcher is told of an event that `board` has just taken in."""
    changing = board.views[0].changing
    if isinstance(event, Believed):
        return change_lines(board) + _alerts(seen_through(board, event.seat) if changing else ())
    if isinstance(event, Moved):
        played, names = event.played, board.views[0].names
        together = any(move.pending for move in board.history[-2:])
        saw = ", ".join(filter(None, [SIMULTANEOUS * together, onlookers(names, played)]))
        asides = hearers(names, played), saw, noticed(names, played)
        lines = _move_lines(board.view(played.seat), played, event.turn, *asides)
        if changing:
            lines += _alerts([*changed_unannounced(board, played), *left_behind(board, played)])
        return lines
    if isinstance(event, Refused):
        told = f"✗ {board.views[event.seat].name} is told: {event.explanation}"
        return [TranscriptLine(safe(told, "yellow"))]
    if isinstance(event, Waiting):
        return [TranscriptLine(safe(f"… {event.notice}", "yellow"))]
    return []


def dialogue_lines(view: View, start: int = 0) -> list[TranscriptLine]:
    """What a seat has perceived, from the entry of its history numbered `start` on."""
    lines, turn = [], 0
    for number, played in enumerate(view.history):
        turn += bool(played.utterance)
        if number >= start:
            heard, saw = hearers(view.names, played), known_witnesses(view, played)
            notes = noticed_by_seat(view, played)
            if saw and not played.action:
                notes = [f"{note} ({saw})" for note in notes]
                heard = heard if notes else ", ".join(filter(None, [heard, saw]))
            lines += _move_lines(view, played, turn, heard, saw, notes)
    return lines


def _move_lines(
    view: View, played: Played, turn: int, heard: str, saw: str, notes: list[str]
) -> list[TranscriptLine]:
    """`heard` stands before the words, `saw` after the action, and `notes` below them."""
    name, style, lines = view.names[played.seat], f"bold {seat_style(played.seat)}", []
    if played.utterance:
        speaker = safe(name, style)
        lines.append(TranscriptLine(safe(played.utterance), speaker, turn, printable(heard)))
    if played.action:
        secret = " (in secret)" if played.hidden else ""
        text = safe(f"» {name} acts{secret}. {action_words(view, played)}", style)
        missed = "not " in saw or "nobody" in saw
        text = Text.assemble(text, safe(saw and f" ({saw})", "yellow" if missed else "dim"))
        lines.append(TranscriptLine(text))
    elif not (played.utterance or played.event):
        lines.append(TranscriptLine(safe(secret_move(view, played) or f"{name} passes.", "dim")))
    return lines + [TranscriptLine(safe(f"» {note}", "italic")) for note in notes]


def _alerts(sentences: Iterable[str]) -> list[TranscriptLine]:
    return [TranscriptLine(safe(f"! {sentence}", "bold yellow")) for sentence in sentences]


def change_lines(board: CurrentBeliefs) -> list[TranscriptLine]:
    """A line for each belief that has just changed, with the words that changed it."""
    names = board.views[0].names
    # A change that no words caused gets a line of its own, apart from any quotes.
    groups: dict[tuple[Key, str, bool], list[Change]] = {}
    for change in board.changes:
        quoted = any(quote.words for quote in change.because)
        if change.cause not in ("opening", "seen"):  # The move's own line says who saw it.
            groups.setdefault((change.key, change.cause, quoted), []).append(change)
    # Second-order beliefs that changed alike share a line.
    told: dict[tuple[int, bool, str, str], list[int]] = {}
    for ((seat, about), kind, quoted), changes in groups.items():
        values = ", ".join(f"{c.slot} = {c.after or 'unknown'}" for c in changes)
        cause = f", from {quoted_causes(changes)}" if quoted else ""
        cause = f" ({CAUSES[kind]})" if kind in CAUSES else cause
        told.setdefault((seat, seat == about, values, cause), []).append(about)
    lines, last_cause = [], ""
    for (seat, own, values, cause), others in told.items():
        whom = listed(names, others)
        verb = "believes" if own else f"thinks {whom} believe{'s' * (len(others) == 1)}"
        repeated = cause == last_cause and cause.startswith(", from")
        text = (
            f"↳ {names[seat]} now {verb} {values}{', from the same words' if repeated else cause}"
        )
        lines.append(TranscriptLine(safe(text, seat_style(seat))))
        last_cause = cause
    return lines


def outcome_lines(outcome: Outcome, names: Sequence[str]) -> list[tuple[str, str]]:
    """The outcome as pairs of a heading and a sentence."""
    turns = f"{outcome.turns} turn{'' if outcome.turns == 1 else 's'}"
    if outcome.score is None:
        if outcome.status == "abandoned":
            return [("Stopped", f"The game was left after {turns}, and is not scored.")]
        return [("Error", f"The game broke off after {turns}, and is not scored.")]
    name = "" if outcome.seat is None else names[outcome.seat]
    why = REASONS[outcome.reason].format(name=name) if outcome.reason in REASONS else ""
    verdict = "Success" if outcome.score.success else "Failure"
    best = outcome.score.best
    lines = [
        ("Outcome", f"{verdict} after {turns}{f': {why}' if why else ''} ({outcome.reason})."),
        ("Result", outcome.score.summary),
        ("Best possible", f"{best} {_NOT_EACH_BEST}" if best and outcome.score.points else best),
    ]
    return [(heading, sentence) for heading, sentence in lines if sentence]
