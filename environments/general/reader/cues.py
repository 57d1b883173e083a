"""The phrases by which the general reader tells what a clause is doing. See `cues.toml`."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...english import Clause, any_of, word_class

_DATA = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
_GRAMMAR = word_class("joiners", "determiners", "prepositions", "auxiliaries", "negations")
CUES = {name: any_of(*patterns) for name, patterns in _DATA["cues"].items()}
GRADES: Mapping[float, str] = {float(grade): words for grade, words in _DATA["grades"].items()}


def cued(clause: Clause, name: str) -> bool:
    """Whether the clause holds one of the phrases listed under `name`."""
    return bool(CUES[name].search(clause.text))


def is_idle(words: Iterable[str]) -> bool:
    """Whether some words add nothing to a bare list of values."""
    return all(word in _GRAMMAR or CUES["idle"].match(word) for word in words)
