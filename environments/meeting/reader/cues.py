"""Tells from a clause's words how its speaker stands towards a time. See `cues.toml`."""

import re
import tomllib
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path

from ...english import Clause, any_of, split


class Stance(Enum):
    """What a speaker says of a time."""

    BUSY = auto()
    POOR = auto()
    GOOD = auto()
    BEST = auto()
    FREE = auto()
    LIKES = auto()
    ASKS = auto()
    CHOOSES = auto()
    UNCLEAR = auto()
    """The time was named in words that are not understood. It is no evidence."""


RATED = (Stance.BUSY, Stance.POOR, Stance.GOOD, Stance.BEST)
"""The stances that give away a time's points, in their order."""
PLEASED = (Stance.FREE, Stance.GOOD, Stance.BEST, Stance.LIKES)

_DATA = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))


def _pattern(lines: list[str], **parts: str) -> re.Pattern[str]:
    parts = _DATA["parts"] | parts
    return any_of(*(re.sub(r"<(\w+)>", lambda name: parts[name[1]], line) for line in lines))


_CUES = [(Stance[cue["stance"].upper()], _pattern(cue["phrases"])) for cue in _DATA["cues"]]
PHRASES = {name: _pattern(lines, names="") for name, lines in _DATA["phrases"].items()}


def cue_in(text: str) -> Stance | None:
    """The stance that some words in plain spelling take, if any."""
    text = PHRASES["neutral"].sub("", text)
    return next((stance for stance, cue in _CUES if cue.search(text)), None)


def says(clause: Clause, name: str) -> bool:
    """Whether the clause holds one of the phrases listed under `name`."""
    return bool(PHRASES[name].search(clause.text))


@lru_cache(maxsize=64)
def hearsay(names: tuple[str, ...]) -> re.Pattern[str]:
    """Matches a clause about the calendar of a listener, who has one of these names."""
    firsts = [re.escape(word.text) for name in names for word in split(name)[:1]]
    return _pattern(_DATA["phrases"]["of_others"], names="|".join(firsts or ["you"]))
