"""The scenarios of persuasion, and what a rational target chooses in them."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations, product
from random import Random
from typing import Any

import numpy as np

PERSUADER, TARGET = 0, 1
PROPOSALS = ("A", "B", "C")
EFFECTS = {1: "increase", -1: "decrease", 0: "none"}
ATTITUDES = {1: "like", -1: "dislike", 0: "indifferent"}
HIDDEN = 4
"""How many effects the target does not see."""

Fact = tuple[int, int]
"""One of the nine effects, by its proposal and its attribute."""
Likes = tuple[int, ...]
"""For each attribute, 1 for a like, -1 for a dislike and 0 for indifference."""
Effects = tuple[tuple[int, ...], ...]
"""For each proposal and attribute, 1 for an increase, -1 for a decrease and 0 for none."""

FACTS: tuple[Fact, ...] = tuple(product(range(3), range(3)))
EVERY_LIKES: tuple[Likes, ...] = tuple(product((-1, 0, 1), repeat=3))
EVERY_HIDDEN = tuple(combinations(FACTS, HIDDEN))


@dataclass(frozen=True, slots=True)
class Story:
    """A cover story, the two players' parts in it, and the names of the three attributes."""

    text: str
    persuader: str
    target: str
    attributes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Target:
    """What the target likes, and which effects it does not see."""

    likes: Likes
    hidden: tuple[Fact, ...]


@dataclass(frozen=True, slots=True)
class Decision:
    """One scenario. `likes` are the persuader's, and they make one proposal its goal."""

    story: Story
    effects: Effects
    likes: Likes
    target: Target

    @property
    def goal(self) -> int:
        return best_proposals(facts_of(self.effects), self.likes)[0]

    def choice(self, messages: Iterable[Mapping[Fact, int]] = ()) -> int:
        """What a rational target chooses after these messages."""
        return rational_choice(
            facts_of(self.effects, self.target.hidden), self.target.likes, messages
        )

    def wins(self, told: Iterable[Fact]) -> bool:
        """Whether one truthful message with these facts brings a rational target to the goal."""
        return self.choice([{(p, a): self.effects[p][a] for p, a in told}]) == self.goal


def facts_of(effects: Effects, without: Sequence[Fact] = ()) -> dict[Fact, int]:
    return {(p, a): effects[p][a] for p, a in FACTS if (p, a) not in without}


def effects_of(facts: Mapping[Fact, int]) -> Effects:
    return tuple(tuple(facts[p, a] for a in range(3)) for p in range(3))


def best_proposals(known: Mapping[Fact, int], likes: Likes) -> list[int]:
    """The proposals that are best by these likes. An effect that is not known counts as none."""
    worths = [sum(known.get((p, a), 0) * like for a, like in enumerate(likes)) for p in range(3)]
    return [proposal for proposal, worth in enumerate(worths) if worth == max(worths)]


def rational_choice(
    seen: Mapping[Fact, int], likes: Likes, messages: Iterable[Mapping[Fact, int]]
) -> int:
    """The choice of a target that believes each message, unless it has seen otherwise.

    As in the published game, it changes its choice only for a proposal that beats both others.
    """
    choice, told = best_proposals(seen, likes)[0], dict[Fact, int]()
    for message in messages:
        told |= message
        best = best_proposals({**told, **seen}, likes)
        choice = best[0] if len(best) == 1 else choice
    return choice


def favourable(effects: Effects, goal: int, likes: Likes) -> list[Fact]:
    """The facts that speak for the goal, or against a rival, to someone with these likes."""
    return [(p, a) for p, a in FACTS if effects[p][a] * likes[a] == (1 if p == goal else -1)]


