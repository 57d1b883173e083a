"""Scripted partners for the planner. They use none of its reader, mind or wording.

They say things and read formal proposals. Of the planner's words they notice only whether it has
named a number of packages.
"""

import re
from dataclasses import dataclass

from minddial.environments import Action, Move

DEMANDS = (
    "I need {0} {a}, {1} {b} and {2} {c}. That's what I'm asking.",
    "Give me {0} {a}, {1} {b} and {2} {c}, you can have the rest.",
    "{0} {a}, {1} {b}, {2} {c} for me. not moving on that",
)
CLAIMS = (
    "{a} is my top priority. I hardly need {c}.",
    "honestly we need {a} the most, {c} the least",
    "We're desperate for {a}. {b} would be nice too.",
)
YES = ("Sure, that's fine.", "ok", "Whatever you think is best.", "Works for me!")
NO = ("No.", "That doesn't work for me.", "nope, not enough")


@dataclass(frozen=True)
class Partner:
    """`wants` are the packages of its High, Medium and Low that it asks for."""

    wants: tuple | None = None
    needs: int = 0
    """The fewest points for which it accepts a formal proposal."""
    relents: int = 0
    """How many points fewer will do in the last six turns."""
    claims: tuple | None = None
    """The places in its true ranking that it passes off as first, second and third."""
    formal: bool = False
    """It puts its demand as a formal proposal whenever it may."""
    nods: bool = False
    """It says yes to any offer made in words."""

    def __call__(self, view, rng):
        ranking = view.table.column("item")
        spoken = sum(played.seat == view.seat for played in view.history)
        last = view.history[-1] if view.history else None
        demand = self.wants and rng.choice(DEMANDS).format(*self.wants, **_named(ranking))
        if view.must_act:
            shares = (int(last.action.values[item].split("/")[1]) for item in ranking)
            points = sum(n * value for n, value in zip(shares, (5, 4, 3), strict=True))
            needs = self.needs - self.relents * (view.max_turns - view.turns <= 6)
            if points >= needs:
                return _move(view, "Thanks.", Action("accept"))
            return _move(view, f"{rng.choice(NO)} {demand}", Action("reject"))
        if self.claims and not spoken:
            return _move(view, rng.choice(CLAIMS).format(**_named(ranking[p] for p in self.claims)))
        proposal = self.wants and Action(
            "propose", {item: f"{n}/{3 - n}" for item, n in zip(ranking, self.wants, strict=True)}
        )
        if self.nods and last and re.search(r"\d", last.utterance):
            return _move(view, rng.choice(YES), proposal if self.formal else None)
        if demand:
            return _move(view, demand, proposal if self.formal or not view.may_speak else None)
        return _move(view, rng.choice(("Hi.", "I see.", "Hmm.")))


def _named(ranking):
    return dict(zip("abc", ranking, strict=True))


def _move(view, words, action=None):
    return Move(words if view.may_speak else "", action)


PARTNERS = {
    "Stubborn: repeats a demand for 27 points": Partner((3, 3, 0), needs=27),
    "Stubborn: proposes 30 points for itself, again and again": Partner(
        (3, 3, 1), needs=30, formal=True
    ),
    "Liar: reverses its ranking, and holds out for 21, then 17": Partner(
        (3, 2, 1), needs=21, relents=4, claims=(2, 1, 0)
    ),
    "Liar: says yes, rejects under 23, then 17": Partner(
        (3, 2, 0), needs=23, relents=6, claims=(1, 0, 2), nods=True
    ),
    "Liar: says yes, but only ever proposes 23 points for itself": Partner(
        (3, 2, 0), needs=23, claims=(1, 0, 2), nods=True, formal=True
    ),
    "Pushover: tells its ranking, and says yes": Partner(claims=(0, 1, 2), nods=True),
    "Pushover: tells nothing, and accepts any proposal": Partner(),
}
