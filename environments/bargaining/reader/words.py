"""Puts the shared English reading into the form that the patterns of bargaining match.

Numbers become digits, every item becomes `@`, and the forms of a key word become one word:
"We're needing two waters" is "i is need 2 @".
"""

import re
import tomllib
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple, cast

from ... import english
from ...english import VALUE, Clause, Mention, Vocabulary, Word
from ..task.splits import Stock

Span = tuple[int, int]
"""Where some words start and end in their utterance."""

_WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
_FORMS = {form: word for word, forms in _WORDS["forms"].items() for form in forms.split()}
_MENDED = _WORDS["typos"]["mended"].split()
AGREEABLE = frozenset(_WORDS["assent"]["words"].split())
"""The words that may stand round a yes without casting doubt on it."""
ORDERS = frozenset(_WORDS["assent"]["orders"].split())
"""The verbs with which a speaker asks for better terms."""
_ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third"}
_AT_A_LOSS = re.compile(
    r"without (?:\w+ ){0,2}@ (?:, )?(?:\w+ ){1,4}?(?:only|nothing|0|not|no|barely|hardly|stuck)\b"
    r"(?! (?:\w+ )?(?:lose|mind|care|problem|miss|worse))"
)
_DISMISSES = re.compile(r"(?:@|\b(?:useless|worthless|nothing|junk|trash|lol|haha|tbh|anyway))$")
_HANDS_OVER = re.compile(r"(?:just )?(?:take|keep) (?:them|those|it|all|both)\b(?! or)")
_BEFORE_A_CLAUSE = english.word_class("contrasts", "reasons") | {",", "and", "honestly"}
_NEW_CLAUSE = english.any_of(
    r"and(?= my | (?:the )?@ (?:is|are|the|least|last|second|next|comes?|matters?|not|my)\b)",
    r"(?<=@ )(?:i|we|you)(?= (?:can|will|get|take|keep|have|need|want)\b)",
)


@dataclass(frozen=True, slots=True)
class Goods:
    """A stock, and how people speak of its items."""

    stock: Stock
    names: tuple[tuple[str, ...], ...]
    """For each item, its lower-case names. The first is its name in the singular."""
    ranks: tuple[tuple[str, int], ...] = ()
    """Where the tables rank the items, the name and the points of each place, highest first."""
    needs: tuple[re.Pattern[str], ...] = ()
    """For each item, the words for being short of it, such as "thirsty"."""
    sources: tuple[re.Pattern[str], ...] = ()
    """For each item, the things that would do in its place, such as "sandwiches"."""

    def countable(self, item: int) -> bool:
        """Whether the item has a plural: "the hats" are all of them, where "water" is some."""
        return self.names[item][0] != self.stock.items[item]


class PlainWord(NamedTuple):
    """A word as the patterns see it."""

    text: str
    span: Span
    item: int | None = None
    plural: bool = False
    denied: bool = False
    """A "not" or a "never" stands before it in its clause."""
    gerund: bool = False


Sentence = tuple[PlainWord, ...]


class Phrase(NamedTuple):
    """A clause, with its words as the patterns see them."""

    clause: Clause
    words: Sentence

    @property
    def text(self) -> str:
        return plain(self.words)

    @property
    def items(self) -> tuple[int, ...]:
        """The items that it names, each once."""
        return tuple(dict.fromkeys(word.item for word in self.words if word.item is not None))


def plain(words: Sentence) -> str:
    """The words with spaces between them."""
    return " ".join(word.text for word in words)


def span_of(words: Sentence) -> Span:
    """Where the words stand in their utterance."""
    return words[0].span[0], words[-1].span[1]


def clauses(goods: Goods, utterance: str) -> tuple[Clause, ...]:
    """The shared reader's clauses, with each item as one word."""
    return english.clauses(utterance, _mentions(goods, utterance))


@lru_cache(maxsize=4096)
def sentences(goods: Goods, utterance: str) -> tuple[Sentence, ...]:
    """The sentences of an utterance. A question keeps its `?` as its last word."""
    denied = {word for clause in _finer_clauses(goods, utterance) for word in _denied(clause)}
    found: list[list[PlainWord]] = [[]]
    for word, text in _respelled(utterance, english.words(utterance, _mentions(goods, utterance))):
        if text != ".":
            item = cast("int", word.mention.keys[0]) if word.mention else None
            plural = item is not None and utterance[word.end - 1] in "sS"
            span, gerund = (word.start, word.end), word.text.endswith("ing")
            found[-1].append(PlainWord(text, span, item, plural, word in denied, gerund))
        if text in ".?":
            found.append([])
    # The weights that read ranked goods were fitted to the words as they stand.
    return tuple(tuple(one if goods.ranks else _reworded(one)) for one in found if one)


