"""The reader: from the words of a dialogue to evidence. It knows the listener's table alone."""

from dataclasses import replace
from functools import lru_cache

from ... import Played, Table, View
from .clauses import clauses, tokens
from .evidence import Heard, Reading, SpeechAct
from .lexicon import lexicon
from .linking import link, rejoined
from .replies import Context
from .spelling import split
from .statements import interpret
from .thread import Thread
from .unknown_values import find_unknown

MAX_WORDS = 400
"""The rest of a longer utterance is not read."""


class FriendReader:
    """Reads English as people type it, by rules."""

    def dialogue(self, view: View) -> list[Heard]:
        """Every utterance so far, each read in the light of those before it."""
        table = view.table
        thread = Thread(lexicon(table).kinds, len(table.rows))
        heard = []
        for move, played in enumerate(view.history):
            if played.utterance:
                reading = _read(table, played.utterance, thread.context(played.seat))
                heard.append(Heard(move, played.seat, thread.follow(played.seat, reading)))
        return heard

    def utterance(self, table: Table, text: str) -> Reading:
        """One utterance, with nothing before it."""
        return _read(table, text, Context(lexicon(table).kinds, len(table.rows)))

    def meaning(self, view: View, utterance: str) -> object:
        said = replace(view, history=(*view.history, Played(view.seat, utterance)))
        reading = self.dialogue(said)[-1].reading if utterance else Reading()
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
    words = rejoined(known, split(text)[:MAX_WORDS])
    asked = [term for claim in (*context.question, *context.crossed) for term in claim.terms]
    heard = [*asked, *(term for claim in context.previous for term in claim.terms)]
    linked = link(known, text, words, frozenset(value for term in asked for value in term.values))
    spans = [*linked, *find_unknown(known, text, words, linked, heard, context.topic)]
    return interpret(text, list(clauses(text, tokens(words, spans))), context)
