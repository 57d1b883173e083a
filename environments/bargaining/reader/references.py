"""Reads offers that lean on an earlier split: "flip the wood", "one more book", "as before"."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ...english import any_of
from .offers import Offer, OfferedShare, Partial, read_offer
from .words import Goods, Phrase, Span, phrases, span_of

_SURE = 0.78
"""Enough to believe and to answer, but the planner repeats the split before it acts on it."""

_ITEMS = r"(?:the )?@(?: split| numbers)?(?: (?:and|,) (?:the )?@)*"
_ROUND = r"(?:the )?other way(?: a?round)?|opposite|vice versa"
_FLIPS_SOME = any_of(
    rf"(?:flip|trade) (?:around |on |the (?:split|numbers) (?:on|of|for) )?{_ITEMS}(?! for| with)",
    rf"{_ITEMS} (?:is |should be |goes |split )?(?:flip|{_ROUND})",
    rf"(?:{_ROUND}) (?:on|for|with) {_ITEMS}",
)
_FLIPS_ALL = any_of(
    r"(?:flip|trade) (?:it|that|this|them|those|sides|shares|places|everything|the (?:split|deal))"
    r"(?! for| with| up)",
    rf"(?:^|about |it |do |not )(?:the )?(?:{_ROUND}|flip)(?: instead| then)?$",
)
_LIKEWISE = any_of(
    rf"(?:same|likewise|ditto) (?:split |thing |goes |deal )?(?:for|with|on) {_ITEMS}"
)
_UNCHANGED = any_of(
    r"(?:rest|else|others?)(?: \w+){0,2} (?:same|unchanged|stays?|stands|remains?|as (?:it )?is)",
    r"(?:rest|else) (?:is )?(?:as|like) (?:before|you \w+)|(?:rest|else) is (?:fine|good|ok)$",
    r"^same(?: deal| split| thing| as before| offer)?$|otherwise",
)
_EARLIER = any_of(
    r"(?P<whose>my|your|the) (?P<which>first|original|initial|opening|last|previous|earlier) "
    r"(?:offer|proposal|split|deal|plan|suggestion|idea|arrangement|version|option|1(?! @| of))",
    r"(?:keep|take|accept|with|from|on) (?P<latest>your|that|this) (?:offer|proposal|split)",
    r"(?:about|same as|(?:back|return|revert) to|(?:go|stick) with|do) "
    r"(?P<again>my|mine)(?: offer| proposal| split|$)",
    r"(?P<stands>my) (?:offer|proposal) (?:still )?stands",
    r"what (?P<said>i|you) (?:said|offer|proposed|suggested) "
    r"(?:before|earlier|(?P<start>(?:at )?first))",
)
_IN_PLACE_OF = re.compile(
    r"\b(?:an?|1|another) (?:\w+ ){0,2}?@ (?:\w+ )?(?:than|instead of|in place of|over) "
    r"(?:(?:an?|the|that|those|my) )?(?P<count>\d |both )?(?:of \w+ )?@"
)
_REPLACES = re.compile(r"\d @ (?:instead of|in place of) (?:all )?(?:the|that) @")
_TRADES_IT = re.compile(r"\btrade (?:it|that|those|them|1)(?: out)? for (?:an?|1|another) @")
_STEPS = any_of(
    "more|another|extra|additional|less|fewer|too|also|as well|throw|toss|add|trade|back",
    "give|spare|instead|rather|over|move|by \\d|exchange|(?:third|last|final|other) (?:\\w+ of )?@",
)


@lru_cache(maxsize=4096)
def refers_back(goods: Goods, utterance: str) -> bool:
    """Whether the utterance might lean on an earlier split."""
    patterns = (_STEPS, _FLIPS_SOME, _FLIPS_ALL, _LIKEWISE, _UNCHANGED, _EARLIER)
    said = phrases(goods, utterance)
    contrasts = any(one.clause.link == "but" for one in said)
    return contrasts or any(p.search(one.text) for one in said for p in patterns)


def insists(goods: Goods, utterance: str) -> bool:
    """Whether the speaker goes back to an offer of its own, which it does not spell out."""
    found = (_EARLIER.search(one.text) for one in _meant(goods, utterance))
    return any(match and _is_own(match) for match in found)


def read_against(
    goods: Goods, utterance: str, topic: int | None, earlier: Sequence[tuple[bool, Partial]]
) -> Offer:
    """The offer in an utterance, given the offers before it.

    Args:
        goods: What is being split.
        utterance: The words to read.
        topic: The item that the line before was about.
        earlier: For each earlier offer, whether this speaker made it, and this speaker's shares.
    """
    counts, said = goods.stock.counts, _meant(goods, utterance)
    last, cause = last_split(len(counts), earlier), None
    for phrase in said:
        if (match := _EARLIER.search(phrase.text)) and (meant := _recalled(match, earlier)):
            last, cause = meant, span_of(phrase.words)
    theirs = bool(earlier) and not earlier[-1][0]
    terms = list(read_offer(goods, utterance, topic, last, theirs))
    if cause:
        # Beside an offer that is called back, a wish with no number is only the reason.
        terms = [term if term and term.sure > 0.7 else None for term in terms]
    cause = next((term.span for term in terms if term and term.changed), cause)
    for phrase in said:
        about = _antecedent(goods, utterance, phrase, topic)
        for item, share in _changes(phrase, counts, last, terms, about).items():
            cause = span_of(phrase.words)
            terms[item] = OfferedShare(share, _SURE, 0.0, cause, changed=True)
        if _UNCHANGED.search(phrase.text) and any(terms):
            cause = cause or span_of(phrase.words)
    return tuple(terms) if cause is None else _filled(terms, last, cause)


def last_split(size: int, earlier: Sequence[tuple[bool, Partial]]) -> Partial:
    """The latest word on each item, whoever said it."""
    latest = [shares for _, shares in reversed(earlier)]
    return tuple(next((s[i] for s in latest if s[i] is not None), None) for i in range(size))


def _meant(goods: Goods, utterance: str) -> list[Phrase]:
    return [phrase for phrase in phrases(goods, utterance) if not _denied(phrase)]


def _antecedent(goods: Goods, utterance: str, phrase: Phrase, topic: int | None) -> int | None:
    """The item that "that" stands for in "I don't want water, swap that for a log"."""
    said = phrases(goods, utterance)
    named = [item for one in said[: said.index(phrase)] for item in one.items]
    return named[-1] if named and _TRADES_IT.search(phrase.text) else topic


def _denied(phrase: Phrase) -> bool:
    """Whether a clause denies. The "no" of "no the first one was better" only lacks its comma."""
    clause = phrase.clause
    return clause.negated and any(clause.plain[at] not in ("no", "nope") for at in clause.negations)


def _is_own(match: re.Match[str]) -> bool:
    return (match["whose"] or match["stands"] or match["said"] or match["again"]) in (
        "my",
        "mine",
        "i",
    )


def _recalled(match: re.Match[str], earlier: Sequence[tuple[bool, Partial]]) -> Partial | None:
    """The earlier offer that some words point at."""
    fitting = [
        shares
        for own, shares in earlier
        if (match["whose"] == "the" or own == _is_own(match)) and shares.count(None) < 2
    ]
    offers = list(dict.fromkeys(fitting))
    if not offers:
        return None
    if match["latest"]:
        return fitting[-1]
    if match["start"] or match["which"] in ("first", "original", "initial", "opening"):
        return offers[0]
    before_last = match["which"] != "last" and not _is_own(match)
    return next(
        (one for one in reversed(fitting) if not before_last or one != fitting[-1]), offers[0]
    )


def _changes(
    phrase: Phrase,
    counts: Sequence[int],
    last: Partial,
    terms: Sequence[OfferedShare | None],
    topic: int | None,
) -> dict[int, int]:
    """The speaker's new share of each item that a clause flips, or splits like another."""
    text = phrase.text
    open_items = [
        i
        for i in phrase.items
        if not (term := terms[i]) or term.sure < 0.9 or not re.search(r"\d|all", text)
    ]
    swap = _IN_PLACE_OF.search(text) if len(phrase.items) == 2 else None
    if swap or (_TRADES_IT.search(text) and topic is not None):
        given = int((swap["count"] or "1").replace("both", "2")) if swap else 1
        given = max(counts) if not swap and re.search("trade (?:them|those)", text) else given
        steps = zip((*phrase.items, topic or 0), (1, -given), strict=False)
        moved = {i: share + step for i, step in steps if (share := last[i]) is not None}
        return {i: min(max(share, 0), counts[i]) for i, share in moved.items()}
    if _REPLACES.search(text) and len(phrase.items) == 2:
        return {phrase.items[1]: 0}
    if _LIKEWISE.search(text):
        named = [
            term
            for i, term in enumerate(terms)
            if term and i not in phrase.items and not term.implied
        ]
        like = named[-1].share if named else None if topic is None else last[topic]
        return {i: like for i in open_items if like is not None and like <= counts[i]}
    if _FLIPS_SOME.search(text) and not re.search(r"@ for|\byou (?:the )?@", text):
        flipped: Sequence[int] = open_items
    elif _FLIPS_ALL.search(text) and not any(terms):
        flipped = range(len(counts))
    else:
        return {}
    return {i: counts[i] - share for i in flipped if (share := last[i]) is not None}


def _filled(terms: Sequence[OfferedShare | None], last: Partial, cause: Span) -> Offer:
    """The terms, with every item that they do not settle left as it was."""
    return tuple(
        term
        if share is None or (term and term.sure > 0.5 and not term.implied)
        else OfferedShare(share, _SURE, 0.0, cause, implied=True)
        for term, share in zip(terms, last, strict=True)
    )
