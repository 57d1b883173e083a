"""Reads an offer: who would get each amount that an utterance names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from .amounts import HALVES, PRICED, Amount, amounts
from .complaints import complains
from .preferences import SLIGHT, stance_in
from .sides import Lot, Scan
from .words import Goods, Phrase, Span, phrases, plain, sentences, span_of

_ANYBODY = re.compile(r"\b(?:1 of me|the other|whoever|whos?|1 person) (?:to |\w+ )?(?:get|take)\b")
_LOST = re.compile(
    r"@ (?:\w+ ){0,2}(?:leaked|broke|spoiled|stolen|soaked|ruined|eaten)\b"
    r"|would have (?:like|love|prefer)"
)
_TRADES = re.compile(
    r"\b(?:trade|exchange|give up|part with|take back|in return)\b|\bgive\b.* @ for (?:an?|1)\b"
)


class OfferedShare(NamedTuple):
    """What an offer says of one item."""

    share: int
    """What the speaker would get."""
    sure: float
    flipped: float
    """The chance that the words mean that share for the listener instead."""
    span: Span
    implied: bool = False
    """The item is not named, but is left out of a list of what one side gets."""
    changed: bool = False
    """The words give it as a change to an earlier split."""


Offer = tuple[OfferedShare | None, ...]
"""A term for each item, or None where the utterance leaves it open."""
Partial = tuple[int | None, ...]
"""One seat's share of each item, or None where that is open."""


