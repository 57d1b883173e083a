"""The planner's plans, and the plain English for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from random import Random

from ...english import SmallTalk
from ..reader import game_words as game
from ..reader.evidence import Aside, Remark

Cell = tuple[str, str]
"""A column's name and a value."""


class Manner(Enum):
    """Why a friend is described, and the ways to say so."""

    ASK = (
        "Do you know {}?", "Do you have {}?", "How about {}?", "What about {}?",
        "Have you got {}?", "Do you happen to know {}?",
    )  # fmt: skip
    REPEAT = ("So, do you know {}?", "Let me ask again: do you have {}?")
    SIMPLIFY = ("Let's keep it easy: do you know {}?", "A quick question, then: do you have {}?")
    CONFIRM = ("Please check each value: do you have {}?", "Please look again: do you have {}?")
    CHECK = ("Did you select {}?", "Did you pick {}?")
    PICK = ("I'm picking {}.", "I'm selecting {}.", "I choose {}.")
    PROPOSE = ("Please select {}. Then I'll do the same.",)
    REMIND = ("I've selected {}. Over to you!", "My pick is {}. Over to you!")

    @property
    def asks(self) -> bool:
        return str(self.value[0]).endswith("?")


# Nothing here may read as a yes, a no or a value.
REMARKS: dict[Remark, tuple[str, ...]] = {
    SmallTalk.GREETING: ("Hi!", "Hello!", "Hi there!"),
    SmallTalk.HOW_ARE_YOU: ("Doing well, thanks!", "Very well, thanks for asking!"),
    SmallTalk.WHO_ARE_YOU: ("I'm a program, and glad to be your partner.",),
    SmallTalk.ARE_YOU_THERE: ("I'm here!", "Still here!"),
    SmallTalk.HOW_TO_PLAY: (
        "Our lists share a friend. Answer my questions or ask your own, until we know who.",
    ),
    SmallTalk.ARE_YOU_SURE: ("Please check it against your list.",),
    Aside.TELL_ALL: ("Let's go friend by friend.",),
    SmallTalk.SAY_AGAIN: ("Sorry, that was a mouthful.",),
    SmallTalk.PAUSE: ("Take your time.",),
    SmallTalk.THANKS: ("You're welcome!",),
    SmallTalk.GOODBYE: ("Before you go, let's find our friend.",),
    SmallTalk.COMPLAINT: ("Sorry about that.", "Sorry, we'll get there."),
    Aside.OFF_TOPIC: ("Sorry, my table is silent on that.",),
}
_PUZZLED = ("Sorry, I missed your answer.", "Hmm, I may have missed your answer.")
_MISTAKEN = ("Ah, my bad.", "Okay, let's keep looking.")
_AGREE = ("Yes!", "Yes, that's it!", "Yes, we found our friend!")
_DENY = ("No {}.", "No {} here.", "I have no {}.", "Sorry, no {}.", "I don't have {}.")
_BACK = ("Do you have any of those?", "How about you?")
_APART = ("No, not that combination.", "No, not together.")
# The verbs show each value's column to a partner whose table lacks it.
_VERBS = {
    "school": ("went to", "attended"),
    "major": ("studied", "majored in"),
    "company": ("work{s} at", "work{s} for"),
    "hobby": ("like{s}", "enjoy{s}"),
}


@dataclass(frozen=True, slots=True)
class MessagePlan:
    """What the planner means to say, in this order."""

    remark: Remark | None = None
    puzzled: bool = False
    """It could make nothing of the last utterance."""
    mistaken: bool = False
    """It takes back the friend whom it announced."""
    objects: bool = False
    """The partner has settled on somebody who is not in this table."""
    agrees: bool = False
    total: int | None = None
    """How many friends it has."""
    fitting: int | None = None
    """How many fit what was asked. With none, it has each value, but not in one friend."""
    has: tuple[Cell, ...] = ()
    counts: tuple[int, ...] = ()
    """How many friends have each value in `has`, if that is told."""
    apart: bool = False
    """No one friend has all the values in `has`."""
    matches: tuple[tuple[Cell, ...], ...] = ()
    """Of several friends who were asked about, those whom it has."""
    none_of_those: bool = False
    lacks: tuple[str, ...] = ()
    doubts: bool = False
    """What it lacks may be no value at all."""
    asks_back: bool = False
    lists: tuple[Cell, ...] = ()
    """Values of one column, to offer."""
    group: tuple[Cell, ...] = ()
    """The values in `lists` are those of the friends who have these."""
    size: int = 0
    """How many friends are in the `group`."""
    cut: bool = False
    """There are more values than `lists` holds."""
    friend: tuple[Cell, ...] = ()
    """A friend, in whole or in part."""
    manner: Manner = Manner.ASK


