"""Editing a belief after the mind has formed it, and before the speaker is given it."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from minddial.agents.seating import Seating
from minddial.agents.turn import Mind, Turn
from minddial.environments import (
    Belief,
    Beliefs,
    Estimate,
    IllegalMove,
    InputError,
    Level,
    Slot,
    View,
)
from minddial.environments.errors import unknown_name
from minddial.environments.slots import fold

from ..records.current_beliefs import IMPOSED, Key
from ..records.events import Believed
from ..records.fork_origin import COUNTED_AS
from ..records.game import Game
from ..records.graph import belief_label


@dataclass(frozen=True)
class BeliefEdit:
    view: View
    """The holder's."""
    about: int
    values: Mapping[str, str | None]
    moves: float
    """How many of the holder's moves it lasts."""
    posteriors: Mapping[str, str]
    """The hypothesis to make certain, in a posterior that spans the slots."""

    @classmethod
    def read(
        cls, game: Game, key: Key, texts: Mapping[str, str | None], moves: float
    ) -> "BeliefEdit":
        view, values, posteriors = game.views[key[0]], dict[str, str | None](), dict[str, str]()
        blanks = [*view.slots, *_posteriors_held(game, view.seat)]
        for name, text in texts.items():
            slot = next((slot for slot in blanks if fold(slot.name) == fold(name)), None)
            if slot is None:
                raise unknown_name("slot", name, [slot.name for slot in blanks])
            if slot.name in values | posteriors:
                raise InputError(f"The belief gives {slot.name} twice. Keep one value.")
            try:
                if slot not in view.slots:
                    posteriors[slot.name] = slot.read(str(text))
                elif text is None or (fold(text) == "unknown" and not slot.find(text)):
                    values[slot.name] = None
                else:
                    values[slot.name] = slot.read(text)
            except IllegalMove as problem:
                raise InputError(f"{view.name} cannot believe that. {problem}") from None
        return cls(view, key[1], values, moves, posteriors)

    def __str__(self) -> str:
        view, pairs = self.view, {**self.values, **self.posteriors}.items()
        values = ", ".join(f"{name} = {value or 'unknown'}" for name, value in pairs)
        span = f"for {self.moves:g} move{'s' * (self.moves != 1)}"
        span = "to the end" if self.moves == math.inf else span
        key = (view.seat, self.about if self.values else view.seat)
        return f"{belief_label(view.names, key)} {values}, {span}"

    def require_heard_by(self, seating: Seating) -> None:
        """Refuses a seat whose speaker would never be given this belief."""
        first = self.about == self.view.seat
        if self.values and not (seating.level.has_first if first else seating.level.has_second):
            raise InputError(
                f"{self.view.name} ({seating.spec}) plays at level {seating.level}, and is given "
                f"no {'first' if first else 'second'}-order belief. Change one that it is given."
            )
        if self.posteriors and seating.spec.speaker != "planner":
            raise InputError(
                f"Only a planner takes {', '.join(self.posteriors)}, and {self.view.name} is "
                f"{seating.spec}. Set a slot: {', '.join(slot.name for slot in self.view.slots)}."
            )
        if seating.settings.get("calls") == "one":
            raise InputError(
                f"{self.view.name} writes its beliefs and its move in one reply (calls=one), so "
                "no belief can be set between them. Fork a game that was played without calls=one."
            )

    def applied(self, beliefs: Beliefs) -> Beliefs:
        certain = {name: {hypothesis: 1.0} for name, hypothesis in self.posteriors.items()}
        beliefs = replace(beliefs, posteriors={**beliefs.posteriors, **certain})
        if not self.values:
            return beliefs
        if self.about != self.view.seat:
            changed = self._set(beliefs.second.get(self.about))
            return replace(beliefs, second={**beliefs.second, self.about: changed})
        posteriors = {name: self._conditioned(p) for name, p in beliefs.posteriors.items()}
        return replace(beliefs, first=self._set(beliefs.first), posteriors=posteriors)

    def _set(self, belief: Belief | None) -> Belief:
        slots = {slot.name: Estimate() for slot in self.view.slots}
        slots |= belief.slots if belief else {}
        for name, value in self.values.items():
            slots[name] = Estimate(value, {} if value is None else {value: 1.0}, (IMPOSED,))
        return Belief(slots)

    def _conditioned(self, posterior: Mapping[str, float]) -> Mapping[str, float]:
        """A posterior over whole answers, like `a|b|c`, made to say what the slots now say.

        A speaker may plan from it and not from the slots. Any other posterior is left alone.
        """
        slots, chances = self.view.slots, dict(posterior)
        answers = {name: name.split("|") for name in posterior}
        if any(len(parts) != len(slots) for parts in answers.values()):
            return posterior
        for column, slot in enumerate(slots):
            found = {name: slot.find(parts[column]) for name, parts in answers.items()}
            if slot.name not in self.values or None in found.values():
                continue
            # What the mind had ruled out may be the very thing that is now believed.
            weights = {name: max(chance, 1e-12) for name, chance in chances.items()}
            value = self.values[slot.name]
            if value is None:
                mass = defaultdict[str | None, float](float)
                for name, weight in weights.items():
                    mass[found[name]] += weight
                weights = {name: weight / mass[found[name]] for name, weight in weights.items()}
            else:
                weights = {name: w for name, w in weights.items() if found[name] == value}
            if total := sum(weights.values()):
                chances = {name: weight / total for name, weight in weights.items()}
        return {name: chances.get(name, 0.0) for name in posterior}


def _posteriors_held(game: Game, seat: int) -> list[Slot]:
    """Each posterior that the seat's mind gave in the game, as a slot of its hypotheses."""
    found = defaultdict[str, list[str]](list)
    for event in game.events:
        if isinstance(event, Believed) and event.seat == seat:
            for name, posterior in event.beliefs.posteriors.items():
                found[name] += posterior
    return [Slot(name, hypotheses) for name, hypotheses in found.items()]


class EditedMind:
    """A seat's own mind, overruled for its first moves."""

    def __init__(self, mind: Mind, edit: BeliefEdit) -> None:
        self._mind = mind
        self._edit = edit
        self._moves = 0

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        beliefs = await self._mind.believe(turn, level)
        self._moves += 1
        if self._moves > self._edit.moves:
            return beliefs
        turn.channel.count(COUNTED_AS)
        return self._edit.applied(beliefs)