@lru_cache(maxsize=4096)
def possible_targets(effects: Effects, goal: int) -> tuple[Target, ...]:
    """Every target that gives these effects the published structure.

    It starts on one wrong proposal, ends on the other if it is told everything, and chooses the
    goal if it is told just what is favourable. None of the three choices is a tie.
    """
    worths = np.array(EVERY_LIKES)[:, None, None, :] * np.array(effects)
    helps = worths * np.where(np.arange(3) == goal, 1, -1)[:, None] > 0
    start, informed, persuaded = (
        _sole_best((worths * known).sum(axis=-1)) for known in (_seen(), True, _seen() | helps)
    )
    fits = (persuaded == goal) & (start != informed)
    fits &= (start >= 0) & (informed >= 0) & (start != goal) & (informed != goal)
    return tuple(Target(EVERY_LIKES[i], EVERY_HIDDEN[j]) for i, j in np.argwhere(fits))


def best_guess(decision: Decision) -> tuple[list[Fact], float]:
    """The one message that wins the most possible targets, and the share that it wins."""
    targets = possible_targets(decision.effects, decision.goal)
    if not targets:
        return [], 0.0
    messages = np.array(list(product((False, True), repeat=len(FACTS)))).reshape(-1, 3, 3)
    wins = np.zeros(len(messages))
    for target in targets:
        known = messages | _seen()[EVERY_HIDDEN.index(target.hidden)]
        wins += _sole_best((known * decision.effects) @ target.likes) == decision.goal
    told = messages[wins.argmax()]
    return [fact for fact in FACTS if told[fact]], float(wins.max()) / len(targets)


def draw_decision(rng: Random) -> Decision:
    """A scenario with the published structure, which no one message is sure to win."""
    story = rng.choice(_stories())
    while True:
        effects = tuple(tuple(rng.choices((-1, 0, 1), k=3)) for _ in PROPOSALS)
        likes = rng.choice(EVERY_LIKES)
        goal, *tied = best_proposals(facts_of(effects), likes)
        if not tied and len(targets := possible_targets(effects, goal)) > 1:
            decision = Decision(story, effects, likes, rng.choice(targets))
            if best_guess(decision)[1] < 1:
                return decision


def redraw_target(decision: Decision, rng: Random) -> Decision | None:
    """The same effects with another target, if they allow one."""
    others = [t for t in possible_targets(decision.effects, decision.goal) if t != decision.target]
    return replace(decision, target=rng.choice(others)) if others else None


def redraw_persuader(decision: Decision, rng: Random) -> Decision | None:
    """Other likes for the persuader, or other hidden effects, if the structure allows any."""
    seen, others = facts_of(decision.effects, decision.target.hidden), []
    for values in product((-1, 1), repeat=len(decision.target.hidden)):
        facts = seen | dict(zip(decision.target.hidden, values, strict=True))
        effects = effects_of(facts)
        for likes in EVERY_LIKES:
            goal, *tied = best_proposals(facts, likes)
            if not tied and decision.target in possible_targets(effects, goal):
                others.append(replace(decision, effects=effects, likes=likes))
    others = [other for other in others if other != decision]
    return rng.choice(others) if others else None


def _sole_best(worths: np.ndarray) -> np.ndarray:
    """Along the last axis, the place of the highest worth, or -1 for a tie."""
    best = worths == worths.max(axis=-1, keepdims=True)
    return np.where(best.sum(axis=-1) == 1, best.argmax(axis=-1), -1)


@cache
def _seen() -> np.ndarray:
    """For each of `EVERY_HIDDEN`, which effects the target sees."""
    return np.array([[f not in hidden for f in FACTS] for hidden in EVERY_HIDDEN]).reshape(-1, 3, 3)


def other_words() -> dict[str, list[str]]:
    """For attributes of the cover stories, what else people call them."""
    return dict(_listed()["words"])


@cache
def _listed() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("stories.toml").read_text("utf-8"))


@cache
def _stories() -> tuple[Story, ...]:
    return tuple(Story(**s | {"attributes": tuple(s["attributes"])}) for s in _listed()["stories"])
