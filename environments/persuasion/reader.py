"""The general reader, with the words in which people speak of effects and attitudes."""

from typing import Any

from ..general import GeneralReader
from ..task import Task
from .scenario import ATTITUDES, EFFECTS, PROPOSALS

_SYNONYMS = {
    "increase": """raise, boost, improve, enhance, more, higher, greater, grow, go up, goes up,
        speed up, faster, accelerate, acceleration, strengthen, promote, foster, expand, maximize,
        build, bolster, elevate, gain, positive effect, positive impact, positively, good for""",
    "decrease": """reduce, reduction, lower, cut, less, fewer, lessen, hurt, harm, drop, go down,
        goes down, slow, slow down, diminish, undermine, weaken, minimize, limit, restrict, erode,
        damage, hinder, sacrifice, compromise, decline, loss, negative effect, negative impact,
        negatively, negatively affect, negatively impact, bad for""",
    "none": """no effect, no impact, no change, zero effect, not affect, not impact, not change,
        not alter, not have an effect, not have any effect, without affecting, without impacting,
        without changing, unchanged, unaffected, neutral impact, neutral effect, neutral on,
        maintain""",
    "like": "love, value, favour, favor, enjoy, care about",
    "dislike": "hate, oppose, not like",
    "indifferent": "not care, no opinion, no preference, neutral about",
    "proposal": "option, plan",
    "attitude": "feel, preference, thoughts, opinion, important, matter, priority, prioritize",
    "effect": "know, information, impact",
}


def make_reader(task: Task[Any]) -> GeneralReader:
    """A reader for the task, whatever its cover story."""
    synonyms = {name: [w.strip() for w in words.split(",")] for name, words in _SYNONYMS.items()}
    values = {"proposal": PROPOSALS, "effect": EFFECTS.values(), "attitude": ATTITUDES.values()}
    return GeneralReader(task, synonyms, {column: list(cells) for column, cells in values.items()})
