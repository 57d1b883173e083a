"""The planner's plans, and the plain English for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from . import english

Cell = tuple[str, str]
"""A column's name and a value."""

# The verbs show each value's column to a partner whose table lacks it.
_VERBS = {"school": "went to", "major": "studied", "company": "works at", "hobby": "likes"}
_ASK = ("Do you know {}?", "Do you have {}?", "How about {}?", "What about {}?")
_PICK = ("I'm picking {}.", "I'm selecting {}.", "I choose {}.")
_LIST = ("I have {}. Any of those?", "Mine include {}. Do you have any?")


@dataclass(frozen=True, slots=True)
class Plan:
    """What the planner means to say, in this order."""

    greets: bool = False
    puzzled: bool = False
    """The partner said yes, and the planner does not know to what."""
    has: tuple[Cell, ...] = ()
    counts: tuple[int, ...] = ()
    """How many friends have each value in `has`, where the partner asked about it alone."""
    lacks: tuple[str, ...] = ()
    apart: bool = False
    """No one friend has all that the partner described."""
    lists: tuple[Cell, ...] = ()
    """Values of one column, to ask about."""
    friend: tuple[Cell, ...] = ()
    """A friend to ask about, in whole or in part."""
    picks: bool = False
    """The friend is not asked about, but announced as the selection."""
    agrees: bool = False


def worded(plan: Plan, rng: Random) -> str:
    sentences = [rng.choice(("Hi!", "Hello!"))] if plan.greets else []
    if plan.puzzled:
        sentences.append("Please spell out who you mean.")
    if plan.agrees:
        sentences.append(rng.choice(("Yes!", "Great!", "That's it!")))
    sentences.append(_answer(plan, rng))
    if plan.lists:
        sentences.append(rng.choice(_LIST).format(_listed([v for _, v in plan.lists], "and")))
    if plan.friend:
        sentences.append(rng.choice(_PICK if plan.picks else _ASK).format(_described(plan.friend)))
    return " ".join(filter(None, sentences)).replace("..", ".")


def _answer(plan: Plan, rng: Random) -> str:
    values = [value for _, value in plan.has]
    if plan.counts:
        values = [f"{n} with {value}" for n, value in zip(plan.counts, values, strict=True)]
    has, lacks = _listed(values, "and"), _listed(plan.lacks, "or")
    if has and lacks:
        return f"I have {has}, but no {lacks}."
    if lacks:
        return rng.choice(("No {}.", "No {} here.", "I have no {}.")).format(lacks)
    if has:
        return f"I have {has}, but not together." if plan.apart else f"I have {has}."
    return "Not together, sorry." if plan.apart else ""


def _described(friend: Sequence[Cell]) -> str:
    who, deeds, preferences = "someone", [], []
    for column, value in friend:
        kind = english.kind_of(column)
        if kind == "name":
            who = value
        elif kind in english.CLOSED:
            preferences.append(value.lower())
        else:
            deeds.append(f"{_VERBS.get(kind or '', f'has the {column.lower()}')} {value}")
    if preferences:
        deeds.append(f"prefers {', '.join(preferences)}")
    return f"{who} who {_listed(deeds, 'and')}" if deeds else f"someone named {who}"


def _listed(items: Sequence[str], last: str) -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)