def worded(plan: MessagePlan, rng: Random) -> str:
    openers = (
        (plan.remark, REMARKS.get(plan.remark or SmallTalk.GREETING, ())),
        (plan.puzzled, _PUZZLED),
        (plan.mistaken, _MISTAKEN),
        (plan.objects, ("Hold on!",)),
        (plan.agrees, _AGREE),
        (plan.total, (f"My list is {plan.total} long.",)),
    )
    sentences = [rng.choice(phrases) for wanted, phrases in openers if wanted]
    sentences.append(_answer(plan, rng))
    if plan.asks_back:
        sentences.append(_BACK[-1])
    if plan.group:
        sentences.append(f"{_of_group(plan, rng)}. {rng.choice(_BACK)}")
    elif plan.lists:
        values = _listed([spoken(cell) for cell in plan.lists], "and")
        sentences.append(f"I have {values}{', among others' * plan.cut}. {rng.choice(_BACK)}")
    if plan.friend:
        sentences.append(rng.choice(plan.manner.value).format(_described(plan.friend, rng)))
    return " ".join(filter(None, sentences)).replace("..", ".")


def _answer(plan: MessagePlan, rng: Random) -> str:
    if plan.fitting is not None:
        return f"I have {plan.fitting} like that." if plan.fitting else rng.choice(_APART)
    if plan.none_of_those:
        return (
            f"No, none of those. I have no {_listed(plan.lacks, 'or')}."
            if plan.lacks
            else "No, none of those."
        )
    if plan.matches:
        friends = " ".join(
            f"I {'also ' * bool(n)}have {_described(m, rng)}." for n, m in enumerate(plan.matches)
        )
        return f"{friends} I have no {_listed(plan.lacks, 'or')}." if plan.lacks else friends
    counted = [f"{n} {_such(cell, n, rng)}" for n, cell in zip(plan.counts, plan.has, strict=False)]
    has = _listed(counted or [spoken(cell) for cell in plan.has], "and")
    lacks = _listed(plan.lacks, "or")
    if has and plan.apart:
        return f"I have {has} in different friends, and no {lacks}."
    if has:
        return f"I have {has}, but no {lacks}." if lacks else f"I have {has}."
    if plan.doubts:
        return f'I don\'t see "{lacks}" on my list.'
    return rng.choice(_DENY).format(lacks) if lacks else ""


def _of_group(plan: MessagePlan, rng: Random) -> str:
    """Words like "My friends who went to Yale like Chess and Darts"."""
    one, column = plan.size == 1, plan.lists[0][0]
    named_first = sorted(plan.group, key=lambda cell: game.kind_of(cell[0]) != "name")
    who = " and ".join(_such(cell, plan.size, rng) for cell in named_first)
    values = (column, _listed([spoken(cell) for cell in plan.lists], "and"))
    if game.kind_of(column) == "name":
        deed = f"{'is' if one else 'are'} named {values[1]}"
    else:
        deed = _deed(values, plan.size, rng)
    return f"My {'friend' if one else 'friends'} {who} {deed}{', among others' * plan.cut}"


def spoken(cell: Cell) -> str:
    return cell[1].lower() if game.kind_of(cell[0]) in game.CLOSED else cell[1]


def _such(cell: Cell, count: int, rng: Random) -> str:
    if game.kind_of(cell[0]) == "name":
        return f"named {cell[1]}"
    return f"who {_deed(cell, count, rng)}"


def _deed(cell: Cell, count: int, rng: Random) -> str:
    kind, s = game.kind_of(cell[0]), "s" if count == 1 else ""
    if kind == "time":
        return f"prefer{s} the {spoken(cell)}"
    if kind == "location":
        return f"prefer{s} {spoken(cell)} places"
    if kind in _VERBS:
        return f"{rng.choice(_VERBS[kind]).format(s=s)} {cell[1]}"
    return f"{'has' if s else 'have'} {cell[1]}"


def _described(friend: Sequence[Cell], rng: Random) -> str:
    kinds = {game.kind_of(cell[0]): cell for cell in friend}
    name = kinds.get("name")
    time = kinds.get("time") if "location" in kinds else None
    deeds = [
        _deed(cell, 1, rng)
        + (f" in the {spoken(time)}" if time and cell == kinds["location"] else "")
        for cell in friend
        if cell not in (name, time)
    ]
    if name and not deeds:
        return f"someone named {name[1]}"
    who = f"{name[1]}," if name else rng.choice(("someone", "a friend"))
    return f"{who} who {_listed(deeds, 'and')}"


def _listed(items: Sequence[str], last: str) -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)
