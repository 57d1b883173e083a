"""The one reading of yes and no.

A false agreement is the worst error, because players act on it. So a yes is sure only when the
whole utterance is accounted for: any question, condition, denial or demand beside it casts doubt.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .clauses import Clause, clauses
from .lists import alternatives, phrases, word_class
from .small_talk import SmallTalk, small_talk
from .tokens import VALUE

SURE = 0.8
"""The least confidence on which a player may take a step that cannot be undone."""

_KINDS = ("no", "echoes", "accepts", "yes", "confirms", "assents", "courtesies", "fillers")
_TO_AN_OFFER = {"yes": 1.0, "accepts": 1.0, "assents": 0.9, "echoes": 0.8, "confirms": 0.7}
_TO_A_QUESTION = {"yes": 1.0, "confirms": 1.0, "echoes": 1.0, "accepts": 0.8, "assents": 0.5}
_RESERVING = word_class("contrasts", "exceptions", "conditions")
_LEADING_ON = _RESERVING | word_class("timings")
"""A clause that ends in one of these makes the next depend on it: "… before I accept"."""


class Answer(NamedTuple):
    """What an utterance says to the question or offer before it."""

    yes: bool | None = None
    """None if it says neither yes nor no."""
    confidence: float = 0.0
    words: str = ""
    """The clause that says so, as it was typed."""
    echoes: bool = False
    """It says "same here" or "me neither": what the last speaker said holds for this one too."""

    @property
    def agrees(self) -> bool:
        """Whether it is a yes that is sure enough to act on. Ask back about a weaker one."""
        return self.yes is True and self.confidence >= SURE

    @property
    def refuses(self) -> bool:
        """Whether it is more likely than not a no."""
        return self.yes is False and self.confidence > 0.5


class _Parsed(NamedTuple):
    clause: Clause
    kinds: tuple[str, ...]
    """The kinds of the stock phrases that open the clause."""
    rest: Clause | None
    """What follows them."""


def answer(said: str | Sequence[Clause], *, offer: bool = False, restates: bool = False) -> Answer:
    """Reads a text, or its clauses, as a yes or a no.

    Args:
        said: The whole reply, since its end can take back its beginning.
        offer: The reply is to an offer or a proposal, and not to a question of fact. "Ok" then
            counts as a yes, and "ok, can you do better?" does not.
        restates: The caller has checked that the values in the clauses are those of the offer,
            so that naming them makes no counter-offer.

    Example:
        >>> answer("oh even better, sure", offer=True).agrees
        True
        >>> answer("ok let me think about it", offer=True).yes is None
        True
    """
    parts = [_parse(clause) for clause in (clauses(said) if isinstance(said, str) else said)]
    weights = _TO_AN_OFFER if offer else _TO_A_QUESTION
    told = [part for part in parts if not (part.clause.question or part.clause.supposes)]
    echoes = any("echoes" in part.kinds for part in told)
    verdicts = [(kind, part) for part in told for kind in part.kinds if kind in (*weights, "no")]
    if offer and (refusal := _refusal(parts, restates)):
        accepted = any(kind == "accepts" and part.clause != refusal for kind, part in verdicts)
        return Answer(False, 0.6 if accepted or refusal.question else 0.9, refusal.typed)
    if not verdicts:
        return _hedged_yes(told)
    noes = [part for kind, part in verdicts if kind == "no"]
    if noes and (offer or verdicts[-1][0] in ("no", "assents", "accepts")):
        # Nobody means yes by "yeah no", but "no, that's fine" may go either way.
        mixed = verdicts[-1][0] != "no"
        sure = noes[-1].clause.certainty * (0.5 if mixed else 1.0)
        return Answer(False, sure, noes[-1].clause.typed, echoes or _neither(noes[-1].clause))
    kind, best = max(verdicts, key=lambda verdict: weights.get(verdict[0], 0.0))
    if any(_stalls(part.clause) for part in parts) and (offer or kind == "assents"):
        if kind != "accepts":
            return Answer()
        return Answer(True, 0.5, best.clause.typed)
    outright = any(kind == "accepts" for kind, _ in verdicts)
    doubts = [
        _doubt_of_offer(part, outright, restates) if offer else _doubt_of_fact(part)
        for part in parts
    ]
    sure = min(weights[kind], 0.6 if noes else 1.0, *doubts)
    return Answer(True, sure, best.clause.typed, echoes) if sure > 0.2 else Answer()


def defers(said: Sequence[Clause], chosen: int = 0) -> bool:
    """Whether an utterance keeps open a choice, which it names in the clause at index `chosen`.

    Example:
        >>> defers(clauses("I like it. Before we decide, what else is there?"))
        True
    """
    pauses = SmallTalk.PAUSE in small_talk(said[chosen + 1 :])
    return pauses or bool(phrases("answers", "defers").search(_joined(said)))


def falls_back(said: Sequence[Clause], chosen: int) -> bool:
    """Whether the choice in the clause at index `chosen` holds only if another one fails.

    Example:
        >>> falls_back(clauses("Can you do better? If not, deal."), 2)
        True
    """
    sentence = [at for at, clause in enumerate(said) if clause.sentence == said[chosen].sentence]
    whole = _joined([said[at] for at in sentence])
    opening = _joined([said[at] for at in sentence if at <= chosen])
    return bool(
        phrases("answers", "fallbacks").search(whole)
        or phrases("answers", "alternatives").search(opening)
    )


def _joined(said: Sequence[Clause]) -> str:
    return " ".join(f"{clause.link} {clause.text}".strip(", ") for clause in said)


@lru_cache(maxsize=4096)
def _parse(clause: Clause) -> _Parsed:
    """Takes stock phrases off the front of a clause, always the longest that fits."""
    kinds: list[str] = []
    at = 0
    while at < len(clause.words):
        text = " ".join(clause.plain[at : at + 24])
        found = [
            (match[0].count(" ") + 1, kind)
            for kind in _KINDS
            for pattern in alternatives("answers", kind)
            if (match := pattern.match(text))
        ]
        if not found and (hedge := phrases("hedges", "slight").match(text)):
            found = [(hedge[0].count(" ") + 1, "fillers")]
        if not found:
            break
        length, kind = max(found, key=lambda pair: pair[0])
        kinds.append(kind)
        at += length
    rest = clause.part(at) if at < len(clause.words) else None
    if rest and _is_object(clause.plain[:at], rest):
        return _Parsed(clause, (), clause)
    if rest and kinds and kinds[-1] != "no" and not _stands_alone(clause.plain[at - 1], rest):
        # "Good" is no answer in "good morning", nor "definitely" in "definitely need water".
        return _Parsed(clause, tuple(kinds[:-1]), clause)
    return _Parsed(clause, tuple(kinds), rest)


def _is_object(opening: Sequence[str], rest: Clause) -> bool:
    """Whether `rest` is what is agreed to, and is no offer: "I agree that this is hard"."""
    takes_object = phrases("answers", "open_verbs").search(" ".join(opening))
    return bool(takes_object) and not rest.mentions


def _stands_alone(last: str, rest: Clause) -> bool:
    """Whether a stock phrase that ends in `last` is complete, though `rest` follows it."""
    follows = word_class("subjects") | {VALUE, "let", "that", "my", "the", "see"}
    return last in ("yes", "ok", "me", "it", "that") or rest.plain[0] in follows


def _neither(clause: Clause) -> bool:
    return bool(phrases("answers", "echoes").search(clause.text))


def _stalls(clause: Clause) -> bool:
    return bool(phrases("answers", "stalls").search(clause.text))


def _refusal(parts: Sequence[_Parsed], restates: bool) -> Clause | None:
    """The clause that turns an offer down in so many words, if there is one."""
    for clause, _, rest in parts:
        about_another = clause.mentions and not restates and clause.negated
        wonders = clause.question and not clause.holds(("better", "kidding", "joking"))
        refuses = phrases("answers", "refusals").search(clause.text)
        if rest and refuses and not (about_another or wonders or clause.supposes):
            return clause
        if refuses and not rest and clause.plain[-1] == "you" and not clause.question:
            return clause
    return None


def _hedged_yes(told: Sequence[_Parsed]) -> Answer:
    """Reads "I think so" and "probably", which hold no word for yes."""
    for clause, _, rest in told:
        if clause.certainty == 0.75 and not rest and not clause.negated:
            return Answer(True, 0.6, clause.typed)
    return Answer()


def _doubt_of_offer(part: _Parsed, outright: bool, restates: bool) -> float:
    """The most confidence that a yes to an offer can have beside this clause."""
    clause, kinds, rest = part
    if clause.link in _RESERVING or clause.plain[-1] in _LEADING_ON:
        return 0.3
    if clause.question and (rest or "courtesies" not in kinds):
        chat = small_talk([clause]) == (SmallTalk.HOW_ARE_YOU,)
        return 0.7 if chat or (outright and not clause.mentions) else 0.0
    if clause.certainty < 1 and (rest or not outright):
        return min(clause.certainty, 0.6)
    if not rest:
        return 1.0
    if rest.negated or phrases("answers", "demands").search(rest.text):
        return 0.6 if outright else 0.3
    if rest.mentions:
        return 0.9 if restates else 0.5
    return 0.85 if outright else 0.6


def _doubt_of_fact(part: _Parsed) -> float:
    """The most confidence that a yes to a question can have beside this clause."""
    clause, kinds, rest = part
    if clause.question or (rest and rest.mentions):
        return 1.0
    if clause.link in _RESERVING or (rest and rest.negated):
        return 0.6
    return max(clause.certainty, 0.5) if kinds else 1.0
