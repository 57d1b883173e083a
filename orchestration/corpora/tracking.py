"""Running a mind over recorded dialogues, and marking it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from minddial.agents.minds.reading import ReadingMind, Readings
from minddial.agents.models.pool import ModelPool
from minddial.agents.objects import PlayerObjects
from minddial.agents.seating import Seating
from minddial.environments import (
    Belief,
    Beliefs,
    Claim,
    Dialogue,
    InputError,
    Level,
    State,
    Task,
    View,
)
from minddial.environments.general.defaults import tracker_of
from minddial.environments.general.reader import reader_of

from ..game.channel import ask_mind
from ..game.outcome import truth_of
from ..game.statements import last_claims
from ..records.belief_marks import Held, MarkedBelief, Marker
from ..records.current_beliefs import by_subject
from ..records.events import Observer


@dataclass(frozen=True)
class TrackedDialogue:
    dialogue: Dialogue[Any]
    state: State[Any]
    """The state at the end of the dialogue."""
    held: Mapping[int, Sequence[Beliefs]]
    """By the number of moves made, what each seat believed then."""
    stated: Sequence[Sequence[Sequence[Mapping[str, str]]]]
    """By utterance and seat, the rows that the seat read it as stating."""
    readings: Sequence[tuple[Claim, ...] | None] = ()
    """Each answer of a `reader=` model. None stands for one that made no sense."""

    @property
    def after_utterances(self) -> list[Sequence[Beliefs]]:
        return [held for end, held in self.held.items() if self.state.history[end - 1].utterance]

    def lines(self) -> Iterator[dict[str, object]]:
        for turn, by_seat in enumerate(self.after_utterances, start=1):
            for seat, beliefs in enumerate(by_seat):
                line: dict[str, object] = {"dialogue": self.dialogue.id, "turn": turn, "seat": seat}
                second = {str(other): _values(b) for other, b in beliefs.second.items()}
                line["first"] = _values(beliefs.first)
                line["second"] = second if len(by_seat) > 2 else next(iter(second.values()), None)
                line["claims"] = list(self.stated[turn - 1][seat])
                lost = [about for about, b in by_subject(seat, beliefs).items() if b.unreadable]
                if orders := {"first" if about == seat else "second" for about in lost}:
                    line["unreadable"] = sorted(orders)
                yield line | {k: v for k, v in beliefs.posteriors.items() if k not in line}

    def marked(self, task: Task[Any], recorded: Sequence[Held]) -> list[MarkedBelief]:
        """A seat really believed what is `recorded` of it, or else what this mind does there."""
        state, history = self.state, self.state.history
        truths = [truth_of(task, replace(state, history=()))] * (len(history) + 1)
        if state.openings[0].changing:
            truths = [
                truth_of(task, replace(state, history=history[:n])) for n in range(len(truths))
            ]
        held = [(n, seat, b) for n, by_seat in self.held.items() for seat, b in enumerate(by_seat)]
        known = {seat for _, seat, _ in recorded}
        real = [*recorded, *(one for one in held if one[1] not in known)]
        return list(Marker(state.openings, history, truths, real).mark(held))

    def unreadable(self) -> tuple[float, float]:
        every = [one for by_seat in self.held.values() for one in by_seat]
        held = [b for one in every for b in (one.first, *one.second.values()) if b]
        return 100 * sum(belief.unreadable for belief in held), len(held)

    def unreadable_claims(self) -> tuple[float, float]:
        return 100 * sum(claims is None for claims in self.readings), len(self.readings)


def mind_seating(task: Task[Any], mind: object) -> Seating:
    """A seat that is only there for its mind, which is given like `openai:MODEL,temperature=0`."""
    objects = PlayerObjects()
    if mind is None:
        mind = "bayes" if tracker_of(task) else "mentions"
    spec = f"baseline,mind={objects.mind_spec(mind)}"
    seating = Seating(task, spec, objects=objects)
    if seating.level is Level.NONE:
        raise InputError("At level=none no mind runs, so there is nothing to mark. Leave it out.")
    seating.check_models()
    return seating


async def track(
    task: Task[Any], dialogue: Dialogue[Any], seating: Seating, pool: ModelPool, observer: Observer
) -> TrackedDialogue:
    """Asks each seat's mind for its beliefs after every utterance.

    In a changing world it also asks after silent moves, but only a seat that perceived something.
    """
    state = task.recorded(dialogue)
    readings: Readings = {}
    minds, changing = [seating.mind(readings) for _ in state.openings], state.openings[0].changing
    held: dict[int, list[Beliefs]] = {}
    latest: dict[int, tuple[int, Beliefs]] = {}
    stated = []
    for end, played in enumerate(state.history, start=1):
        if not (played.utterance or (changing and not played.pending)):
            continue
        rows = []
        for seat, mind in enumerate(minds):
            view = _view_after(task, state, end, seat)
            if seat not in latest or latest[seat][0] != len(view.history):
                assert mind is not None
                key = f"{dialogue.id}/{seat}/{len(view.history)}"
                beliefs = await ask_mind(mind, view, seating.level, key, pool, observer)
                latest[seat] = len(view.history), beliefs
            if isinstance(mind, ReadingMind):
                view = mind.reader.as_read(view)
            heard = not played.pending and played.seen_by(seat).utterance
            rows.append(_rows_stated(task, view) if heard else [])
        held[end] = [latest[seat][1] for seat in range(len(minds))]
        stated += [rows] if played.utterance else []
    return TrackedDialogue(dialogue, state, held, stated, list(readings.values()))


def _rows_stated(task: Task[Any], view: View) -> list[Mapping[str, str]]:
    claims = last_claims(task, view) or ()
    likely = (claim for claim in claims if claim.kind == "has" and claim.confidence >= 0.5)
    rows = [dict(claim.values) for claim in dict.fromkeys(likely) if claim.count != 0]
    needed = getattr(reader_of(task), "row_columns", ()) if rows else ()
    return [row for row in rows if row.keys() >= set(needed)]


def _view_after(task: Task[Any], state: State[Any], end: int, seat: int) -> View:
    *earlier, last = state.history[:end]
    if last.seat != seat and not last.perceived:
        # Another seat's action follows its words, and could give the answer away.
        last = replace(last, action=None, feedback="")
    return task.view(replace(state, history=(*earlier, last)), seat)


def _values(belief: Belief | None) -> dict[str, str | None] | None:
    return None if belief is None or belief.unreadable else belief.values
