"""Recognises small talk, and whom an utterance is put to."""

from collections.abc import Sequence
from enum import StrEnum

from .clauses import Clause, clauses
from .lists import phrases, word_class
from .spelling import typo_for
from .tokens import split

_BEFORE_A_CALL = word_class("greetings") | {"ok", "oh", "wait", "thanks", "sorry", "you", "about"}


class SmallTalk(StrEnum):
    """Remarks that belong to no task, the most pressing first."""

    HOW_ARE_YOU = "how_are_you"
    WHO_ARE_YOU = "who_are_you"
    ARE_YOU_THERE = "are_you_there"
    HOW_TO_PLAY = "how_to_play"
    ARE_YOU_SURE = "are_you_sure"
    COMPLAINT = "complaint"
    SAY_AGAIN = "say_again"
    PAUSE = "pause"
    THANKS = "thanks"
    GOODBYE = "goodbye"
    GREETING = "greeting"


def small_talk(said: str | Sequence[Clause]) -> tuple[SmallTalk, ...]:
    """The kinds of small talk in a text or in some clauses, the most pressing first.

    Example: `small_talk("hey r u a bot")` is `(SmallTalk.WHO_ARE_YOU, SmallTalk.GREETING)`.
    """
    parts = clauses(said) if isinstance(said, str) else said
    return tuple(
        kind
        for kind in SmallTalk
        if any(phrases("small_talk", kind.value).search(clause.text) for clause in parts)
    )


def addressees(said: str | Sequence[Clause], names: Sequence[str]) -> tuple[int, ...]:
    """The indices of the `names` that are spoken to, and not merely spoken of.

    Example: `addressees("bob can u do it? Alice can't", ["Alice", "Bob"])` is `(1,)`.
    """
    parts = clauses(said) if isinstance(said, str) else said
    known = {words[0].text: at for at, name in enumerate(names) if (words := split(name))}
    found = []
    for clause in parts:
        meant = [known.get(typo_for(word, known) or word) for word in clause.plain]
        others = [word for word, seat in zip(clause.plain, meant, strict=True) if seat is None]
        alone = _BEFORE_A_CALL.issuperset(set(others) - {"and"})
        for at, seat in enumerate(meant):
            before, after = ("", *clause.plain)[at], (*clause.plain, "")[at + 1]
            leads = at == 0 and (after in ("you", "your", ":") or after in word_class("anyone"))
            trails = not after and before not in word_class("prepositions") - {"about"}
            asked = clause.question and (trails or at == 0 or before in word_class("auxiliaries"))
            if seat is not None and (alone or leads or asked):
                found.append(seat)
    return tuple(dict.fromkeys(found))