@lru_cache(maxsize=4096)
def read_offer(
    goods: Goods,
    utterance: str,
    topic: int | None = None,
    last: Partial = (),
    counters: bool = False,
) -> Offer:
    """The offer in an utterance.

    Args:
        goods: What is being split.
        utterance: The words to read.
        topic: The item that the line before was about.
        last: The speaker's share in the last split, which "one more" adds to.
        counters: That split was the listener's.
    """
    counts = goods.stock.counts
    terms: list[OfferedShare | None] = [None] * len(counts)
    rest: tuple[bool, float, Span] | None = None
    listed: dict[bool, dict[int, int]] = {True: {}, False: {}}
    said = phrases(goods, utterance)
    halves = any(HALVES.search(one.text) and not one.clause.negated for one in said)
    quoted = [span_of(one.words) for one in said if _no_offer(one)]
    unwanted = [span_of(one.words) for one in said if stance_in(one) in SLIGHT]
    for sentence in sentences(goods, utterance):
        found = [
            amount
            for amount in amounts(goods, sentence, topic, halves)
            if not _within(sentence[amount.start].span[0], quoted)
        ]
        lots = Scan(sentence, found, counts).lots()
        ones = sum(amount.count == 1 for amount in found) == len(found) == 2 == len(lots)
        trades = ones and bool(_TRADES.search(plain(sentence)))
        for lot in _sided(lots, counts, last):
            first = lot.amounts[0].start if lot.start is None else lot.start
            span = sentence[first].span[0], sentence[lot.amounts[-1].end - 1].span[1]
            for amount in lot.amounts:
                sure, at = amount.sure * lot.meant, sentence[amount.start].span[0]
                vague = amount.count and amount.sure < 1 and lot.sure < 0.95
                priced = lot.sure <= 0.7 and PRICED.search(plain(sentence))
                if lot.mine and vague and (priced or _within(at, unwanted)):
                    continue
                if amount.item is None:
                    mine = bool(lot.mine) == bool(amount.count)
                    rest = (mine, lot.sure, span) if sure > 0.5 else rest
                elif (
                    last
                    and (
                        moved := _moved(
                            amount, lot, last, counts, trades, counters and len(found) == 1
                        )
                    )
                    is not None
                ):
                    term = OfferedShare(moved, 0.78, 0.0, span, changed=True)
                    terms[amount.item] = _merged(terms[amount.item], term)
                elif sure:
                    share = amount.count if lot.mine else counts[amount.item] - amount.count
                    term = OfferedShare(share, sure * lot.sure, sure * (1 - lot.sure), span)
                    terms[amount.item] = _merged(terms[amount.item], term)
                    if sure > 0.5:
                        listed[bool(lot.mine)][amount.item] = amount.count
        topic = next((word.item for word in reversed(sentence) if word.item is not None), topic)
    named = {item for one in said for item in one.items}
    if rest and len(named) < len(counts) and not any(term and term.sure > 0.5 for term in terms):
        # "The books suit you, so I'd like everything else" leaves the books out.
        for item in named:
            terms[item] = OfferedShare(0 if rest[0] else counts[item], 0.7, 0.0, rest[2])
    for item, count in enumerate(counts):
        known = terms[item]
        if halves and known is None and count % 2 == 0 and not rest:
            terms[item] = OfferedShare(count // 2, 0.75, 0.0, (0, len(utterance)))
        if rest and (known is None or known.sure < 0.4):
            mine, sure, span = rest
            terms[item] = OfferedShare(count if mine else 0, 0.95 * sure, 1 - sure, span)
    return _with_implied(terms, listed, counts)


def _no_offer(phrase: Phrase) -> bool:
    """Whether a clause's amounts are complained of, anybody's, lost or only wished for."""
    return complains(phrase) or bool(_ANYBODY.search(phrase.text) or _LOST.search(phrase.text))


def _within(at: int, spans: Sequence[Span]) -> bool:
    return any(start <= at < end for start, end in spans)


def _moved(
    amount: Amount, lot: Lot, last: Partial, counts: tuple[int, ...], trades: bool, asks: bool
) -> int | None:
    """The speaker's new share, if the amount is a change to its last one and not a total.

    `trades` says that one thing is swapped for one other. `asks` says that the amount is all that
    the speaker names in reply to the listener's offer.
    """
    if amount.item is None or (old := last[amount.item]) is None or not amount.sure:
        return None
    # Unless the words say otherwise, whoever asks for one more wants it for themselves.
    mine = lot.mine or (asks and amount.step > 0 and lot.sure <= 0.8)
    held = old if mine else counts[amount.item] - old
    # Nobody asks to be given what they have just been offered.
    again = asks and mine and lot.verb and held >= amount.count == 1
    listed = lot.amounts[0].step if amount.count == 1 else 0
    step = amount.step or listed or int(trades or bool(again))
    if not step or (amount.count > max(held, 1) and amount.sure == 1):
        return None
    share = old + amount.count * (step if mine else -step)
    # To ask for one more than there is leaves the share as it was.
    return share if 0 <= share <= counts[amount.item] else old if amount.step and asks else None


def _merged(old: OfferedShare | None, new: OfferedShare) -> OfferedShare:
    """Two statements of one share confirm each other. Of two that differ, the later wins."""
    if old is None:
        return new
    if old.share == new.share:
        sure = min(1 - (1 - old.sure) * (1 - new.sure), 0.99)
        return OfferedShare(new.share, sure, min(old.flipped * new.flipped, 1 - sure), old.span)
    if new.sure < old.sure - 0.15:
        return old
    return new._replace(sure=min(new.sure, 0.75)) if old.sure > 0.8 else new


def _with_implied(
    terms: list[OfferedShare | None], listed: dict[bool, dict[int, int]], counts: tuple[int, ...]
) -> Offer:
    """Whoever is given a list that amounts to a fair share is given nothing else."""
    for mine, lot in listed.items():
        stated = [term for item in lot if (term := terms[item])]
        theirs = listed[not mine].keys() - lot.keys()
        if len(lot) < 2 or sum(lot.values()) < 0.4 * sum(counts) or theirs:
            continue
        sure = 0.7 * min(term.sure for term in stated)
        for item, count in enumerate(counts):
            if terms[item] is None:
                terms[item] = OfferedShare(
                    0 if mine else count, sure, 0.0, stated[0].span, implied=True
                )
    return tuple(terms)


def _sided(lots: list[Lot], counts: tuple[int, ...], last: Partial) -> Iterator[Lot]:
    """The lots, each with a side.

    One that names none is the speaker's if it repeats the speaker's `last` share, and otherwise
    the opposite of its neighbour's.
    """
    for index, lot in enumerate(lots):
        kept = last and all(a.item is not None and a.count == last[a.item] for a in lot.amounts)
        if lot.mine is None and kept and len(lots) > 1 and not index:
            lot.mine, lot.sure = True, 0.75
        if lot.mine is None:
            named = [other for other in lots[max(index - 1, 0) : index + 2] if other.sure]
            if named:
                # "No water for me, just 3 food" goes on about the same side.
                goes_on = not any(amount.count for amount in named[0].amounts)
                lot.mine, lot.sure = named[0].mine == goes_on, min(named[0].sure, 0.8)
            else:
                lot.mine, lot.sure = True, 0.7
                if not any(amount.sure > 0.9 for amount in lot.amounts):
                    lot.meant *= 0.4
        yield lot
