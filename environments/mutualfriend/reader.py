"""The reader: from the words of a dialogue to evidence. It knows the listener's table alone."""

from dataclasses import replace
from functools import lru_cache

from ..moves import Played
from ..view import Table, View
from .claims import interpret
from .clauses import clauses, tokens
from .evidence import Claim, Heard, Reading, Stance
from .foreign import foreign
from .linking import lexicon, link
from .replies import Context
from .spelling import split

MAX_WORDS = 400
"""The rest of a longer utterance is not read."""


class FriendReader:
    """Reads English as people type it, by rules."""

    def dialogue(self, view: View) -> list[Heard]:
        """Every utterance so far, each read in the light of those before it."""
        heard: list[Heard] = []
        open_claims: dict[int, tuple[Claim, ...]] = {}
        last_claims: dict[int, tuple[Claim, ...]] = {}
        for move, played in enumerate(view.history):
            if not played.utterance:
                continue
            seat = played.seat
            question = open_claims.get(1 - seat, ())
            reading = read(view.table, played.utterance, question, last_claims.get(seat, ()))
            # Small talk leaves a question open, but an answer moves on from it.
            if reading.claims:
                offered = _open(reading)
                again = bool(heard) and heard[-1].seat == seat
                if offered or not again:
                    open_claims[seat] = offered
                last_claims[seat] = reading.claims
            heard.append(Heard(move, seat, reading))
        return heard

    def utterance(self, table: Table, text: str) -> Reading:
        """One utterance, with nothing before it."""
        return read(table, text, (), ())

    def meaning(self, view: View, utterance: str) -> object:
        said = replace(view, history=(*view.history, Played(view.seat, utterance)))
        reading = self.dialogue(said)[-1].reading if utterance else Reading()
        has = {claim.key for claim in reading.claims if claim.positive}
        lacks = {claim.key for claim in reading.claims if claim.stance is Stance.LACKS}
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
def read(
    table: Table, text: str, question: tuple[Claim, ...], previous: tuple[Claim, ...]
) -> Reading:
    """What `text` conveys, after the other seat's `question` and the speaker's `previous` claims."""
    known = lexicon(table)
    words = split(text)[:MAX_WORDS]
    heard = [term for claim in (*question, *previous) for term in claim.terms]
    recent = frozenset(value for claim in question for term in claim.terms for value in term.values)
    linked = link(known, text, words, recent)
    spans = [*linked, *foreign(known, text, words, linked, heard)]
    context = Context(known.kinds, len(table.rows), question, previous)
    return interpret(text, list(clauses(text, tokens(words, spans))), context)


def _open(reading: Reading) -> tuple[Claim, ...]:
    """The claims that a bare "yes" or "no" would answer."""
    positive = [claim for claim in reading.claims if claim.positive]
    asked = [claim for claim in positive if claim.stance is Stance.ASKS]
    return tuple(asked or [claim for claim in positive if not claim.reply] or positive)
