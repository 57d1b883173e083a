"""Utterances as sentences of plain words, however people spelled them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from ..task.splits import Stock

Span = tuple[int, int]
"""Where some words start and end in their utterance."""

_WORD = re.compile(
    r"\d{1,4}\s?/\s?\d{1,4}|\d{1,6}(?:st|nd|rd)\b|\d{1,6}|[^\W\d_]+(?:['’`][^\W\d_]+)?"
    r"|[.!?]+|[,;:&+>=#%]|[\u2600-\u27bf\U0001f300-\U0001faff]"
)
_SAME = {
    "i": "we ii",
    "me": "us myself ourselves",
    "my": "our",
    "mine": "ours",
    "you": "u ya yu yo yall y'all yourself yuo",
    "your": "ur",
    "yours": "urs your's",
    "i will": "ill",
    "i would": "id",
    "i am": "im",
    "i have": "ive",
    "you will": "youll ull",
    "you would": "youd",
    "you are": "youre",
    "do not": "dont doesnt doesn't didnt didn't dnt",
    "can not": "cant can't cannot couldnt",
    "will not": "wont won't",
    "would not": "wouldnt",
    "is not": "isnt arent aint ain't",
    "that is": "thats",
    "what is": "whats",
    "it is": "its",
    "lets": "let's",
    "give me": "gimme",
    "let me": "lemme",
    "want to": "wanna",
    "what": "wat wut wht",
    "about": "bout abt",
    "what about you": "wbu hbu",
    "the": "teh da",
    "and": "n & + plus nd adn",
    "for": "fr",
    "is": "= are r",
    "ok": "okay k kk okey oki alright aight okie",
    "yes": "yeah yea yep yup yah ye yess",
    "no": "nope nah naah naw noo nooo",
    "please": "pls plz",
    "thanks": "thx ty thank",
    "need": "needs needed needing ned nead neeed require requires",
    "want": "wants wanted wanting wnat",
    "get": "gets getting recieve receive receives receiving grab gte",
    "take": "takes taking took tke",
    "keep": "keeps keeping kept",
    "have": "has having hav haev",
    "give": "gives giving gave giv given",
    "leave": "leaves leaving",
    "offer": "offering offered",
    "trade": "trading swap swapping",
    "split": "splitting divide",
    "priority": "priorities prio priorty prioritize prioritizing",
    "prefer": "preference preferences preferred perfer",
    "important": "imp importance importantly",
    "reasonable": "resonable reasonble reasonible",
    "everything": "everthing evrything",
    "first": "1st",
    "second": "2nd secondly secondary",
    "third": "3rd",
    "0": "zero",
    "1": "one single",
    "2": "two couple",
    "3": "three",
    "4": "four",
    "5": "five",
    "6": "six",
    "7": "seven",
    "8": "eight",
    "9": "nine",
    "10": "ten",
}
_PLAIN = {word: plain for plain, words in _SAME.items() for word in words.split()}
_SUFFIXES = {"ll": "will", "d": "would", "m": "am", "re": "is", "ve": "have", "s": "is"}
# Ordinary words that lie one slip of the finger from an item's name.
_NOT_SLIPS = re.compile(
    r"[ghm]oods?|foo[lt]s?|floods?|fond|ford|fold|words?|wool|woo|[lhcer]ater|wa[fgvd]er|waiter|"
    r"wate?rs?ide|[lctnhr]ooks?|boo[tmns]s?|[bcefmrt]ats|[ctfwhm]alls?|b[eiu]lls?|bal[dme]|bail|"
    r"h[iu]ts|hates?|[wtc]hats|heats|meat|mean|deals?|[dhrst]eals?"
)


@dataclass(frozen=True, slots=True)
class Goods:
    """A stock, and how people name its items."""

    stock: Stock
    names: tuple[tuple[str, ...], ...]
    """For each item, its lower-case names. The first is its name in the singular."""

    def countable(self, item: int) -> bool:
        """Whether the item has a plural: "the hats" are all of them, where "water" is some."""
        return self.names[item][0] != self.stock.items[item]


class PlainWord(NamedTuple):
    text: str
    """In plain spelling. Every item is `@`."""
    span: Span
    item: int | None = None
    plural: bool = False


Sentence = tuple[PlainWord, ...]


@lru_cache(maxsize=4096)
def sentences(goods: Goods, utterance: str) -> tuple[Sentence, ...]:
    """The sentences of an utterance. A question keeps its `?` as its last word."""
    found: list[list[PlainWord]] = [[]]
    for word in _words(goods, utterance):
        if word.text != ".":
            found[-1].append(word)
        if word.text in ".?":
            found.append([])
    return tuple(tuple(sentence) for sentence in found if sentence)


def plain(words: Sentence) -> str:
    return " ".join(word.text for word in words)


def any_of(*patterns: str) -> re.Pattern[str]:
    """A pattern for whole words of a `plain` sentence."""
    return re.compile(rf"(?<!\S)(?:{'|'.join(patterns)})(?!\S)")


def span_of(words: Sentence) -> Span:
    return words[0].span[0], words[-1].span[1]


def _words(goods: Goods, utterance: str) -> Iterator[PlainWord]:
    matches = list(_WORD.finditer(utterance))
    texts = [re.sub("[’`]", "'", match[0].lower()) for match in matches]
    joined = False
    for match, text, following in zip(matches, texts, [*texts[1:], ""], strict=False):
        if joined:
            joined = False
        elif following and (item := _named(goods, text + following)) is not None:
            # "fire wood" and "basket balls" are one name; the second half alone would do too.
            joined = _named(goods, following) == item
            end = utterance.lower().find(following, match.end()) + len(following)
            if joined:
                yield PlainWord("@", (match.start(), end), item, following.endswith("s"))
            else:
                yield from _spell(goods, text, match.span())
        else:
            yield from _spell(goods, text, match.span())


def _spell(goods: Goods, text: str, span: Span) -> Iterator[PlainWord]:
    stem, _, suffix = text.partition("'")
    if text in "👍👌🤝✅":
        yield from (PlainWord(part, span) for part in (".", "ok", "."))
    elif not text[0].isalnum() and text[0] not in ",:&+>=#%":
        yield PlainWord("?" if "?" in text else "," if text == ";" else ".", span)
    elif text in _PLAIN:
        yield from (PlainWord(part, span) for part in _PLAIN[text].split())
    elif text.endswith("n't"):
        yield from (
            PlainWord(part, span) for part in (*_PLAIN.get(text[:-3], text[:-3]).split(), "not")
        )
    elif (item := _meant(goods, stem)) is not None:
        yield PlainWord("@", span, item, text.endswith("s"))
    elif suffix in _SUFFIXES:
        yield from (
            PlainWord(part, span) for part in (*_PLAIN.get(stem, stem).split(), _SUFFIXES[suffix])
        )
    else:
        yield PlainWord("".join(text.split()), span)


def _named(goods: Goods, text: str) -> int | None:
    stem = text.removesuffix("s")
    return next((item for item, names in enumerate(goods.names) if stem in names), None)


@lru_cache(maxsize=8192)
def _meant(goods: Goods, text: str) -> int | None:
    """The item that `text` names, allowing for a slip of the finger."""
    if (item := _named(goods, text)) is not None or _NOT_SLIPS.fullmatch(text):
        return item
    for item, names in enumerate(goods.names):
        for name in (*names[:2], goods.stock.items[item]):
            slips = 2 if len(name) > 7 else 1 if len(name) > 3 else 0
            near = min(OSA.distance(form, name) for form in (text, text.removesuffix("s")))
            if len(text) > 2 and text[0] == name[0] and near <= slips and text not in _COMMON:
                return item
    return None


_COMMON = frozenset(("has", "boo", "all", "fireworks", "firework", "wooed", "hts", "foo"))
