"""Judges whether one word is a way of typing another."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import OSA, Prefix

from .lists import CHAT, EVERYDAY, SHORT_FOR, SLANG, word_class

_ENDING = re.compile(r"(?:ings|ing|ers|er|ors|ists|ist|ies|es|ed|s|y|e)$")
_DRAWN_OUT = {
    "yes": re.compile(r"(?:y+[eau]+[shp]+)+(?:sir+e*|ers?|z)?|ya{2,}|ye{2,}a*"),
    "nope": re.compile(r"n+[ao]{2,}h*|n+a+h+|(?:no+pe?)+[sz]?|(?:no){2,}|nosir"),
    "lol": re.compile(r"a?(?:h[ae]){2,}h?|(?:lo+)+l+z?|lmf?ao+"),
    "ok": re.compile(r"o+k+(?:a+y+)?"),
}
_OFTEN_MISTYPED = sorted(word_class("often_mistyped"))


def stem(word: str) -> str:
    """A root that the forms of a word share: "swim" for "swimming", "swimmers" and "swims"."""
    root = _ENDING.sub("", word)
    if len(root) < 3:
        return word
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] else root


def is_ordinary(word: str) -> bool:
    """Whether a lower-case word is common English, and therefore no typo for another."""
    return any(form in CHAT or form in EVERYDAY for form in (word, word.removesuffix("s")))


@lru_cache(maxsize=2**16)
def likeness(typed: str, word: str) -> float:
    """How surely `typed` stands for `word`, from 0 to 1, going by these two lower-case words alone.

    It allows for plurals, other endings, short forms and typos. Above 0.55 is a likely match:
    `likeness("gardning", "gardening")` is 0.85.
    """
    if typed == word:
        return 1.0
    if typed in (word + "s", word + "es") or (typed + "s" == word and len(typed) > 2):
        return 0.95
    if word in SHORT_FOR.get(typed, ()):
        return 0.8 if len(typed) > 1 else 0.4
    shared = Prefix.similarity(typed, word)
    if shared >= 3 and stem(typed) == stem(word):
        return 0.9
    if shared == len(typed):
        return {1: 0.0, 2: 0.45, 3: 0.7}.get(shared, 0.8)
    if shared == len(typed) - 1 > 3 and typed[-1] == "s":
        return 0.7
    return _mistyped(typed, word, shared)


def _mistyped(typed: str, word: str, shared: int) -> float:
    """The likeness that typos explain. The two words begin with `shared` equal letters."""
    # An ending that both share says nothing: "camping" is no nearer "carving" than "camp" is.
    longest = max(len(typed), len(word)) - 2 * (typed[-3:] == word[-3:] == "ing")
    slips = OSA.distance(typed, word, score_cutoff=3)
    if slips == 1:
        if longest >= 6:
            return 0.85
        return 0.7 if longest == 5 or (longest == 4 and shared) else 0.45
    if slips == 2 and longest >= 6:
        return 0.45 if not shared else 0.75 if longest >= 8 else 0.6
    if slips == 3 and longest >= 9 and shared:
        return 0.65 if longest >= 11 else 0.45
    if shared and len(typed) >= 5:
        # A typo in a word that was also cut short, or given another ending.
        cut = min(OSA.distance(typed, word[: len(typed) + extra]) for extra in (0, 1))
        if cut == 1 or (len(stem(typed)) >= 5 and OSA.distance(stem(typed), stem(word)) == 1):
            return 0.65 if len(typed) > 5 else 0.45
    if shared >= 5 and shared >= 0.7 * min(len(typed), len(word)):
        return 0.6
    if len(typed) >= 5 and word.endswith(typed) and len(word) - len(typed) >= 2:
        return 0.45
    return 0.0


def typo_for(typed: str, words: Iterable[str]) -> str | None:
    """The first of `words` for which `typed` is a typo, if any. Ordinary words are no typos.

    One wrong letter too often turns a short word into another, so those may only have letters
    swapped, doubled or left out. Example: `typo_for("wroks", ["works"])` is "works".
    """
    if len(typed) < 3 or is_ordinary(typed):
        return None
    for word in words:
        if OSA.distance(typed, word, score_cutoff=2) > 1 + (len(word) > 8):
            continue
        shuffled = set(typed) == set(word) and len(typed) >= len(word)
        shortened = len(typed) < len(word) > 4 and typed[-1] == word[-1]
        if shuffled or (typed[0] == word[0] and (shortened or len(word) > 6)):
            return word
    return None


@lru_cache(maxsize=2**14)
def mended(typed: str) -> str:
    """The common word for which a lower-case word is slang or a typo, or else the word itself.

    Example: "wat", "yesss" and "dnot" become "what", "yes" and "dont".
    """
    if typed in SLANG:
        return SLANG[typed]
    if len(typed) < 3 or len(typed) > 20 or typed in CHAT or typed in EVERYDAY:
        return typed
    for word, forms in _DRAWN_OUT.items():
        if forms.fullmatch(typed):
            return word
    squeezed = re.sub(r"(.)\1\1+|(.)\2$", r"\1\2", typed)
    word = squeezed if squeezed in CHAT else typo_for(typed, _OFTEN_MISTYPED) or typed
    return SLANG.get(word, word)
