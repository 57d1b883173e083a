"""What anybody who has listened to a meeting knows, kept up to date move by move."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ... import Claim, Follower, Played, Quote
from ...english import SURE
from ..week import POINTS, RATINGS, SLOT, TIMES
from .cues import RATED, Stance
from .remarks import MeetingContext, MeetingReading, OpenQuestion, TimeRemark
from .utterance import read_utterance

Chances = NDArray[np.float64]
"""By seat, time and points, the chance that the seat has those points for that time."""

_PRIOR = np.bincount(POINTS) / len(POINTS)
_LIKELIHOODS = {
    Stance.BUSY: (1, 0, 0, 0),
    Stance.POOR: (0, 1, 0, 0),
    Stance.GOOD: (0, 0, 1, 0),
    Stance.BEST: (0, 0, 0, 1),
    Stance.FREE: (0, 1, 1, 1),
    Stance.LIKES: (0, 0, 0.5, 1),
    Stance.ASKS: (0.3, 0.7, 1, 1),
    Stance.CHOOSES: (0, 1, 1, 1),
    Stance.UNCLEAR: (1, 1, 1, 1),
}
"""How likely each stance is from a seat that has 0, 1, 2 or 3 points for the time."""
_SWEEPING = 0.05
"""The chance that "Friday works" or "not Friday" is untrue of one of Friday's times."""


@dataclass(frozen=True, slots=True)
class Said:
    """A move, and what was understood of its words."""

    move: int
    seat: int
    text: str
    reading: MeetingReading

    @property
    def choice(self) -> str | None:
        """The time that it clearly proposes or agrees to, if any."""
        chosen = [r for r in self.reading.remarks if r.stance is Stance.CHOOSES]
        return chosen[-1].time if chosen and chosen[-1].confidence >= SURE else None

    @property
    def raised(self) -> tuple[str, ...]:
        """The times that it singles out, and does not refuse."""
        remarks = self.reading.remarks
        return tuple(dict.fromkeys(r.time for r in remarks if r.exact and r.stance != Stance.BUSY))


@dataclass(frozen=True, slots=True, eq=False)
class Talk:
    """The public state of a meeting. It holds nothing of any seat's own."""

    names: tuple[str, ...]
    calendars: Chances
    earlier: Chances
    """The calendars before the last move that changed them."""
    recent: tuple[Said, ...] = ()
    """The last few rounds of moves."""
    topic: tuple[TimeRemark, ...] = ()
    quotes: Mapping[tuple[int, str], Quote] = field(default_factory=dict)
    """By seat and time, the last words that changed what is known of it."""
    rated: frozenset[tuple[int, str]] = frozenset()
    """Each seat and time whose points that seat has given."""
    choices: Mapping[int, str] = field(default_factory=dict)
    """By seat, the time that it last proposed or agreed to."""
    joined: frozenset[int] = frozenset()
    """The seats that have agreed to a time or spoken of selecting, and so may have selected."""

    def since_last_move_of(self, seat: int) -> tuple[Said, ...]:
        """The seat's last move, if it is recent, and those after it."""
        own = [at for at, said in enumerate(self.recent) if said.seat == seat]
        return self.recent[own[-1] :] if own else self.recent

    def context(self, seat: int) -> MeetingContext:
        """What the seat's next utterance is read against."""
        moves = self.since_last_move_of(seat)
        own = [
            r.time for said in moves if said.seat == seat for r in said.reading.remarks if r.exact
        ]
        asked = [
            question.wants
            for said in moves
            for question in said.reading.questions
            if said.seat != seat and seat in (question.to or (seat,))
        ]
        wanted = asked[-1] if asked else None
        wanted = Stance.FREE if wanted is Stance.BEST else wanted
        raised = tuple((said.seat, said.raised) for said in reversed(self.recent) if said.raised)
        mine = tuple(dict.fromkeys(own))
        # A question that was put to this seat by name stays open while the others talk.
        put = tuple(r for said in moves for r in said.reading.remarks if seat in r.to)
        put = tuple(r for r in put if r.stance is Stance.ASKS)
        proposed = any(r.stance is Stance.CHOOSES for r in self.topic)
        topic = put if put and not proposed else self.topic
        return MeetingContext(seat, self.names, topic, mine, wanted, raised)


def blank_calendars(seats: int) -> Chances:
    """What is known of the calendars before anybody speaks."""
    return np.tile(_PRIOR, (seats, len(TIMES), 1))


