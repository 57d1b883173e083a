"""Loads the word lists and phrase patterns in `data/`."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path


def _text(name: str) -> str:
    return (Path(__file__).parent / "data" / name).read_text(encoding="utf-8")


def by_word(groups: Mapping[str, str]) -> dict[str, str]:
    """Maps each word of each group to the group's name: `{"yes": "yep yup"}` gives two entries."""
    return {word: name for name, words in groups.items() for word in words.split()}


_WORDS = tomllib.loads(_text("words.toml"))
_PHRASES = tomllib.loads(_text("phrases.toml"))

SLANG = by_word(_WORDS["slang"])
CONTRACTIONS = by_word(_WORDS["contractions"])
SIGNS = by_word(_WORDS["signs"])
ENDINGS: Mapping[str, str] = _WORDS["endings"]
SHORT_FOR: Mapping[str, list[str]] = {k: full.split() for k, full in _WORDS["short_for"].items()}
UNITS, TENS, ORDINALS = (_WORDS["numbers"][name].split() for name in ("units", "tens", "ordinals"))
ROUGH_COUNTS: Mapping[str, int] = _WORDS["numbers"]["rough"]


@cache
def word_class(*names: str) -> frozenset[str]:
    """The words of some classes in `data/words.toml`, such as `word_class("negations")`."""
    return frozenset(word for name in names for word in _WORDS["classes"][name].split())


GRAMMAR = word_class(
    "negations", "auxiliaries", "subjects", "pronouns", "determiners", "prepositions", "joiners",
    "question_words", "anyone", "contrasts", "conditions", "reasons",
) | {"yes", "ok"}  # fmt: skip
"""Words that hold a sentence together, and name nothing."""
CHAT = GRAMMAR.union(
    _text("chat_words.txt").split(), SLANG, SLANG.values(), CONTRACTIONS, UNITS, ORDINALS
) | word_class("greetings", "often_mistyped")
"""Words of the talk itself. They are a value only where they spell a whole one."""
EVERYDAY = frozenset(_text("everyday_words.txt").split())
"""Words that may be part of a value, but are never a typo for another word."""
SYNONYMS: Mapping[str, list[str]] = {
    word: [other for other in line.split() if other != word]
    for line in _text("synonyms.txt").splitlines()[1:]
    for word in line.split()
}
"""For an everyday word, the others that mean the same."""


def any_of(*patterns: str) -> re.Pattern[str]:
    """Compiles regular expressions into one that matches whole words of a clause's text.

    Example: `any_of("too (?:low|high)", "unfair").search(clause.text)`.
    """
    return re.compile(rf"(?<!\S)(?:{'|'.join(patterns)})(?!\S)")


@cache
def phrases(table: str, name: str) -> re.Pattern[str]:
    """One list of `data/phrases.toml` as a single pattern."""
    return any_of(*map(_filled, _PHRASES[table][name]))


@cache
def alternatives(table: str, name: str) -> tuple[re.Pattern[str], ...]:
    """One list of `data/phrases.toml` line by line, for callers that want the longest match."""
    return tuple(any_of(_filled(line)) for line in _PHRASES[table][name])


def _filled(pattern: str) -> str:
    return re.sub(r"<(\w+)>", lambda part: _filled(_PHRASES["parts"][part[1]]), pattern)
