"""Reads numbers, whether in digits or in words."""

import re

from .lists import ORDINALS, ROUGH_COUNTS, TENS, UNITS

_NAMED = {word: n for n, word in enumerate(UNITS)} | {w: 10 * n for n, w in enumerate(TENS, 2)}
_PLACES = {word: n for n, word in enumerate(ORDINALS)} | {"former": 0, "latter": -1, "last": -1}
_DIGITS = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]{1,15})?")


def number(word: str, *, rough: bool = False) -> float | None:
    """The number that a word names, if any: "12", "2.5" or "twelve".

    With `rough`, words such as "couple", "both" and "few" count too.
    """
    if _DIGITS.fullmatch(word):
        return float(word) if "." in word else int(word)
    return _NAMED.get(word, ROUGH_COUNTS.get(word) if rough else None)


def ordinal(word: str) -> int | None:
    """The index in a list that a word points at: 0 for "first" or "1st", and -1 for "last"."""
    if match := re.fullmatch(r"([1-9][0-9]?)(?:st|nd|rd|th)", word):
        return int(match[1]) - 1
    return _PLACES.get(word)