def updated(calendars: Chances, moves: Iterable[Said]) -> Chances:
    """The calendars after some moves. A doubtful remark is weak evidence."""
    calendars = calendars.copy()
    for said in moves:
        for remark in said.reading.remarks:
            floor = max(0 if remark.exact else _SWEEPING, (1 - remark.confidence) ** 2)
            likelihood = np.maximum(_LIKELIHOODS[remark.stance], floor)
            known = calendars[said.seat, TIMES.index(remark.time)]
            # A seat that contradicts itself is correcting itself.
            surprise = known @ np.array(_LIKELIHOODS[remark.stance]) < _SWEEPING
            corrects = surprise and (remark.exact or remark.stance is Stance.BUSY)
            weights = (_PRIOR if corrects else known) * likelihood
            known[:] = weights / weights.sum() if weights.any() else known
    return calendars


def _start(names: tuple[str, ...]) -> Talk:
    return Talk(names, blank_calendars(len(names)), blank_calendars(len(names)))


def _step(talk: Talk, move: int, played: Played) -> Talk:
    seat = played.seat
    if played.claims is None:
        reading = read_utterance(played.utterance, talk.context(seat))
    else:
        reading = _from_claims(played.claims)
    said, remarks = Said(move, seat, played.utterance, reading), reading.remarks
    calendars = updated(talk.calendars, [said])
    moved = np.abs(calendars - talk.calendars)[seat].sum(axis=1) > 1e-9
    choices, joined = dict(talk.choices), talk.joined
    if any(r.time == choices.get(seat) and r.stance is Stance.BUSY for r in remarks):
        del choices[seat]
    if said.choice:
        seconded = any(time == said.choice for other, time in choices.items() if other != seat)
        joined |= {seat} if seconded or "select" in played.utterance.lower() else set()
        choices[seat] = said.choice
    return replace(
        talk,
        calendars=calendars,
        earlier=talk.calendars if moved.any() else talk.earlier,
        recent=(*talk.recent[-3 * len(talk.names) :], said),
        topic=_topic(remarks) or talk.topic,
        quotes={**talk.quotes}
        | {(seat, r.time): Quote(move, r.words) for r in remarks if moved[TIMES.index(r.time)]},
        rated=talk.rated | {(seat, r.time) for r in remarks if r.stance in RATED},
        choices=choices,
        joined=joined,
    )


def _topic(remarks: Sequence[TimeRemark]) -> tuple[TimeRemark, ...]:
    """A short answer is about the last choice, or else the last question, offer or refusal."""
    offers = set(Stance) - {Stance.BUSY, Stance.UNCLEAR}
    for wanted in ({Stance.CHOOSES}, {Stance.ASKS}, offers, {Stance.BUSY}):
        if found := tuple(remark for remark in remarks if remark.stance in wanted):
            return found
    return ()


def _from_claims(claims: Sequence[Claim]) -> MeetingReading:
    """What a language model's claims about the calendar's rows come to."""
    questions = [
        OpenQuestion(Stance.CHOOSES if SLOT in claim.columns else Stance.BEST, claim.words)
        for claim in claims
        if claim.kind == "asks" and not claim.values
    ]
    remarks = [
        TimeRemark(
            time, stance, c.words, confidence=c.confidence, to=(c.to,) if c.to is not None else ()
        )
        for c in claims
        for time, stance in _stances(c)
        if time in TIMES
    ]
    return MeetingReading(tuple(remarks), tuple(questions))


def _stances(claim: Claim) -> Iterator[tuple[str, Stance]]:
    day = claim.values.get("Day")
    if claim.kind in ("proposes", "accepts", "refuses"):
        stance = Stance.BUSY if claim.kind == "refuses" else Stance.CHOOSES
        yield claim.values.get(SLOT, ""), stance
    elif claim.kind == "asks":
        yield from ((f"{day} {hour}", Stance.ASKS) for hour in (*claim.columns, *claim.values))
    for hour, cell in claim.values.items():
        if claim.kind == "has" and cell in RATINGS:
            yield f"{day} {hour}", RATED[RATINGS.index(cell)]
        elif claim.kind == "lacks" and cell == RATINGS[0]:
            yield f"{day} {hour}", Stance.FREE


follow = Follower(_start, _step)
"""The `Talk` after a view's history."""
