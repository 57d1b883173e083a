"""Recognising small talk, so that it can be answered."""

import re
from collections.abc import Sequence

from . import english
from .clauses import VALUE, Clause
from .evidence import Remark

_YOU = r"(?:you|u|ya)"
_PATTERNS = {
    Remark.HOW_ARE_YOU: (
        rf"how (?:are|r) {_YOU}|hows (?:it going|your|life)|whats up|how {_YOU} doing"
    ),
    Remark.WHO_ARE_YOU: (
        rf"(?:(?:are|r) {_YOU}|is this|youre) (?:an? )?(?:real|bot|robot|human|person|ai|computer)"
        rf"|(?:who|what) (?:are|r) {_YOU}$|whats your name$"
    ),
    Remark.ARE_YOU_THERE: rf"{_YOU} (?:still )?(?:there|here)$|^any(?:one|body) there$",
    Remark.HOW_TO_PLAY: (
        r"(?:how|what) (?:do|should|am|are) (?:i|we)|how does this work|^help|the rules"
        r"|never played|what im (?:doing|supposed)|(?:my )?first time (?:doing|playing)"
    ),
    Remark.ARE_YOU_SURE: rf"{_YOU} (?:sure|certain|positive)$",
    Remark.TELL_ALL: (
        rf"(?:what|who|whatcha) (?:else )?(?:do |have )?{_YOU} (?:have|got|know)$"
        r"|(?:tell|give|show) me|^list|read (?:me )?(?:out )?your|your turn|you go first"
    ),
    Remark.COMPLAINT: (
        r"already (?:asked|said|told)|i (?:said|told)|asked that|stupid|dumb|sucks|boring|annoying"
        r"|this is (?:so |too |really )?(?:hard|tough)|give up"
    ),
    Remark.SAY_AGAIN: (
        r"^(?:what|huh|eh|pardon|wut|who)$|repeat|(?:say|come) (?:that )?again|understand|slow down"
        r"|too (?:much|long)"
    ),
    Remark.PAUSE: (
        r"brb|(?:hold|hang) on|(?:one|1|a) (?:sec|second|moment|min|minute)|let me|^wait$"
    ),
    Remark.THANKS: rf"thanks|thank {_YOU}|^thx|^ty$",
}
_COMPILED = {remark: re.compile(rf"\b(?:{pattern})\b") for remark, pattern in _PATTERNS.items()}
_OWN_LIFE = (
    "my name is", "call me", "i used to", "i live", "im from", "i am from", "greetings from",
    "hello from", "hi from", "myself",
    *(f"my {kin}" for kin in ("wife", "husband", "mom", "dad", "son", "daughter", "dog", "cat")),
)  # fmt: skip
_OF_THE_LIST = english.HAVE | english.ANY | english.NEGATIONS | {"friend", "friends", "mine"}
_BESIDE_BUSINESS = (Remark.HOW_ARE_YOU, Remark.WHO_ARE_YOU, Remark.HOW_TO_PLAY, Remark.COMPLAINT)


def personal(clause: Clause, kinds: Sequence[str | None]) -> bool:
    """Whether a clause is about the speaker's own life, so that its values are no friend's."""
    if clause.holds(_OF_THE_LIST):
        return False
    named = any(term.column is None or kinds[term.column] == "name" for term in clause.terms[:1])
    introduces = named and clause.words[-2:] == ("im", VALUE)
    excuses = clause.says("i was", "sorry for") and not any(term.own for term in clause.terms)
    return introduces or clause.says(*_OWN_LIFE) or (excuses and not clause.says("about"))


def remark(text: str, clauses: Sequence[Clause], on_topic: bool) -> Remark | None:
    """The small talk in an utterance. Beside talk that is `on_topic`, only some of it matters."""
    plain = re.sub(r"['’]", "", text[:1000].lower())
    phrases = [" ".join(re.findall(r"\w+", phrase)) for phrase in re.split(r"[.,;?!]", plain)]
    for kind in _BESIDE_BUSINESS if on_topic else _COMPILED:
        if any(map(_COMPILED[kind].search, phrases)):
            return kind
    if clauses and (clauses[0].holds(english.GREETINGS) or re.match(r"good (mor|aft|eve)", plain)):
        return Remark.GREETING
    return Remark.OFF_TOPIC if not on_topic and any(clause.asks for clause in clauses) else None
