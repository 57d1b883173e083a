"""Reads all but the offer: what a speaker says it values, what it asks, and its yes or no."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from ...english import SURE, Answer, SmallTalk, answer, any_of, small_talk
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


# Ways of turning down a split that would make no sense elsewhere.
_HAGGLES = any_of(
    r"too (?:much|little|many|few)(?= for| of|$)|(?:get|take|want|keep) too (?:much|many)",
    r"leaves? me (?:with )?(?:\w+ )?(?:nothing|short|little)|(?:i|to) (?:\w+ ){0,2}walk(?: away|$)",
    r"evenly|equally|50/50|more (?:even|equal|balanced|equitable)|fairer|(?:un|im)balanced|skewed",
    r"i (?:\w+ ){0,2}(?:want|need|hoping for) (?:a (?:bit|little) )?more(?= than|$)|not what i",
    r"meet (?:me )?(?:in the middle|halfway)|sweeten|(?:little|bit|too) steep|come down|stingy",
    r"in your favou?r|favou?rs you|best you can do|that (?:all|it) i get|not like the",
)
_CLOSES = any_of("(?:i have|got|is it) a deal|^deal$|submit|finali[sz]e|shake on it|lock it in")
_ALSO = any_of("as well|also|too$|i both|same")
_ASKS_BACK = re.compile(r"\b(?:good|well|fine|great)\b.*(?:about|and|,) you\b")
_TROUBLES = any_of(
    r"sick|injur\w+|diabet\w+|hypoglyc\w+|disease|medical|surgery|hospital|stolen|robbed|starving"
)


@lru_cache(maxsize=4096)
def read_remarks(
    goods: Goods,
    utterance: str,
    asked: QuestionKind | None = None,
    shared: frozenset[int] = frozenset(),
) -> Remarks:
    """What an utterance says.

    Args:
        goods: What is being split.
        utterance: The words to read.
        asked: The question that a bare "food" would answer.
        shared: The items that the utterance shares out. A yes beside them holds for that split.
    """
    said = phrases(goods, utterance)
    told = [phrase for phrase in said if not phrase.clause.question]
    claims = tuple(read_preferences(goods, utterance, asked))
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
        answer=_answer(goods, utterance, said, shared),
        chat=chat,
        echoes=answer(clauses(goods, utterance)).echoes or any(_ALSO.search(p.text) for p in told),
        corrects=bool(claims) and any(phrase.clause.corrects for phrase in told),
        troubled=any(_TROUBLES.search(phrase.text) for phrase in told),
        overdraws=any(
            word.item is not None
            and before.text.isdecimal()
            and int(before.text) > goods.stock.counts[word.item]
            for sentence in sentences(goods, utterance)
            for before, word in pairwise(sentence)
        ),
    )


def _answer(goods: Goods, utterance: str, said: Sequence[Phrase], shared: frozenset[int]) -> Answer:
    parts = clauses(goods, utterance)
    restates = bool(shared) and all(shared.issuperset(phrase.items) for phrase in said)
    reply = answer(parts, offer=True, restates=restates)
    for phrase in said:
        if _HAGGLES.search(phrase.text) and not (reply.agrees or phrase.clause.supposes):
            return Answer(False, 0.8, phrase.clause.typed)
    if reply.yes is None and not any(phrase.items for phrase in said):
        for phrase in said:
            if _CLOSES.search(phrase.text) and not phrase.clause.negated:
                return Answer(True, 0.6, phrase.clause.typed)
    if reply.agrees and restates and len(shared) < len(goods.names):
        # "Ok so I get 2 water" may only be counting, where "deal, I get 2 water" is not.
        bare = answer([part for part in parts if not part.mentions], offer=True)
        return reply if bare.confidence == 1 else reply._replace(confidence=0.7)
    return reply
