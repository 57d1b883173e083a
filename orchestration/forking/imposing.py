"""Setting a belief on its way from the mind to the speaker."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from minddial.agents.seating import Seating
from minddial.agents.turn import Mind, Turn
from minddial.environments import Belief, Beliefs, Estimate, IllegalMove, InputError, Level, View
from minddial.environments.errors import unknown_name
from minddial.environments.slots import fold

from ..board import IMPOSED
from ..graph import belief_label
from .origin import COUNTED_AS


@dataclass(frozen=True)
class Imposition:
    view: View
    """The holder's."""
    about: int
    values: Mapping[str, str | None]
    moves: float
    """How many of the holder's moves it lasts."""

    @classmethod
    def read(
        cls, view: View, about: int, texts: Mapping[str, str | None], moves: float
    ) -> "Imposition":
        slots, values = {fold(slot.name): slot for slot in view.slots}, dict[str, str | None]()
        for name, text in texts.items():
            if (slot := slots.get(fold(name))) is None:
                raise unknown_name("slot", name, [slot.name for slot in view.slots])
            if slot.name in values:
                raise InputError(f"The belief gives {slot.name} twice. Keep one value.")
            try:
                unknown = text is None or (fold(text) == "unknown" and not slot.find(text))
                values[slot.name] = None if unknown else slot.read(str(text))
            except IllegalMove as problem:
                raise InputError(f"{view.name} cannot believe that. {problem}") from None
        return cls(view, about, values, moves)

    def __str__(self) -> str:
        view = self.view
        values = ", ".join(f"{name} = {value or 'unknown'}" for name, value in self.values.items())
        span = f"for {self.moves:g} move{'s' * (self.moves != 1)}"
        span = "to the end" if self.moves == math.inf else span
        return f"{belief_label(view.names, (view.seat, self.about))} {values}, {span}"

    def require_reach(self, seating: Seating) -> None:
        """Refuses a seat whose speaker would never be given this belief."""
        first = self.about == self.view.seat
        if not (seating.level.has_first if first else seating.level.has_second):
            raise InputError(
                f"{self.view.name} ({seating.spec}) plays at level {seating.level}, and is given "
                f"no {'first' if first else 'second'}-order belief. Change one that it is given."
            )
        if seating.settings.get("calls") == "one":
            raise InputError(
                f"{self.view.name} writes its beliefs and its move in one reply (calls=one), so "
                "no belief can be set between them. Fork a game that was played without calls=one."
            )

    def applied(self, beliefs: Beliefs) -> Beliefs:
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


class ImposedMind:
    """A seat's own mind, overruled for its first moves."""

    def __init__(self, mind: Mind, imposition: Imposition) -> None:
        self._mind = mind
        self._imposition = imposition
        self._moves = 0

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        beliefs = await self._mind.believe(turn, level)
        self._moves += 1
        if self._moves > self._imposition.moves:
            return beliefs
        turn.channel.count(COUNTED_AS)
        return self._imposition.applied(beliefs)
