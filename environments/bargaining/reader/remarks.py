"""Reads all but the offer: what a speaker says it values, what it asks, and its yes or no."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from ...english import SURE, Answer, SmallTalk, answer, any_of, small_talk
from .assent import assent
from .complaints import contests
from .preferences import Preference, read_preferences
from .questions import QuestionKind, read_questions
from .words import Goods, Phrase, clauses, phrases, sentences


@dataclass(frozen=True, slots=True)
class Remarks:
    """All that an utterance says beside its offer."""

    claims: tuple[Preference, ...] = ()
    questions: frozenset[QuestionKind] = frozenset()
    asked_about: tuple[int, ...] = ()
    """The items that the questions name."""
    items: tuple[int, ...] = ()
    """Every item named, in order."""
    answer: Answer = field(default_factory=Answer)
    """Its yes or no, taken as a reply to an offer."""
    chat: tuple[SmallTalk, ...] = ()
    echoes: bool = False
    """The speaker says "me too"."""
    corrects: bool = False
    """The speaker takes back what it said of its values."""
    troubled: bool = False
    """The speaker tells of some hardship."""
    overdraws: bool = False
    """The words ask for more of an item than there is."""
    contested: tuple[int, ...] = ()
    """The items whose split the speaker objects to."""
    muses: bool = False
    """The speaker names a split as an example or as one of several, and may not stand by it."""
    checks: bool = False
    """The speaker asks whether it has understood the split, or the yes to it."""

    @property
    def agrees(self) -> bool:
        """The speaker says yes, and leaves no doubt of it."""
        return self.answer.agrees

    @property
    def leans(self) -> bool:
        """The speaker may well have said yes, but should be asked again."""
        return self.answer.yes is True and 0.5 <= self.answer.confidence < SURE

    @property
    def refuses(self) -> bool:
        """The speaker says no."""
        return self.answer.refuses

    @property
    def objects(self) -> bool:
        """The speaker turns something down, or challenges it."""
        return self.refuses or QuestionKind.WHY in self.questions


_CHECKS = re.compile(
    r"(?:^|[.!] )(?:So|Just to check|To be clear|Is that a yes|Do you agree)\b.*\?(?: If not, .*)?$"
)
_MUSES = any_of(
    r"hypothetical\w*|theor\w+|imagine|example|curio\w+|wondering|options?|alternative\w*|either",
    r"was (?:going to|about to|hoping|thinking)|originally|initially|ideally|how many points",
)
_ALSO = any_of("as well|also|too$|i both|same")
_FOR_ME = any_of("mines?|for me|my (?:case|part|end|side)|personally")
_RANKS = any_of("priority|top|most|least|lowest|highest|main")
_ASKS_BACK = re.compile(r"\b(?:good|well|fine|great)\b.*(?:about|and|,) you$")
_TROUBLES = any_of(
    r"(?<=[sm] )sick|injur\w+|diabet\w+|hypoglyc\w+|disease|medical|surgery|hospital",
    "stolen|robbed|starving",
)


@lru_cache(maxsize=4096)
def read_remarks(
    goods: Goods,
    utterance: str,
    asked: QuestionKind | None = None,
    shared: frozenset[int] = frozenset(),
    checked: bool = False,
) -> Remarks:
    """What an utterance says.

    Args:
        goods: What is being split.
        utterance: The words to read.
        asked: The question that a bare "food" would answer.
        shared: The items that the utterance shares out. A yes beside them holds for that split.
        checked: The line before asked for a plain yes or no.
    """
    said = phrases(goods, utterance)
    told = [phrase for phrase in said if not phrase.clause.question]
    claims = tuple(
        claim
        for claim in read_preferences(goods, utterance, _own_question(said) or asked)
        # In a table of shares, an item's bare name is a heading and no wish.
        if claim.item not in shared or " " in utterance[slice(*claim.span)]
    )
    items = tuple(w.item for phrase in said for w in phrase.words if w.item is not None)
    questions, asked_about = read_questions(said)
    chat = small_talk(clauses(goods, utterance))
    if not (items or claims) and _ASKS_BACK.search(" , ".join(phrase.text for phrase in said)):
        questions, chat = questions - {QuestionKind.MOST}, (SmallTalk.HOW_ARE_YOU, *chat)
    return Remarks(
        claims=claims,
        questions=questions,
        asked_about=asked_about,
        items=items,
        answer=_answer(said, shared, len(goods.names), checked),
        chat=chat,
        echoes=answer(clauses(goods, utterance)).echoes or any(_ALSO.search(p.text) for p in told),
        corrects=bool(claims) and any(phrase.clause.corrects for phrase in told),
        troubled=any(_TROUBLES.search(phrase.text) for phrase in told),
        contested=tuple(item for phrase in said if contests(phrase) for item in phrase.items),
        muses=any(_MUSES.search(phrase.text) for phrase in said),
        checks=bool(shared and _CHECKS.search(utterance)),
        overdraws=any(
            word.item is not None
            and before.text.isdecimal()
            and int(before.text) > goods.stock.counts[word.item]
            for sentence in sentences(goods, utterance)
            for before, word in pairwise(sentence)
        ),
    )


def _own_question(said: Sequence[Phrase]) -> QuestionKind | None:
    """The question that a speaker asks and then answers: "your lowest? Mine is wood"."""
    first = next((at for at, one in enumerate(said) if one.items), 0)
    if not first or not any(_FOR_ME.search(one.text) for one in said[first - 1 : first + 1]):
        return None
    asked = read_questions(said[:first])[0] & {QuestionKind.MOST, QuestionKind.LEAST}
    return next(iter(asked)) if len(asked) == 1 else None


def echoes(phrase: Phrase) -> bool:
    """Whether a clause claims for its speaker what the other has just said of itself."""
    ranks = _ALSO.search(phrase.text) and _RANKS.search(phrase.text)
    return bool(ranks and not phrase.clause.question) or answer([phrase.clause]).echoes


def _answer(said: Sequence[Phrase], shared: frozenset[int], size: int, checked: bool) -> Answer:
    restates = bool(shared) and all(shared.issuperset(phrase.items) for phrase in said)
    reply = assent(said, restates, checked)
    if reply.agrees and restates and len(shared) < size:
        # "Ok so I get 2 water" may only be counting, where "deal, I get 2 water" is not.
        bare = answer([phrase.clause for phrase in said if not phrase.items], offer=True)
        return reply if bare.confidence == 1 else reply._replace(confidence=0.7)
    return reply
