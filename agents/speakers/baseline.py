"""A speaker for any task. It makes legal moves and has no skill: a floor, and a smoke test."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from minddial.environments import Action, ActionForm, Beliefs, IllegalMove, Move, View

from ..turn import Turn
from .prompted import offered

_TURNS_OF_TALK = 2
_DRAWS = 500


@dataclass(frozen=True)
class Baseline:
    """`baseline`: names a few values, then acts on its belief if that is legal, or at random."""

    objects: Callable[[View, Action], str | None]

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        view = turn.view
        believed = beliefs.first.values if beliefs.first else {}
        talked = view.turns >= _TURNS_OF_TALK * len(view.names)
        acts = view.must_act or talked or not view.may_speak
        action = self._action(turn, believed) if acts else None
        return Move(_remark(turn, believed) if view.may_speak else "", action)

    def _action(self, turn: Turn, believed: Mapping[str, str | None]) -> Action | None:
        forms = offered(turn.view)
        for draw in range(_DRAWS if forms else 0):
            form = turn.rng.choice(forms)
            values = _random_values(turn, form)
            if draw == 0 and not turn.objection:
                values |= {name: believed[name] for name in values if believed.get(name)}
            try:
                action = form.fill(values)
            except IllegalMove:
                continue
            if not self.objects(turn.view, action):
                return action
        return None


def _random_values(turn: Turn, form: ActionForm) -> dict[str, str | None]:
    if form.rows:
        return dict(form.pick(turn.rng.choice(form.rows)).values)
    return {slot.name: turn.rng.choice(slot.values or ["anything"]) for slot in form.slots}


def _remark(turn: Turn, believed: Mapping[str, str | None]) -> str:
    slots = [slot for slot in turn.view.slots if slot.values]
    if not slots:
        return "Tell me what you know."
    slot = turn.rng.choice(slots)
    return f"How about {slot.name}: {believed.get(slot.name) or turn.rng.choice(slot.values)}?"
