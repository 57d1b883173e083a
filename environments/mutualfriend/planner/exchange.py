"""All that the planner takes from the dialogue itself: the last exchange, and who has selected."""

import re
from dataclasses import dataclass, replace

from ... import View
from ..reader import FriendReader, english
from ..reader.evidence import Reading, SpeechAct, Statement
from ..reader.spelling import split
from ..scenarios import Row

_GUESSED = re.compile(r"\b(?:(?:gonna|to|i'?ll|just|a|random) guess|guessed)\b", re.I)
"""Words that speak of a selection made at random."""


@dataclass(frozen=True)
class Exchange:
    """The planner's last move, and the partner's move in return."""

    text: str
    heard: Reading
    """`text`, read as a reply to the planner's last utterance and to nothing before that."""
    spoke: bool
    """The planner's last move had words."""
    raised: Row | None
    """The whole friend whom the planner has just asked about or announced."""
    followed: Row | None
    """The friend whom the planner last spoke of, if the partner goes on with "he" or "she"."""
    doubted: bool
    """The planner has just denied words of no known column."""
    announced: bool
    spoke_of_selecting: bool
    just_selected: bool
    """The partner has just said that it selects, or moved without a word, which comes to that."""
    partner_selected: bool
    """It has done so now or earlier."""
    selected: Row | None
    """The planner's own selection."""

    @classmethod
    def of(cls, view: View, reader: FriendReader) -> "Exchange":
        recent = view.history[-2:]
        own = " ".join(played.utterance for played in recent if played.seat == view.seat)
        text = " ".join(played.utterance for played in recent if played.seat != view.seat)
        readings = {one.seat: one.reading for one in reader.dialogue(replace(view, history=recent))}
        said = readings.get(view.seat, Reading())
        whole = [c for c in said.claims if c.positive and len(c.terms) == len(view.slots)]
        goes_on = any(word.text in english.PERSONAL for word in split(text))
        last = [claim for claim in said.claims if claim.positive and goes_on][-1:]
        theirs = [played.utterance for played in view.history if played.seat != view.seat]
        selections = [
            not words
            or bool(_GUESSED.search(words))
            or (_speaks_of_selecting(words) and reader.utterance(view.table, words).settles)
            for words in theirs
        ]
        actions = [p.action for p in view.history if p.seat == view.seat and p.action]
        return cls(
            text=text,
            heard=readings.get(view.others[0], Reading()),
            spoke=bool(own),
            raised=next((tuple(r) for c in whole for r in view.table.rows if c.fits(r)), None),
            followed=next((tuple(r) for c in last for r in view.table.rows if c.fits(r)), None),
            doubted=any(t.column is None for claim in said.claims for t in claim.terms),
            announced=said.settles,
            spoke_of_selecting=_speaks_of_selecting(own),
            just_selected=any(selections[-1:]),
            partner_selected=any(selections),
            selected=tuple(actions[-1].values[n] for n in view.table.columns) if actions else None,
        )

    @property
    def put_forward(self) -> list[Statement]:
        """The claims that want an answer. What is said beside a question mostly answers one."""
        positive = [claim for claim in self.heard.claims if claim.positive]
        asked = [claim for claim in positive if claim.stance is SpeechAct.ASKS]
        return asked or [claim for claim in positive if not claim.reply]

    @property
    def idle(self) -> bool:
        """The partner has said nothing about anybody's friends."""
        return not (self.heard.claims or self.heard.topics)

    @property
    def unclear(self) -> bool:
        """The partner's only words of weight are unknown ones, which may well have meant yes."""
        claims = self.heard.claims
        return len(claims) == 1 and claims[0].vague and not (self.heard.topics or self.doubted)

    def affirms(self, row: Row) -> bool:
        return any(claim.positive and claim.fits(row) for claim in self.heard.claims)

    def refuses(self, row: Row) -> bool:
        """The partner denies something of this row, and does not go on to describe it."""
        claims = [claim for claim in self.heard.claims if claim.fits(row)]
        described = any(claim.positive and len(claim.terms) == len(row) for claim in claims)
        return not described and any(claim.stance is SpeechAct.LACKS for claim in claims)


def _speaks_of_selecting(text: str) -> bool:
    return any(word.text in english.SETTLE for word in split(text))
