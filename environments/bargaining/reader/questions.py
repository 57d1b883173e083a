"""Reads what an utterance asks about the items or the split."""

import re
from collections.abc import Sequence
from enum import StrEnum

from ...english import any_of, small_talk
from .words import Phrase


class QuestionKind(StrEnum):
    """What a question is about."""

    MOST = "most"
    SECOND = "second"
    LEAST = "least"
    RANKING = "ranking"
    ITEM = "item"
    """How much the items that it names matter to the listener."""
    WHY = "why"
    OFFER = "offer"
    GAIN = "gain"
    """How many points the listener would get from the split."""
    OWN_GAIN = "own_gain"
    """How many the speaker would get, which the listener cannot know."""
    STOCK = "stock"
    """How much there is to split."""
    CLOSING = "closing"
    """How a deal is made."""
    OTHER = "other"
    """Something that has nothing to do with the split."""


_CARES = (
    "(?:need|want|like|prefer|priority|important|value|valuable|most|looking|interested|"
    "after|care|hoping|short)(?! (?:about |to (?:go )?)?(?:camp|hik)| forward)"
)
_REQUESTS = any_of(
    "make (?:me )?an offer|you (?:go )?first",
    "^your (?:offer|turn)(?! is| would| \\w+ me)|^your priority",
)
_KINDS = {
    QuestionKind.WHY: any_of(
        "why(?! not| do not)|how come|reasons?|what for",
        r"what (?:do )?you .* for(?<!looking for)(?<!hoping for)$",
    ),
    QuestionKind.LEAST: any_of(
        r"(?<!at )least|lowest|(?<!not do )(?<!not live )(?<!not go )without",
        "not (?:you )?(?:need|want|care)|worthless|useless",
        r"(?:what|which|anything) .*(?:spare|give up|last|part with|flexible|worth (?:nothing|0))",
    ),
    QuestionKind.SECOND: any_of(
        "(?<!a )second|next|medium|(?<!the )middle|after that|what else do you",
        "(?:#|number) 2|(?:other|remaining) (?:2|items)",
    ),
    QuestionKind.RANKING: any_of(
        r"rank|ranking|order|(?<!with )your (?:\w+ )?(?:points|value|list|table|numbers)",
        "(?:each|every|the|these) (?:items?|things?|1) (?:is )?worth|value (?:each|the items)",
        "(?:everything|they|each|stuff) (?:is )?worth",
    ),
    QuestionKind.OFFER: any_of(
        r"(?:your|any?) (?:\w+ )?(?:offer|proposal|ideas?|suggest\w+|counter)",
        "you (?:propose|suggest|offer|have in mind|thinking|(?:go )?first)",
        "what (?:else )?(?:can|could) you (?:offer|do)",
        "(?:how|what) .*split|what (?:do|would|will) i get|what is in it for me",
        "what is the (?:deal|offer)|how (?:many|much)(?!.* (?:worth|points|value|matter))",
    ),
    QuestionKind.MOST: any_of(
        f"(?:what|which|anything|tell me|know|hear|share|curious).* (?:{_CARES}|matters?|worth)",
        r"your (?:\w+ )?(?:priority|prefer|need|top|main|# 1|number 1)",
        r"(?:what|how) about (?:you|yours)$|^(?:and )?(?:you|yours|(?:the )?most|what about)$",
        rf"do you (?:\w+ ){{0,5}}(?:{_CARES})|what is yours|your (?:situation|story|deal$)",
        r"(?:can|could) not (?:\w+ ){1,2}without|(?:what|which) .*(?:essential|critical|crucial)",
    ),
}
_ALONE = {
    QuestionKind.GAIN: any_of(
        "(?:how many points|how much|what) (?:do|would|will) you (?:score|make|earn)",
        "how many points (?:do|would|will) you get",
        r"(?:points|how much|what) (?:\w+ )?(?:that|this)(?: split| deal| offer)? "
        "(?:be )?(?:worth|give you|get you|for you)",
    ),
    QuestionKind.OWN_GAIN: any_of("how many points (?:do|would|will) i|what is my score"),
    QuestionKind.STOCK: any_of(
        r"how (?:many|much) .*(?:is there|in total|available|do i have)|what is i split"
    ),
    QuestionKind.CLOSING: any_of(
        r"how (?:do|can|should) i (?:accept|submit|propose|select|finish|close|finali[sz]e)",
        "what happens (?:if|now|next|when)|what (?:now|next)$",
    ),
}
_OF_ITEM = any_of(
    f"{_CARES}|matters?|worth|points|feel|use|rank|good on|any good",
    r"^(?:and |what about |how about )?(?:the )?@(?: (?:and|or) (?:the )?@)?$",
)
_OF_DEAL = any_of(
    "deal|offer|fair|agree|works?|ok|sounds?|submit|right|that|think|thoughts|i|me|my|them|it|this",
    "split|share|trade|would you like to$",
)
_TAG = any_of("(?:is (?:that|this) |am i )?(?:so|right|correct|accurate|true|yes)$", "is that$")
_GUESS = any_of(r"you (?:\w+ )?(?:value|need|prefer|care|like)|your (?:\w+ )?priority")
_PLACES = {QuestionKind.MOST, QuestionKind.SECOND, QuestionKind.LEAST, QuestionKind.RANKING}