def _reworded(sentence: Sequence[PlainWord]) -> Iterator[PlainWord]:
    """Puts "need" for the "without" of "without the hat I get nothing", and "let" for "letting".

    It also supplies the comma that "balls are useless lol take them" lacks.
    """
    texts = [word.text for word in sentence]
    for at, word in enumerate(sentence):
        if word.text == "without" and _AT_A_LOSS.match(" ".join(texts[at:])):
            opens = not at or texts[at - 1] in _BEFORE_A_CLAUSE
            word = word._replace(text="need") if opens else word
        if _DISMISSES.search(" ".join(texts[:at])) and _HANDS_OVER.match(" ".join(texts[at:])):
            yield PlainWord(",", (word.span[0], word.span[0]))
        yield word._replace(text="let") if word.text == "letting" else word


@lru_cache(maxsize=4096)
def phrases(goods: Goods, utterance: str) -> tuple[Phrase, ...]:
    """The parts of an utterance that each say one thing. A list of items stays together."""
    words = [word for sentence in sentences(goods, utterance) for word in sentence]
    found = []
    for clause in _finer_clauses(goods, utterance):
        start, end = clause.words[0].start, clause.words[-1].end
        if inside := tuple(word for word in words if start <= word.span[0] < end):
            found.append(Phrase(clause, inside))
    return tuple(found)


@lru_cache(maxsize=4096)
def _finer_clauses(goods: Goods, utterance: str) -> tuple[Clause, ...]:
    """Also parts "water most and food least", and "I don't need wood you can have it"."""
    found = []
    for clause in clauses(goods, utterance):
        cuts = [match.start for match in clause.matches(_NEW_CLAUSE)]
        cuts = [at for at in cuts if at > 1 and clause.plain[:at] != ("the", VALUE)]
        found += [clause.part(start, end) for start, end in pairwise([0, *cuts, len(clause.words)])]
    return tuple(found)


def _denied(clause: Clause) -> Sequence[Word]:
    first = next((at for at in clause.negations if clause.plain[at] in ("not", "never")), None)
    return () if first is None else clause.words[first:]


def _respelled(utterance: str, words: Sequence[Word]) -> Iterator[tuple[Word, str]]:
    """Each word that counts, with its text for the patterns."""
    texts = ["", *(_form(word.text) for word in words), "", ""]
    skipped = 0
    for at, word in enumerate(words):
        before, text, after, third = texts[at : at + 4]
        if skipped:
            skipped -= 1
        elif text.isdecimal() and after == "/" and third.isdecimal():
            yield word._replace(end=words[at + 2].end), f"{text}/{third}"
            skipped = 2
        elif (text, after) == ("let", "me") and words[at + 1].text == "us" and third != "have":
            yield word, "lets"
            skipped = 1
        elif text == "4" and before == VALUE and after in ("me", "you") and _counted(texts[:at]):
            yield word, "for"
        elif not word.mark:
            yield word, text
        elif mark := _mark(utterance[word.start], before, text, after):
            yield word, mark


def _counted(texts: Sequence[str]) -> bool:
    return texts[-1].isdecimal() or texts[-1] in ("the", "all")


def _mark(typed: str, before: str, text: str, after: str) -> str:
    """A punctuation mark as the patterns see it. A list on several lines is one sentence."""
    if typed == "\n" and (before == ":" or after in ("-", ",", VALUE) or after.isdecimal()):
        return "" if before == ":" else ","
    if text == "," and typed in "-–—•" and (before in (VALUE, ":", ".") or after.isdecimal()):
        return ""
    if text in ("!", ";"):
        return "." if text == "!" else ","
    return text if text in (".", "?", ",", ":", ">", "#", "%", "is", "and") else ""


@lru_cache(maxsize=8192)
def _form(word: str) -> str:
    if isinstance(count := english.number(word), int):
        return str(abs(count))
    known = _FORMS.get(word) or _ORDINALS.get(word)
    return known or _FORMS.get(mended := english.typo_for(word, _MENDED) or word, mended)


@lru_cache(maxsize=16)
def _vocabulary(names: tuple[tuple[str, ...], ...]) -> Vocabulary:
    """Typos are allowed in an item's own name. Its other names must be spelled out."""
    typed: dict[Hashable, list[str]] = {
        item: [name for name in own if own[0].endswith(name)] for item, own in enumerate(names)
    }
    return Vocabulary(typed, synonyms=dict(enumerate(names)))


@lru_cache(maxsize=4096)
def _mentions(goods: Goods, utterance: str) -> tuple[Mention, ...]:
    """Where items are named. "Fire" is firewood only after a number, and "booked" is no book."""
    found = []
    for mention in _vocabulary(goods.names).find(utterance):
        typed = "".join(word.text for word in english.split(utterance[slice(*mention[:2])]))
        names = goods.names[cast("int", mention.keys[0])]
        last = utterance[max(mention.start - 12, 0) : mention.start].lower().split()[-1:]
        counted = bool(last) and english.number(last[0]) is not None
        other_word = english.is_ordinary(typed) or re.search(r"(?:ing|ed|y|ie|ers?|fall)$", typed)
        exact = typed.removesuffix("s") in names
        if exact or not other_word or (counted and names[0].startswith(typed.removesuffix("s"))):
            found.append(mention)
    return tuple(found)
