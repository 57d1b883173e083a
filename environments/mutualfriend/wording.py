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
_LIST = ("Do you have {}?", "Any {}?")
_DENY = ("No {}.", "No {} here.", "I have no {}.")
_APART = ("No, not that combination.", "No, not together.")


@dataclass(frozen=True, slots=True)
class Plan:
    """What the planner means to say, in this order."""

    greets: bool = False
    puzzled: bool = False
    """It could make nothing of the last utterance."""
    agrees: bool = False
    total: int | None = None
    """How many friends it has."""
    has: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()
    """How many friends have each value in `has`. With no values, how many fit what was asked."""
    lacks: tuple[str, ...] = ()
    apart: bool = False
    """It has each value that the partner named, but no friend with them all."""
    lists: tuple[str, ...] = ()
    """Values of one column, to ask about."""
    friend: tuple[Cell, ...] = ()
    """A friend to ask about, in whole or in part."""
    picks: bool = False
    """The friend is not asked about, but announced as the selection."""


def worded(plan: Plan, rng: Random) -> str:
    sentences = [rng.choice(("Hi!", "Hello!"))] if plan.greets else []
    if plan.puzzled:
        sentences.append("Sorry, I lost track.")
    if plan.agrees:
        sentences.append(rng.choice(("Yes!", "Yes, that's it!")))
    if plan.total:
        sentences.append(f"My list is {plan.total} long.")
    sentences.append(_answer(plan, rng))
    if plan.lists:
        sentences.append(rng.choice(_LIST).format(_listed(plan.lists, "or")))
    if plan.friend:
        sentences.append(rng.choice(_PICK if plan.picks else _ASK).format(_described(plan.friend)))
    return " ".join(filter(None, sentences)).replace("..", ".")


def _answer(plan: Plan, rng: Random) -> str:
    if plan.apart:
        return rng.choice(_APART)
    if plan.counts and not plan.has:
        return f"I have {plan.counts[0]} like that."
    counted = [f"{n} with {value}" for n, value in zip(plan.counts, plan.has, strict=False)]
    has, lacks = _listed(counted or plan.has, "and"), _listed(plan.lacks, "or")
    if has:
        return f"I have {has}, but no {lacks}." if lacks else f"I have {has}."
    return rng.choice(_DENY).format(lacks) if lacks else ""


def _described(friend: Sequence[Cell]) -> str:
    name, deeds, preferences = "", [], []
    for column, value in friend:
        kind = english.kind_of(column)
        if kind == "name":
            name = value
        elif kind in english.CLOSED:
            preferences.append(value.lower())
        else:
            deeds.append(f"{_VERBS.get(kind or '', f'has the {column.lower()}')} {value}")
    if preferences:
        deeds.append(f"prefers {', '.join(preferences)}")
    if not deeds:
        return f"someone named {name}"
    return f"{f'{name},' if name else 'someone'} who {_listed(deeds, 'and')}"


def _listed(items: Sequence[str], last: str) -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)
