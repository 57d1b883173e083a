"""Reading what a sentence asks, with or without a question mark."""

import re
from enum import StrEnum

from .words import Sentence, any_of, plain


class QuestionKind(StrEnum):
    MOST = "most"
    SECOND = "second"
    LEAST = "least"
    RANKING = "ranking"
    ITEM = "item"
    """How much an item that it names matters to the listener."""
    WHY = "why"
    OFFER = "offer"
    HEALTH = "health"
    IDENTITY = "identity"
    OTHER = "other"
    """Small talk."""


ASKING = re.compile(
    r"(?:^|, |\b(?:and|so|but|hi|hey|hello|ok|lol|wait) )"
    r"(?:which|why|y (?=do|is|you)|y$|how|who|where|do you|is you|is this|tell me|"
    r"(?:can|could|would|will) (?:you|i)|make (?:me )?an offer|you first|your (?:offer|turn))\b|"
    r"(?:^|, |\b(?:and|so|but|hi|hey|hello|ok|lol|wait) )what\b(?! i (?:\w+ )?(?:need|want))|"
    r"\bwhat (?:do|about|is|would) (?:you|your)\b|(?:^|, |\band )you \?$"
)
_CARES = (
    "(?:need|want|like|prefer|priority|important|value|values|most|looking|interested|after|care)"
    "(?! (?:about |to (?:go )?)?(?:camp|hik)| forward)"
)
_KINDS = {
    QuestionKind.HEALTH: any_of(
        r"how (?:is )?you(?= \?| ,|$| doing| today)|how is it going",
        "how is your (?:day|evening|morning)|what is up",
    ),
    QuestionKind.IDENTITY: any_of(
        "(?:you|this) (?:an? )?(?:real|bot|robot|human|ai|person)", "who is (?:you|this)"
    ),
    QuestionKind.WHY: any_of(
        "(?:why|^y)(?! not| do not)|how come|reasons?|what for",
        r"what (?:do )?you .* for(?<!looking for)(?<!hoping for)(?= \?|$)",
    ),
    QuestionKind.LEAST: any_of(
        "(?<!at )least|lowest|without|not (?:you )?(?:need|want|care)",
        "(?:what|which) .*(?:spare|give up|last)",
    ),
    QuestionKind.SECOND: any_of("second|next|medium|middle|after that|what else do you"),
    QuestionKind.RANKING: any_of("rank|ranking|order|your (?:points|values|list|table)"),
    QuestionKind.OFFER: any_of(
        r"(?:your|any?) (?:\w+ )?(?:offer|proposal|ideas?|suggest\w+|counter)",
        "you (?:propose|suggest|offer|offering|have in mind|thinking|first)",
        "repeat|(?:how|what) .*(?:split|share)|what (?:do|would|will) i get",
        "what is the (?:deal|offer)|how (?:many|much)(?!.* (?:worth|points))",
    ),
    QuestionKind.MOST: any_of(
        f"(?:what|which|anything|tell me).* (?:{_CARES}|matters?|worth)",
        r"your (?:\w+ )?(?:priority|prefer|need|top)",
        r"(?:what|how) about (?:you|yours)(?= \?|$)",
        r"^(?:, |and )*(?:you|yours|(?:the )?most) \?",
        rf"do you (?:\w+ ){{0,5}}(?:{_CARES})",
    ),
}
_OF_ITEM = any_of(
    f"{_CARES}|matters?|worth|points|feel|use", r"(?:^and|what about|how about) (?:the )?@(?= \?|$)"
)
_OF_DEAL = any_of("deal|offer|fair|agree|works?|ok|sounds?|submit|right|that|think|thoughts|i")
_PLACES = {QuestionKind.MOST, QuestionKind.SECOND, QuestionKind.LEAST, QuestionKind.RANKING}


def read_questions(sentence: Sentence) -> tuple[frozenset[QuestionKind], tuple[int, ...]]:
    """What a sentence asks, and the items that it asks about."""
    text = plain(sentence)
    start = ASKING.search(text)
    if not (start or text.endswith("?") or "your priority" in text):
        return frozenset(), ()
    asking = text[start.start() :] if start else text
    words = sentence[-len(asking.split()) :]
    items = tuple(dict.fromkeys(word.item for word in words if word.item is not None))
    kinds = {kind for kind, pattern in _KINDS.items() if pattern.search(asking)}
    if QuestionKind.WHY in kinds:
        return frozenset(kinds - _PLACES), items
    if items and re.search(r"\d|\ball\b", asking):
        return frozenset(), items  # It is an offer.
    if len(items) == 1 and _OF_ITEM.search(asking) and not re.search(r"\b(?:i|me)\b", asking):
        kinds = kinds - _PLACES | {QuestionKind.ITEM}
    if kinds & _PLACES - {QuestionKind.MOST} and not re.search(r"\b(?:most|top|highest)\b", asking):
        kinds.discard(QuestionKind.MOST)
    evident = text.endswith("?") or re.match(r"(?:where|who|do you|is you) ", text)
    if evident and not (kinds or _OF_DEAL.search(asking)) and len(words) > 3:
        kinds = {QuestionKind.OTHER}
    return frozenset(kinds), items
