"""Tells whether some words speak for a thing, against it, or neither way."""

from .lists import phrases, word_class

_NEGATIONS = word_class("negations")


def stance(text: str) -> int | None:
    """1 for liking, -1 for disliking, 0 for not caring, and None if the words do not say.

    `text` is in plain spelling, as `Clause.text` is. A feeling, an amount and a denial multiply,
    so that "i would love less of it" is -1 and "i do not want to lose it" is 1.
    """
    if phrases("stances", "neutral").search(text):
        return 0
    if phrases("stances", "refusals").search(text):
        return -1
    text = phrases("stances", "intensifiers").sub("love", text)
    text = phrases("denials", "idioms").sub("", text)
    factors = [
        -1 if phrases("stances", low).search(text) else 1
        for high, low in (("liking", "disliking"), ("more", "less"))
        if phrases("stances", high).search(text) or phrases("stances", low).search(text)
    ]
    if not _NEGATIONS.isdisjoint(text.split()):
        factors.append(-1)
    return (-1) ** factors.count(-1) if factors else None
