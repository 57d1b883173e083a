"""The general tracker's hooks for persuasion: what each seat takes to be best for itself."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from .. import Belief, Beliefs, GeneralTracker, Heard, Level, Table, View
from .scenario import (
    EVERY_HIDDEN,
    FACTS,
    PERSUADER,
    TARGET,
    Decision,
    Story,
    Target,
    effects_of,
    possible_targets,
    rational_choice,
)
from .tables import Briefing


class PersuasionTracker(GeneralTracker):
    """The target believes what it is told. The persuader imagines the targets that it may face."""

    samples = 24

    def conclude(self, table: Table, seat: int, heard: Sequence[Heard]) -> dict[str, str]:
        own = Briefing.of(table)
        return own.values(rational_choice(own.known, own.likes, own.messages(heard)), own.likes)

    def imagine(self, view: View, heard: Sequence[Heard], rng: Random) -> Decision:
        own = Briefing.of(view.table)
        story, stated = Story("", "", "", own.attributes), own.attitudes(heard, 1 - view.seat)
        likes = tuple(stated.get(a, rng.randint(-1, 1)) for a in range(3))
        if view.seat == TARGET:
            facts = {fact: rng.randint(-1, 1) for fact in FACTS}
            for known in (*own.messages(heard), own.known):
                facts |= known
            hidden = tuple(fact for fact in FACTS if fact not in own.known)
            return Decision(story, effects_of(facts), likes, Target(own.likes, hidden))
        effects = effects_of(own.known)
        targets = possible_targets(effects, own.favourite)
        fitting = [t for t in targets if stated.items() <= dict(enumerate(t.likes)).items()]
        target = rng.choice(fitting or [Target(likes, rng.choice(EVERY_HIDDEN))])
        return Decision(story, effects, own.likes, own.target or target)

    def heard(self, view: View) -> list[Heard]:
        """Repeats stay, since ties make the order of messages count. The target's echoes go."""
        standing = super().heard(view)
        facts = {h.claim for h in standing if h.seat == PERSUADER and "effect" in h.claim.values}
        told = [
            Heard(move, PERSUADER, claim)
            for move, played in enumerate(view.history)
            for claim in (self.reader.claims(view, move) if played.seat == PERSUADER else ())
            if claim in facts
        ]
        return sorted([*told, *(h for h in standing if h.claim not in facts)], key=lambda h: h.move)

    def fit(self, view: View, heard: Sequence[Heard]) -> Any:
        # The target names its choice by what it knows, which is no sign of what is best for it.
        return super().fit(
            view,
            [
                h
                for h in heard
                if "proposal" not in h.claim.values
                or h.seat == PERSUADER
                or h.claim.kind in ("has", "lacks")
            ],
        )

    def beliefs(self, view: View, level: Level) -> Beliefs:
        beliefs = super().beliefs(view, level)
        if view.seat == PERSUADER or not beliefs.first:
            return beliefs
        # The rules fix the target's choice, so it is no bet on which proposal is truly best.
        choice = replace(beliefs.first.slots["proposal"], probabilities={})
        return replace(beliefs, first=Belief({**beliefs.first.slots, "proposal": choice}))
