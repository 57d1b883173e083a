"""Splits text into words that keep their places, and writes them in plain spelling."""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from .lists import CHAT, CONTRACTIONS, ENDINGS, GRAMMAR, SIGNS, SLANG, TENS, UNITS, word_class
from .numbers import number, ordinal
from .spelling import mended

MAX_WORDS = 1000
"""The rest of a longer text is not read."""
VALUE = "@"
"""The text of a word that stands for a known value."""

_TOKEN = re.compile(
    r"(?<![^\W\d])[ap]\.m\b\.?|(?<![\w.)%-])-(?=\d)[0-9]+(?:\.[0-9]+)?|[0-9]+(?:[.:][0-9]+)+"
    r"|[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[^\W_]+(?:['’`][^\W_]+)*|(?P<face>[:;]-?[()DP](?!\w))"
    r"|[.?!]+|->|=>|--+|[&,;:*/+()|=<>#%—–−…•\n→↑↓-]|[\u2600-\u27bf\U0001f300-\U0001faff]",
    re.IGNORECASE,
)
_LETTERS_OR_DIGITS = re.compile(r"[0-9]+|[^0-9]+")


class Mention(NamedTuple):
    """A stretch of text that names something known."""

    start: int
    end: int
    keys: tuple[Hashable, ...]
    """What it names. There are several when the words fit them equally well."""
    confidence: float = 1.0


class Word(NamedTuple):
    """A word or a punctuation mark, which was typed as `text[start:end]`."""

    text: str
    """In lower case, without accents or apostrophes."""
    start: int
    end: int
    capital: bool = False
    """It has a capital that the start of a sentence does not explain."""
    mention: Mention | None = None
    """Set when the word stands for a known value. Its text is then `VALUE`."""

    @property
    def mark(self) -> bool:
        """Whether it is punctuation."""
        return not (self.text[-1].isalnum() or self.mention)


@lru_cache(maxsize=4096)
def split(text: str) -> tuple[Word, ...]:
    """The words and marks of a text, spelled as they were typed.

    Digits are parted from letters, and a line break or an emoji ends a sentence.
    Example: "Don't, 10am" gives "dont", ",", "10" and "am".
    """
    text = text[: 20 * MAX_WORDS]
    found: list[Word] = []
    # In "Do You Have A Tom", as in a shout, capitals mark no names.
    titled = sum(word.istitle() and word.lower() in GRAMMAR for word in text.split()[1:])
    shouted = text.isupper() or (titled > 1 and not re.search(r"(?<!\S)[a-z]", text))
    for match in _TOKEN.finditer(text):
        typed, (start, end) = match[0], match.span()
        plain = "." if match["face"] else SIGNS.get(typed) or _folded(typed)
        if typed == "." and found and _abbreviates(found[-1], text, end):
            continue
        if plain == "-" and text[max(start - 1, 0) : end + 1].strip() == "-":
            plain = ","
        opens = not found or found[-1].text in ".?!"
        capital = typed[0].isupper() and not (opens or shouted)
        mixed = typed.isascii() and typed.isalnum() and not (typed.isalpha() or typed.isdigit())
        if mixed and plain not in SLANG and ordinal(plain) is None:
            for piece in _LETTERS_OR_DIGITS.finditer(plain):
                found.append(Word(piece[0], start + piece.start(), start + piece.end(), capital))
        else:
            found.append(Word(plain, start, end, capital))
    return tuple(found[:MAX_WORDS])


def _folded(typed: str) -> str:
    if typed[-1] in "0123456789" and re.fullmatch(r"[-0-9.:,]+", typed):
        return typed.replace(",", "")
    if typed[0].isalnum():
        letters = unicodedata.normalize("NFKD", typed.casefold())
        return "".join(filter(str.isalnum, letters)) or ","
    if typed[0] in ".?!":
        return "?" if "?" in typed else "," if typed.startswith("..") else typed[0]
    if typed.startswith("--"):
        return ","
    if typed in ("->", "=>", "→"):
        return "="
    return "." if typed == "\n" or typed >= "\u2600" else typed


def _abbreviates(last: Word, text: str, end: int) -> bool:
    """Whether the full stop before `text[end]` belongs to an abbreviation."""
    following = re.match(r"(\s*)([\w']*)", text[end : end + 40])
    space, word = following.groups() if following else ("", "")
    if len(last.text) == 1 and last.text.isalpha():
        # "J.P. Morgan" has initials, but "I vote for B. Costs matter" has two sentences.
        initial = text[max(last.start - 1, 0)] == "." or (not space and len(word) == 1)
    else:
        initial = last.text in word_class("abbreviated")
    return initial and not (space and word[:1].isupper() and _folded(word) in CHAT)


@lru_cache(maxsize=4096)
def words(text: str, mentions: tuple[Mention, ...] = ()) -> tuple[Word, ...]:
    """The words of a text in plain spelling, with each of `mentions` as one `VALUE` word.

    Slang and typos of common words are mended, and contractions are written out. The words of
    one contraction share its place. Example: "u cant" gives "you", "can" and "not".
    """
    typed = [word for word in split(text) if word.text != "*"]
    found: list[Word] = []
    ahead = sorted(mentions, key=lambda mention: -mention.start)
    for at, word in enumerate(typed):
        while ahead and ahead[-1].end <= word.start:
            ahead.pop()
        if ahead and ahead[-1].start < word.end:
            if not found or found[-1].mention is not ahead[-1]:
                found.append(Word(VALUE, ahead[-1].start, ahead[-1].end, word.capital, ahead[-1]))
            if word.mark and word.end > ahead[-1].end:
                found.append(word._replace(text="?" if text[word.end - 1] == "?" else "."))
        elif found and word.text in UNITS[1:10] and (tens := _tens(found)):
            total = (number(found[-tens].text) or 0) + UNITS.index(word.text)
            found[-tens:] = [found[-tens]._replace(text=str(total), end=word.end)]
        else:
            found += (word._replace(text=part) for part in _plain(text, typed, at))
    return tuple(found)


def _tens(found: Sequence[Word]) -> int:
    """How many words back a number like "twenty-five" began, or 0."""
    back = 2 if found[-1].text == "-" and len(found) > 1 else 1
    return back if found[-back].text in TENS else 0


def _plain(text: str, typed: Sequence[Word], at: int) -> Iterator[str]:
    word = typed[at]
    before = typed[at - 1] if at else None
    after = typed[at + 1] if at + 1 < len(typed) else None
    opens, closes = before is None or before.mark, after is None or after.mark
    root, _, ending = re.sub("[’`]", "'", text[word.start : word.end].lower()).partition("'")
    if word.text == "y":
        yield "yes" if closes else "why"
    elif word.text == "n":
        yield "no" if opens and closes else "and"
    elif word.text == "ya":
        yield "yes" if opens or (before and mended(before.text) in ("ok", "oh", "lol")) else "you"
    elif word.text == "+" and opens and len(typed) == at + 2 and after and after.text == "1":
        yield from ("yes", ",")
    elif word.text == "1" and at == 1 == len(typed) - 1 and typed[0].text == "+":
        return
    elif word.text == "t" and before and before.text + "t" in CONTRACTIONS:
        yield "not"
    elif ending in ENDINGS and word.text not in CONTRACTIONS and root.isalnum():
        # After a noun, "'s" is more often a possessive than "is".
        yield from (mended(root), ENDINGS[ending]) if root in CHAT else (_folded(root),)
    else:
        plain = word.text if word.capital and word.text not in CHAT else mended(word.text)
        yield from CONTRACTIONS.get(plain, plain).split()
