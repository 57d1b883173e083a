"""The thread of a dialogue: which questions are open, and which friend is being discussed."""

from dataclasses import replace

from ...english import words as plain_words
from . import game_words as game
from .evidence import NamedValue, Reading, SpeechAct, Statement
from .replies import Context

_FRESH = frozenset().union(
    game.HAVE, game.ANY, game.SHARES, game.NEGATIONS - {"not"},
    ("about", "friend", "friends", "someone", "somebody", "people", "many", "some", "are"),
)  # fmt: skip
"""Words that turn to the whole table again, and away from the friend under discussion."""
_SOLE = game.PERSONAL | {"both"}
MAX_CROSSED = 6
MAX_EARLIER = 10


class Thread:
    """Follows one dialogue, an utterance at a time."""

    def __init__(self, kinds: tuple[str | None, ...], rows: int) -> None:
        blank = Context(kinds, rows)
        self._contexts = [blank, blank]
        self._subject: tuple[NamedValue, ...] = ()
        self._holders: set[int] = set()
        """The seats that have said they have such a friend."""

    def __copy__(self) -> "Thread":
        twin = Thread(self._contexts[0].kinds, self._contexts[0].rows)
        twin._contexts, twin._subject = list(self._contexts), self._subject
        twin._holders = self._holders
        return twin

    def context(self, seat: int) -> Context:
        """What the next utterance of `seat` is read against."""
        return self._contexts[seat]

    def follow(self, seat: int, reading: Reading) -> Reading:
        """Takes in an utterance, and returns it with its claims tied to the subject."""
        claims = tuple(self._tied(claim, seat) for claim in reading.claims)
        own, other = self._contexts[seat], self._contexts[1 - seat]
        if claims or reading.topics:
            own = replace(own, topic=None)
            other = replace(other, topic=reading.topics[0] if reading.topics else None)
        # Small talk leaves a question open, but an answer moves on from it.
        if claims:
            offered = _open(claims)
            if offered or not own.resumes:
                waiting = () if other.answered or not own.resumes else other.question
                keys = {key for claim in claims for key in claim.key}
                crossed = [c for c in (*other.crossed, *waiting) if waiting and not c.key & keys]
                whole = [c for c in other.question if len(c.terms) == len(other.kinds)]
                other = replace(
                    other,
                    question=offered,
                    answered=False,
                    crossed=tuple(crossed[-MAX_CROSSED:]),
                    earlier=(*other.earlier, *whole)[-MAX_EARLIER:],
                )
            answered = own.answered or any(claim.reply and claim.sure > 0.5 for claim in claims)
            own = replace(own, previous=claims, resumes=True, answered=answered)
            other = replace(other, resumes=False)
        self._contexts[seat], self._contexts[1 - seat] = own, other
        return replace(reading, claims=claims)

    def _tied(self, claim: Statement, seat: int) -> Statement:
        own_words = not claim.reply and claim.stance is not SpeechAct.RETRACTS
        if own_words and self._continues(claim, seat):
            # "Both ski" and "he skis" leave the speaker no other friend of that kind.
            every = claim.stance is SpeechAct.HAS and not _SOLE.isdisjoint(_words(claim))
            personal = not game.PERSONAL.isdisjoint(_words(claim))
            sole = self._subject if every else ()
            claim = replace(claim, about=self._subject, sole=sole, personal=personal)
        subject = {term.key for term in self._subject}
        if not claim.positive:
            if claim.key <= subject and not claim.about:
                self._subject, self._holders = (), set()
        elif claim.reply and claim.sure > 0.5 and (claim.about or self._names(claim)):
            self._subject, self._holders = (*claim.about, *claim.terms), {0, 1}
        elif not claim.about and claim.key != subject:
            self._subject, self._holders = claim.terms if self._names(claim) else (), {seat}
        return claim

    def _names(self, claim: Statement) -> bool:
        """Whether a claim is narrow enough to be about one friend."""
        closed = self._contexts[0].closed
        return (claim.share or 0) < 0.5 and not all(map(closed, claim.terms))

    def _continues(self, claim: Statement, seat: int) -> bool:
        """Whether a claim like "likes chess" or "morning?" goes on about the subject."""
        columns = {term.column for term in self._subject}
        if not columns or any(t.column is None or t.column in columns for t in claim.terms):
            return False
        words = _words(claim)
        if (
            game.PERSONAL.intersection(words)
            or words[:1] == ["both"]
            or words[:2] == ["they", "both"]
        ):
            return True
        if _FRESH.intersection(words) or not words:
            return False
        verb_first = words[0] in game.CUES_BEFORE or words[0] in ("prefers", "who")
        return len(self._holders) == 2 or (verb_first and seat in self._holders)


def _words(claim: Statement) -> list[str]:
    return [game.meant(word.text) for word in plain_words(claim.words)]


def _open(claims: tuple[Statement, ...]) -> tuple[Statement, ...]:
    """The claims that a bare "yes" or "no" would answer."""
    positive = [claim for claim in claims if claim.positive]
    asked = [claim for claim in positive if claim.stance is SpeechAct.ASKS]
    return tuple(asked or [claim for claim in positive if not claim.reply] or positive)
