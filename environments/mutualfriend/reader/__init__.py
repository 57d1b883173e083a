"""The reader: from the words of a dialogue to evidence. It knows the listener's table alone."""

from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from operator import attrgetter

from ... import Claim, Follower, Played, Table, View, fold
from .claims import Listed, as_claims, from_claims
from .clauses import clauses
from .evidence import Reading, SpeechAct
from .game_words import GENERIC, GLUE
from .lexicon import lexicon
from .linking import link
from .replies import Context
from .statements import interpret
from .thread import Thread
from .unknown_values import find_unknown

MAX_WORDS = 400
"""The rest of a longer utterance is not read."""


@dataclass(frozen=True, slots=True)
class Listener:
    """The holder of a table at one point of a dialogue."""

    table: Table
    thread: Thread
    last: Reading = field(default_factory=Reading)
    """What the last move conveyed."""

    @classmethod
    def of(cls, table: Table) -> "Listener":
        """The listener before any talk."""
        return cls(table, Thread(lexicon(table).kinds, len(table.rows)))

    def after(self, played: Played) -> "Listener":
        """The listener once it has heard a move. A model's reading takes the place of ours."""
        if not played.utterance:
            return Listener(self.table, self.thread)
        context = self.thread.context(played.seat)
        reading = _read(self.table, played.utterance, context)
        if played.claims is not None:
            # Claims cannot say that a friend is selected, and the endgame depends on knowing it.
            claimed = from_claims(played.claims, self.table, context)
            reading = replace(claimed, settles=reading.settles, remark=reading.remark)
        thread = copy(self.thread)
        return Listener(self.table, thread, thread.follow(played.seat, reading))


_listener = Follower(
    Listener.of, lambda before, _, played: before.after(played), attrgetter("table")
)


@dataclass(frozen=True)
class FriendReader:
    """Reads English as people type it, by rules."""

    listed: Listed = field(default_factory=dict)
    """The task's values. They serve only to check statements and spellings, and not to infer."""

    def last(self, view: View) -> Reading:
        """The last move of a view, read in the light of those before it."""
        return _listener(view).last

    def utterance(self, table: Table, text: str) -> Reading:
        """One utterance, with nothing before it."""
        return Listener.of(table).after(Played(0, text)).last

    def claims(self, view: View, move: int) -> tuple[Claim, ...]:
        """The claims in the utterance of `view.history[move]`, given the moves before it."""
        if (read := view.history[move].claims) is not None:
            return read
        reading = self.last(replace(view, history=view.history[: move + 1]))
        return as_claims(reading, view.table, self.listed)

    def value(self, table: Table, column: str, text: str) -> str | None:
        """The value in a column of the table that all of `text` spells, if there is just one.

        Example: "westmere" gives "University of Westmere". Another of the task's values is no typo.
        """
        if fold(text) in self.listed.get(column, {}):
            return None
        known = lexicon(Table([column], [[value] for value in dict.fromkeys(table.column(column))]))
        words = known.vocabulary.rejoined(text[:200])
        spans = link(known, text, words)
        if len(spans) != 1 or not spans[0].term.own or len(spans[0].term.values) > 1:
            return None
        rest = (*words[: spans[0].start], *words[spans[0].end :])
        spare = all(word.mark or word.text in GLUE | GENERIC for word in rest)
        return spans[0].term.values[0] if spare else None

    def meaning(self, view: View, utterance: str) -> object:
        """What `utterance` would convey if this seat said it next. Paraphrases compare equal."""
        reading = _listener(view).after(Played(view.seat, utterance)).last
        has = {claim.key for claim in reading.claims if claim.positive}
        lacks = {
            claim.key
            for claim in reading.claims
            if claim.stance is SpeechAct.LACKS and claim.sure > 0.5
        }
        # A count of one adds little to "a friend", and what another claim implies adds nothing.
        single = 1 / len(view.table.rows)
        return (
            frozenset(key for key in has if not any(key < other for other in has)),
            frozenset(key for key in lacks if not any(other < key for other in lacks)),
            frozenset((c.key, c.share) for c in reading.claims if (c.share or 0) > single),
            frozenset(reading.topics),
            reading.settles,
        )


@lru_cache(maxsize=4096)
def _read(table: Table, text: str, context: Context) -> Reading:
    known = lexicon(table)
    words = known.vocabulary.rejoined(text)
    if len(words) > MAX_WORDS:
        words, text = words[:MAX_WORDS], text[: words[MAX_WORDS].start]
    asked = [term for claim in (*context.question, *context.crossed) for term in claim.terms]
    heard = [*asked, *(term for claim in context.previous for term in claim.terms)]
    linked = link(known, text, words, asked)
    spans = [*linked, *find_unknown(known, text, words, linked, heard, context.topic)]
    return interpret(text, clauses(text, words, spans), context)
