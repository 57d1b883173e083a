"""Splitting text into words, and judging whether one word is a way of typing another."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, Prefix

from . import english

_TOKEN = re.compile(
    r"(?<!\w)[ap]\.m\b\.?|(?<=\bx)\d+|x(?=\d\b)|\d+(?=[^\W\d_]{4})|[^\W_]+(?:['’`][^\W_]+)*|[&.,;:?!*/+()|—–👍👎-]",
    re.I,
)
_SIGNS = {"&": "and", "+": "and", "—": ",", "–": "-", "👍": "yes", "👎": "nope"}
_DRAWN_OUT = {
    "yes": re.compile(r"(?:y+[eau]+[shp]+)+(?:sir+e*|ers?|z)?"),
    "nope": re.compile(r"n+[ao]{2,}h*|n+a+h+|(?:no+pe?)+[sz]?|(?:no){2,}|nosir"),
    "lol": re.compile(r"a?(?:h[ae]){2,}h?|(?:lo+)+l+z?|lmf?ao+"),
}
_ENDING = re.compile(r"(?:ings|ing|ers|er|ors|ists|ist|ies|es|ed|s|y|e)$")


class TypedWord(NamedTuple):
    """A word or a punctuation mark, and its place in the text."""

    text: str
    """In lower case, without accents and apostrophes."""
    start: int
    end: int
    capital: bool
    """It has a capital that the start of a sentence does not explain."""

    @property
    def mark(self) -> bool:
        return not self.text[0].isalnum()


@lru_cache(maxsize=1024)
def split(text: str) -> Sequence[TypedWord]:
    words: list[TypedWord] = []
    # In "Do You Have A Tom", as in a shout, capitals mark no names.
    titled = sum(word.istitle() and word.lower() in english.GRAMMAR for word in text.split()[1:])
    shouted = text.isupper() or (titled > 1 and not re.search(r"(?<!\S)[a-z]", text))
    for match in _TOKEN.finditer(text):
        typed = match[0]
        plain = _SIGNS.get(typed) or _plain(typed)
        if plain == "x" and text[match.end() : match.end() + 1].isdigit():
            continue
        if plain == "." and _abbreviates(words, text[match.end() :]):
            continue
        if plain == "-" and text[match.start() - 1 : match.end() + 1].strip() == "-":
            plain = ","
        opens = not words or words[-1].text in ".?!"
        capital = typed[0].isupper() and not (opens or shouted)
        words.append(TypedWord(plain, match.start(), match.end(), capital))
    return tuple(words)


def _plain(typed: str) -> str:
    if not typed[0].isalnum():
        return typed
    letters = unicodedata.normalize("NFKD", typed.casefold())
    return "".join(filter(str.isalnum, letters)) or "?"


def _abbreviates(before: list[TypedWord], rest: str) -> bool:
    """Whether a full stop between these belongs to an abbreviation, and ends no sentence."""
    last = before[-1].text if before else ""
    if not (last in english.ABBREVIATED or (len(last) == 1 and last.isalpha())):
        return False
    following = re.match(r"\s*([\w']*)", rest[:40])
    word = following[1] if following else ""
    return not (word[:1].isupper() and _plain(word) in english.CHAT)


def stem(word: str) -> str:
    """A root that "swimming", "swimmers" and "swims" share."""
    root = _ENDING.sub("", word)
    if len(root) < 3:
        return word
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] else root


@lru_cache(maxsize=2**16)
def likeness(typed: str, word: str) -> float:
    """From 0 to 1, how surely `typed` stands for `word`, going by these two alone."""
    if typed == word:
        return 1.0
    if typed in (word + "s", word + "es") or (typed + "s" == word and len(typed) > 2):
        return 0.95
    if word in english.SHORT_FOR.get(typed, "").split():
        return 0.8 if len(typed) > 1 else 0.4
    shared = Prefix.similarity(typed, word)
    if shared >= 3 and stem(typed) == stem(word):
        return 0.9
    if shared == len(typed):
        return {1: 0.0, 2: 0.45, 3: 0.7}.get(shared, 0.8)
    if shared == len(typed) - 1 > 3 and typed[-1] == "s":
        return 0.7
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
        # A slip in a word that was also cut short, or given another ending.
        cut = min(OSA.distance(typed, word[: len(typed) + extra]) for extra in (0, 1))
        if cut == 1 or (len(stem(typed)) >= 5 and OSA.distance(stem(typed), stem(word)) == 1):
            return 0.65 if len(typed) > 5 else 0.45
    if shared >= 5 and shared >= 0.7 * min(len(typed), len(word)):
        return 0.6
    if len(typed) >= 5 and word.endswith(typed) and len(word) - len(typed) >= 2:
        return 0.45
    return 0.0


def kind_shown(word: str) -> str | None:
    """The kind of value that an ordinary word, or its plural, belongs to."""
    return english.SHAPES.get(word) or english.SHAPES.get(word.removesuffix("s"))


def stands_apart(typed: str, word: str) -> bool:
    """Whether `typed` is a word in its own right, and so no slip for the similar `word`."""
    if not (kind := kind_shown(typed)) or word in english.SHORT_FOR.get(typed, "").split():
        return False
    if kind == "name":
        short = word.startswith(typed) and len(word) > len(typed) + 2
        return not (short or typed in (word, word + "s", word + "es"))
    return likeness(typed, word) < 0.9 and Prefix.similarity(typed, word) < min(5, len(typed))


@lru_cache(maxsize=4096)
def mended(typed: str) -> str:
    """The word of the talk itself that `typed` is a slip for, or else `typed`."""
    if typed in english.SLANG:
        return english.SLANG[typed]
    if typed in english.CHAT or typed in english.EVERYDAY or kind_shown(typed) or len(typed) < 3:
        return typed
    for word, forms in _DRAWN_OUT.items() if len(typed) < 20 else ():
        if forms.fullmatch(typed):
            return word
    for word in english.OFTEN_MISTYPED:
        near = typed[0] == word[0] if len(word) > 3 else sorted(typed) == sorted(word)
        if near and OSA.distance(typed, word) <= 1 + (len(word) > 6):
            return word
    squeezed = re.sub(r"(.)\1+", r"\1", typed)
    return squeezed if squeezed in english.CHAT else typed
