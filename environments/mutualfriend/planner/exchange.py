"""All that the planner takes from the dialogue itself: the last exchange, and who has selected."""

from dataclasses import dataclass, replace
from operator import attrgetter

from ... import Follower, Played, Table, View
from ...english import any_of, words
from ..reader import FriendReader, Listener
from ..reader import game_words as game
from ..reader.bare_answers import DOUBTFUL
from ..reader.evidence import Reading, SpeechAct, Statement
from ..scenarios import Row

_GUESSED = any_of("(?:to|i will|just|a|random) guess|guessed")
"""Words that speak of a selection made at random."""


def _selects(table: Table, text: str) -> bool:
    """Whether a move says that its seat selects, or has no words, which comes to that."""
    plain = " ".join(word.text for word in words(text))
    if not text or _GUESSED.search(plain):
        return True
    return (
        "let us" not in plain
        and _speaks_of_selecting(text)
        and FriendReader().utterance(table, text).settles
    )


def _noted(
    before: tuple[Table, frozenset[int]], _: int, played: Played
) -> tuple[Table, frozenset[int]]:
    table, seats = before
    return table, seats | {played.seat} if _selects(table, played.utterance) else seats


_selectors = Follower(lambda table: (table, frozenset[int]()), _noted, attrgetter("table"))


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
    def of(cls, view: View) -> "Exchange":
        recent = view.history[-2:]
        own = " ".join(played.utterance for played in recent if played.seat == view.seat)
        text = " ".join(played.utterance for played in recent if played.seat != view.seat)
        listener, readings = Listener.of(view.table), dict[int, Reading]()
        for played in recent:
            listener = listener.after(played)
            readings |= {played.seat: listener.last} if played.utterance else {}
        said = readings.get(view.seat, Reading())
        whole = [c for c in said.claims if c.positive and len(c.terms) == len(view.slots)]
        goes_on = any(word.text in game.PERSONAL for word in words(text))
        last = [claim for claim in said.claims if claim.positive and goes_on][-1:]
        theirs = [played.utterance for played in recent if played.seat != view.seat]
        # The partner's selections are hidden, so any action that can be seen is the planner's.
        action = next(filter(None, map(attrgetter("action"), reversed(view.history))), None)
        return cls(
            text=text,
            heard=readings.get(view.others[0], Reading()),
            spoke=bool(own),
            raised=next((tuple(r) for c in whole for r in view.table.rows if c.fits(r)), None),
            followed=next((tuple(r) for c in last for r in view.table.rows if c.fits(r)), None),
            doubted=any(t.column is None for claim in said.claims for t in claim.terms),
            announced=said.settles,
            spoke_of_selecting=_speaks_of_selecting(own),
            just_selected=any(_selects(view.table, one) for one in theirs[-1:]),
            partner_selected=view.others[0] in _selectors(view)[1],
            selected=tuple(action.values[name] for name in view.table.columns) if action else None,
        )

    @property
    def put_forward(self) -> list[Statement]:
        """The claims that want an answer. What is said beside a question mostly answers one."""
        positive = [claim for claim in self.heard.claims if claim.positive]
        asked = [claim for claim in positive if claim.stance is SpeechAct.ASKS]
        claims = asked or [claim for claim in positive if not claim.reply]
        # "Two of mine ski: one is Tom" wants an answer about Tom.
        claims = [claim for claim in claims if not any(claim.key < c.key for c in claims)]
        return [replace(c, terms=(*c.about, *c.terms)) if c.personal else c for c in claims]

    @property
    def doubtful(self) -> bool:
        """The partner may have said yes to the friend who was `raised`, but not clearly."""
        yeses = [
            claim.sure
            for claim in self.heard.claims
            if claim.positive and self.raised and len(claim.terms) == len(self.raised)
        ]
        return bool(yeses) and 0.5 < max(yeses) <= DOUBTFUL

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
    return any(word.text in game.SETTLE for word in words(text))
