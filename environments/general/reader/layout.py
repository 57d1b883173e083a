"""Smooths away the layout that would cut a statement in two: lists, tables, brackets, asides."""

import re
from collections.abc import Sequence

from ...english import Mention, word_class, words
from .cues import CUES

_NUMBERED = re.compile(r"(?<![^\s*])1[.)]\s.+(?<![^\s*])2[.)]\s", re.DOTALL)
_NUMBER = re.compile(r"(?<![^\s*])\d[.)](?=\s+[^\s\d])")
_FIRST_BULLET = re.compile(r"(?<=:)[*\s]*\s[-*•]\s")
_SHORT_BULLET = re.compile(r"\n(?=\s*[-*•]\s+(?:[^\s:]+ ?){1,3}(?:\n|$))")
_BRACKETS = re.compile(r"[*\s]*(\(([^()\d?]+)\))")
_FIGURE = re.compile(r"\((\d+)\)")
_ROW_END = re.compile(r"\|\s+\|")
_LEAST_BARS = 6
_ASIDE = re.compile(r"\**(,([^,.?!]{2,30}),)")
_OF_A_SENTENCE = word_class("subjects", "auxiliaries", "negations", "contrasts", "conditions")
_MOST_IN_BRACKETS = 7


def smoothed(text: str, mentions: Sequence[Mention]) -> str:
    """The text with such marks blanked or made commas. Every other letter keeps its place."""
    result = _NUMBER.sub("- ", text) if _NUMBERED.search(text) else text
    result = _FIRST_BULLET.sub(lambda match: " " * len(match[0]), result)
    result = _SHORT_BULLET.sub(" ", result)
    if result.count("|") >= _LEAST_BARS:
        result = _ROW_END.sub(lambda match: ".".ljust(len(match[0])), result).replace("|", " ")
    # Numbers on a scale of the speaker's own tell something only beside each other.
    if len(_FIGURE.findall(result)) > 1:
        result = _FIGURE.sub(r" \1 ", result)
    for mention in mentions:
        brackets = _BRACKETS.match(result, mention.end)
        if brackets and _is_part(brackets[2]):
            result = f"{result[: brackets.start(1)]} {brackets[2]} {result[brackets.end(1) :]}"
        aside = _ASIDE.match(result, mention.end)
        if aside and CUES["aside"].fullmatch(" ".join(word.text for word in words(aside[2]))):
            result = result[: aside.start(1)] + " " * len(aside[1]) + result[aside.end(1) :]
    return result


def _is_part(bracketed: str) -> bool:
    """In "soup (very good)" the brackets hold a part of the statement, and no sentence."""
    inside = [word.text for word in words(bracketed)]
    return len(inside) <= _MOST_IN_BRACKETS and _OF_A_SENTENCE.isdisjoint(inside)
