"""What words can convey in this game. The reader produces it, and inference consumes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum

from ... import fold
from ...english import SmallTalk

GUESSED = 0.6
"""How sure an unknown value is whose column was found only by elimination."""


@dataclass(frozen=True, slots=True)
class NamedValue:
    """Words that stand for a value."""

    words: str
    column: int | None
    """None where the words do not show which attribute an unknown value belongs to."""
    values: tuple[str, ...]
    """Usually one. "Engineering" may fit several of a column equally well."""
    own: bool = True
    """The listener's table has it. Otherwise it is unknown, and spelled as it was typed."""
    sure: float = 1.0
    key: tuple[str, ...] = field(init=False, compare=False)
    """The values, as they are compared."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "key", tuple(map(fold, self.values)))

    def fits(self, row: Sequence[str]) -> bool:
        return self.own and self.column is not None and row[self.column] in self.values


class SpeechAct(Enum):
    HAS = "has"
    ASKS = "asks"
    """People ask about what they have, so this is a weaker HAS that wants an answer."""
    LACKS = "lacks"
    RETRACTS = "retracts"


@dataclass(frozen=True, slots=True)
class Statement:
    """The speaker has, or lacks, a friend who fits all of the `terms` at once."""

    stance: SpeechAct
    terms: tuple[NamedValue, ...]
    words: str
    """The words that made the claim. For a bare answer they hold none of the terms."""
    share: float | None = None
    """The part of the speaker's friends who fit, where a count or "most" was given."""
    sure: float = 1.0
    reply: bool = False
    """It answers the other seat, and so wants no answer itself."""
    about: tuple[NamedValue, ...] = ()
    """The friend under discussion, whom words like "does he ski?" are probably about."""
    sole: tuple[NamedValue, ...] = ()
    """The speaker has no other friend with these values, as "my Tom skis" implies."""
    count: int | None = None
    """The exact number of friends who fit, where one was given."""
    told: bool = False
    """It asks, but was worded as a fact: "I have Tom. Do you?"."""
    implied: bool = False
    """The reader inferred it, and the speaker did not say it."""
    personal: bool = False
    """A word like "he" shows that it really is `about` the friend under discussion."""

    @property
    def key(self) -> frozenset[tuple[str, ...]]:
        return frozenset(term.key for term in self.terms)

    @property
    def positive(self) -> bool:
        return self.stance in (SpeechAct.HAS, SpeechAct.ASKS)

    @property
    def vague(self) -> bool:
        """It states only words of no evident column, which may be no values at all."""
        return self.stance is SpeechAct.HAS and all(
            term.column is None or (not term.own and term.sure <= GUESSED) for term in self.terms
        )

    def fits(self, row: Sequence[str]) -> bool:
        return all(term.fits(row) for term in self.terms)


class Aside(Enum):
    """A request or a question that names no friend and no column."""

    TELL_ALL = "tell all"
    OFF_TOPIC = "off topic"


Remark = SmallTalk | Aside
"""Talk that is about no friend, but deserves a word in return."""


@dataclass(frozen=True, slots=True)
class Reading:
    """All that one utterance conveys."""

    claims: tuple[Statement, ...] = ()
    answer: bool | None = None
    """A bare yes or no. `claims` spell it out, if the question is known."""
    topics: tuple[int, ...] = ()
    """The columns whose values are asked for, as in "which schools do you have?"."""
    among: tuple[NamedValue, ...] = ()
    """An open question is about the friends who have these values, and no others."""
    asks_commonest: bool = False
    """Of the `topics`, the value that most friends have is asked for."""
    asks_total: bool = False
    """The speaker asks how many friends the listener has."""
    settles: bool = False
    """The speaker says that the friend is found, or selected."""
    remark: Remark | None = None


@dataclass(frozen=True, slots=True)
class Heard:
    """A reading in its place: that of `view.history[move]`."""

    move: int
    seat: int
    reading: Reading
