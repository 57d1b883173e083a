"""Reads a value in the spellings that talk accepts: typos, plurals, short forms and synonyms."""

import re
from collections.abc import Sequence
from functools import lru_cache

from minddial.environments import Slot
from minddial.environments.english import Vocabulary, number, split, word_class, words

_SURE = 0.6
_PADDING = word_class("glue", "determiners", "prepositions")
_AMOUNT = r"(?<![\w/])(?P<amount>[a-z]+)(?: of)?(?: the)?"


def respelled(slot: Slot, text: str) -> str:
    """The slot's value that all of `text` names, or else `text` as it is.

    An open slot may hold a value that the seat has never seen, and "Marie" is then no typo for
    "Maria". Only spacing and plurals are mended there, apart from what the slot's own `parse` does.
    """
    if found := slot.find(text):
        return found
    if slot.total is not None:
        return text
    if slot.open:
        alike = [value for value in slot.values if _letters(value) == _letters(text) != ""]
        return alike[0] if len(alike) == 1 else text
    names = tuple((value, (value, *slot.synonyms.get(value, ()))) for value in slot.values)
    mentions = _vocabulary(names).find(text)
    if len(mentions) != 1 or len(mentions[0].keys) != 1 or mentions[0].confidence < _SURE:
        return text
    rest = {word.text for word in words(text, mentions) if not (word.mention or word.mark)}
    only_that = rest <= _PADDING | {word.text for word in split(slot.name)}
    return str(mentions[0].keys[0]) if only_that else text


def rows_named(slots: Sequence[Slot], rows: Sequence[Sequence[str]], text: str) -> list[int]:
    """The places of the rows that have every value that `text` names. It must name only values."""
    names = tuple(
        (value, (value, *slot.synonyms.get(value, ()))) for slot in slots for value in slot.values
    )
    mentions = tuple(m for m in _vocabulary(names).find(text) if m.confidence >= _SURE)
    rest = {word.text for word in words(text, mentions) if not (word.mention or word.mark)}
    if not mentions or not rest <= _PADDING:
        return []
    return [at for at, row in enumerate(rows) if all(set(m.keys) & set(row) for m in mentions)]


def with_plain_shares(slots: Sequence[Slot], text: str) -> str:
    """The text with the slots' own names and with digits: "all the wood" becomes "3 firewood"."""
    names = tuple((slot.name, (slot.name, *slot.synonyms.get(slot.name, ()))) for slot in slots)
    for mention in reversed(_vocabulary(names).find(text)):
        if len(mention.keys) == 1 and mention.confidence >= _SURE:
            text = f"{text[: mention.start]}{mention.keys[0]}{text[mention.end :]}"
    for slot in slots:
        name = re.escape(slot.name)
        for pattern in (rf"(?<![\w/]){name} ?[:=] ?(?P<amount>[a-z]+)", rf"{_AMOUNT}(?= {name}\b)"):
            if (match := re.search(pattern, text, re.IGNORECASE)) and (
                count := _count(match["amount"].lower(), slot)
            ) is not None:
                text = f"{text[: match.start('amount')]}{count}{text[match.end() :]}"
                break
    return text


def _count(word: str, slot: Slot) -> float | None:
    named = {"all": slot.total, "both": 2, "no": 0, "none": 0, "a": 1, "an": 1}
    return named.get(word, number(word))


def _letters(text: str) -> str:
    letters = re.sub(r"[\s.'’-]", "", text.casefold())
    return letters.removesuffix("s") if letters.isalpha() and len(letters) > 4 else ""


@lru_cache(maxsize=256)
def _vocabulary(names: tuple[tuple[str, tuple[str, ...]], ...]) -> Vocabulary:
    return Vocabulary(dict(names))
