"""Tells a question from a statement, with or without a question mark."""

from collections.abc import Sequence
from enum import StrEnum

from .lists import any_of, phrases, word_class
from .tokens import VALUE, words

_AUXILIARIES = word_class("auxiliaries")
_ASKING = word_class("question_words")
_SUBJECTS = word_class("subjects")
_ANYONE = word_class("anyone")
_OPENERS = word_class("greetings") | {
    "ok",
    "oh",
    "lol",
    "wait",
    "well",
    "hmm",
    "um",
    "then",
    "also",
}
_OF_AN_ECHO = word_class("joiners") | {VALUE, "the", "too"}
_ELLIPTIC = any_of(r"you (?:have|got) (?:an? |the )?(?:@|any\w*)", r"(?:got|have|know) any\w*")


class Question(StrEnum):
    """The kinds of question."""

    YES_NO = "yes_no"
    """It can be answered by yes or no: "do you have a cat", "how about Friday", "cats?"."""
    OPEN = "open"
    """It asks for a value or a reason: "which pets do you have", "tell me yours"."""


def asks_for_gaps(question: str) -> bool:
    """Whether a question is about what the listener does not know."""
    return bool(phrases("questions", "gaps").search(" ".join(w.text for w in words(question))))


def opens_question(plain: Sequence[str], at: int, first: bool) -> bool:
    """Whether a question begins at `plain[at]`, which may be the `first` word of its clause."""
    word, after, third = (*plain[at : at + 3], "", "", "")[:3]
    before = plain[at - 1] if at and not first else ""
    if word in ("how", "what") and after in ("about", "many", "much"):
        return before not in ("know", "me", "on", "is", "of")
    if word in _ASKING:
        if not first:
            inverted = after in _AUXILIARIES and third in ("you", "your", "yours")
            return inverted and word in ("what", "where", "how", "why", "which")
        # "What I need is water" and "which is good" state something.
        stating = after in _SUBJECTS - {"you"} or (word == "when" and after == "you")
        stating &= not (after == "we" and third.endswith("ing"))  # "Who we picking"
        return not (stating or (word == "what" and after == "a"))
    if word not in _AUXILIARIES or before in _SUBJECTS | _ASKING | {"not", "so", "neither", "nor"}:
        return False
    if after == "you" or (after in _ANYONE and word not in ("have", "has", "had")):
        return before != "that" and (after == "you" or before != VALUE)
    if not first or word in ("have", "has", "had", "must"):
        return False
    if after in ("really", "very", "well", "also", "still"):
        return False
    if after == "not":
        return third in ("you", "we")
    if word in ("do", "can", "could", "will", "would", "may", "might", "should"):
        # "Can do Friday" and "do it" have only lost their subject.
        if after in (VALUE, "the"):
            return not {"be", "work", "suit", "do", "have"}.isdisjoint(plain[at + 2 : at + 7])
        return after in (_SUBJECTS | {"that", "this", "these", "those", "either"}) and bool(third)
    return bool(after) and (word != "am" or after == "i")


def question_in(plain: Sequence[str], queried: bool, link: str) -> Question | None:
    """The kind of question that a clause's words make, if any."""
    start = next((at for at, word in enumerate(plain) if word not in _OPENERS), 0)
    # "So do you want it" asks, though "so do you" only agrees.
    start += (
        plain[start] == "so" and "you" in plain[start + 2 : start + 3] and len(plain) > start + 4
    )
    text = " ".join(plain[start:])
    # "…, which helps" is a relative clause.
    relative = link == "," and plain[0] in ("which", "who", "where") and not queried
    inverted = not _AUXILIARIES.isdisjoint(plain[1:2]) or "of" in plain[1:2]
    listener = {"you", "your", "yours"} if inverted else {"you"}
    relative &= "you" in plain[1:2] or listener.isdisjoint(plain[1 + (not inverted) : 4])
    # "…, so is the dog", "…, was in the hall" and "sure, why not" only look like questions.
    echo = link == "so" and VALUE in plain and _OF_AN_ECHO.issuperset(plain[1:])
    fragment = link == "," and not word_class("prepositions").isdisjoint(plain[1:2])
    states = (plain[0] in _AUXILIARIES and "you" not in plain and (echo or fragment)) or (
        link == "," and text == "why not"
    )
    formed = opens_question(plain, start, first=True) and not (relative or states)
    requested = bool(phrases("questions", "requests").search(text))
    denies = any(word in word_class("negations") for word in plain)
    elliptic = not denies and (
        (
            plain[start] in _ANYONE
            and text != "anything"
            and not {"works", "is", "fine", "but"} & set(plain)
        )
        or bool(_ELLIPTIC.match(text))
    )
    # "Still the cat or nah" offers a choice of yes or no.
    queried |= VALUE in plain and text.endswith((" or not", " or nope", " or no"))
    if not (queried or formed or requested or (elliptic and link not in word_class("conditions"))):
        return None
    if text.startswith(("how about", "what about", "why not", "why do not", "what if")):
        return (
            Question.OPEN if plain[-1] in ("you", "yours") and len(plain) < 5 else Question.YES_NO
        )
    if requested and not {"if", "whether"} & set(plain):
        return Question.OPEN
    asks_back = text in ("you", "yours", "and you", "and yours")
    return Question.OPEN if asks_back or _ASKING & set(plain) else Question.YES_NO