def read_questions(said: Sequence[Phrase]) -> tuple[frozenset[QuestionKind], tuple[int, ...]]:
    """What an utterance asks, and the items that it asks about."""
    asking = [one for one in said if one.clause.question or _REQUESTS.search(one.text)]
    found = [_question(phrase) for phrase in asking]
    if any(_TAG.match(one.text) for one in asking):
        # "You value water more than food. Is that so?" asks about both.
        guesses = [one for one in said if one.items and _GUESS.search(one.text)]
        found += [({QuestionKind.ITEM}, one.items) for one in guesses]
    kinds = frozenset(kind for kinds, _ in found for kind in kinds)
    if QuestionKind.MOST in kinds and re.search(r"(?i)priorities|preferences", _typed(asking)):
        kinds = (
            kinds
            if re.search(r"(?i)\btop|main", _typed(asking))
            else kinds | {QuestionKind.RANKING}
        )
    return kinds, tuple(item for _, items in found for item in items)


def _typed(said: Sequence[Phrase]) -> str:
    return " ".join(phrase.clause.typed for phrase in said)


def _question(phrase: Phrase) -> tuple[set[QuestionKind], tuple[int, ...]]:
    text, items = phrase.text, phrase.items
    if alone := {kind for kind, pattern in _ALONE.items() if pattern.search(text)}:
        return alone, ()
    kinds = {kind for kind, pattern in _KINDS.items() if pattern.search(text)}
    if re.match("what (?:would|will|do) it take", text):
        return {QuestionKind.OFFER}, items
    if QuestionKind.WHY in kinds:
        return {QuestionKind.WHY}, items
    valuing = re.search(r"\b(?:worth|points)\b", text)
    if items and re.search(r"\d|\ball\b", text) and not valuing:
        return set(), items  # It is an offer.
    own = re.search(r"\b(?:i|me)\b", re.sub(r"^.*(?:tell me|know|ask|curious|wondering)", "", text))
    if items and _OF_ITEM.search(text) and not own and len(items) < 3:
        kinds = kinds - _PLACES - {QuestionKind.OFFER} | {QuestionKind.ITEM}
    elif len(items) == 3 and valuing:
        kinds = {QuestionKind.RANKING}
    if kinds & _PLACES - {QuestionKind.MOST} and not re.search(
        r"\b(?:most(?! .*without)|top|highest)\b", text
    ):
        kinds.discard(QuestionKind.MOST)
    idle = not (kinds or items or _OF_DEAL.search(text) or small_talk([phrase.clause]))
    return {QuestionKind.OTHER} if idle and len(phrase.words) > 2 else kinds, items
