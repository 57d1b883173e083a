"""The general reader, with the words in which people speak of effects and attitudes."""

from dataclasses import replace
from typing import Any

from .. import Claim, GeneralReader, Task, View
from .scenario import ATTITUDES, EFFECTS, PROPOSALS, other_words

_SYNONYMS = {
    "increase": """raise, boost, improve, enhance, more, higher, greater, grow, go up, goes up,
        speed up, faster, accelerate, acceleration, strengthen, promote, foster, expand, maximize,
        build, bolster, elevate, gain, positive effect, positive impact, positively, good for,
        quicker, add, ups, bump, bumps up, pump up, ramp up, step up, scale up, drive up, push up,
        extra, bigger, larger, growth, rise, bring in, attract, encourage, great for,
        good news for, lots of, loads of, tons of, lift, double, up, big on,
        improvement, enhancement, invest in""",
    "decrease": """reduce, reduction, lower, cut, less, fewer, lessen, hurt, harm, drop, go down,
        goes down, slow, slow down, diminish, undermine, weaken, minimize, limit, restrict, erode,
        damage, hinder, sacrifice, compromise, decline, loss, negative effect, negative impact,
        negatively, negatively affect, negatively impact, bad for, bad news for, terrible for,
        scrap, slash, axe, kill, ditch, trim, shrink, curb, curtail, dampen, rid of, scale back,
        scale down, dial back, take away, away, cost you, lose, remove, eliminate, smaller, fall,
        discourage, wreck, ruin, down, tank, phase out, at the expense of, at the cost of""",
    "none": """no effect, no impact, no change, zero effect, not affect, not impact, not change,
        not alter, not have an effect, not have any effect, without affecting, without impacting,
        without changing, unchanged, unaffected, neutral impact, neutral effect, neutral on,
        maintain, untouched, the same, as is, as it is, alone, not touch, nothing to, nothing for,
        nothing about, no difference, no bearing, steady, stable, intact,
        current level, same level, status quo, constant,
        where they are, where it is, does nothing, not do a thing, not do anything""",
    "like": "love, value, favour, favor, enjoy, care about",
    "dislike": "hate, oppose, not like",
    "indifferent": "not care, no opinion, no preference, neutral about",
    "proposal": "option, plan, favourite, favorite, which one",
    "attitude": """feel, preference, thoughts, opinion, important, matter, priority, prioritize,
        dealbreaker, taste, wish, goal""",
    "effect": "know, information, impact, affect, change, touch, alter, influence",
}


_IMPLIED = 0.55
"""How likely it is that "A does not increase it" means that A has no effect."""


class PersuasionReader(GeneralReader):
    """Reads effects and attitudes, whatever the cover story."""

    row_columns = ("proposal", "attribute", "effect")
    """`minddial beliefs` lists only the claims that name all of these."""

    def __init__(self, task: Task[Any]) -> None:
        synonyms = {name: [w.strip() for w in text.split(",")] for name, text in _SYNONYMS.items()}
        synonyms |= other_words()
        values = {
            "proposal": list(PROPOSALS),
            "effect": list(EFFECTS.values()),
            "attitude": list(ATTITUDES.values()),
        }
        super().__init__(task, synonyms, values, ignore=["the other player"])

    def claims(self, view: View, move: int) -> tuple[Claim, ...]:
        """The claims of a move, with the weak hint that a denied change is no change at all."""
        claims = super().claims(view, move)
        stated = {_fact(claim) for claim in claims if claim.kind == "has"}
        implied = [
            replace(c, kind="has", values={**c.values, "effect": "none"}, confidence=_IMPLIED)
            for c in claims
            if c.kind == "lacks" and c.values.get("effect", "none") != "none" and c.confidence > 0.8
            if _fact(c) not in stated
        ]
        return (*claims, *dict.fromkeys(implied))


def _fact(claim: Claim) -> tuple[str | None, str | None]:
    return claim.values.get("proposal"), claim.values.get("attribute")


def make_reader(task: Task[Any]) -> GeneralReader:
    """The reader for the task."""
    return PersuasionReader(task)
