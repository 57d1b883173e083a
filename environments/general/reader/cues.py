"""The phrases by which the general reader tells what a clause is doing. See `cues.toml`."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from ...english import Clause, any_of, word_class

_DATA = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
_GRAMMAR = word_class("joiners", "determiners", "prepositions", "auxiliaries", "negations")
CUES = {name: any_of(*patterns) for name, patterns in _DATA["cues"].items()}
GRADES: Mapping[float, str] = {float(grade): words for grade, words in _DATA["grades"].items()}


def cued(clause: Clause, name: str) -> bool:
    """Whether the clause holds one of the phrases listed under `name`."""
    return any(CUES[name].search(text) for text in _readings(clause.text))


@lru_cache(maxsize=4096)
def _readings(text: str) -> tuple[str, ...]:
    """The text, and the text without its adverbs, which may stand in the middle of any phrase."""
    return tuple(dict.fromkeys((text, " ".join(CUES["adverb"].sub("", text).split()))))


def is_idle(words: Iterable[str]) -> bool:
    """Whether some words add nothing to a bare list of values."""
    return all(word in _GRAMMAR or CUES["idle"].match(word) for word in words)


def raises_topic(clause: Clause) -> bool:
    """Whether it is a question that only names a value: "what about the cat?", "and the dog?"."""
    return cued(clause, "floats") or (clause.queried and is_idle(clause.plain))
