"""A speaker for any task. It makes legal moves and has no skill: a floor, and a smoke test."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from minddial.environments import Action, ActionForm, Beliefs, IllegalMove, Move, View
from minddial.environments.task import count_words

from ..prompting.options import offered
from ..turn import Turn

_TURNS_OF_TALK = 2
_DRAWS = 500
_WHISPERED = 0.25


@dataclass(frozen=True)
class Baseline:
    """`baseline`: names a few values, then acts on its belief if that is legal, or at random."""

    objects: Callable[[View, Action], str | None]

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        view = turn.view
        believed = beliefs.first.values if beliefs.first else {}
        moves = len(view.history) if view.changing else view.turns
        talked = moves >= _TURNS_OF_TALK * len(view.names)
        acts = view.must_act or talked or not view.may_speak
        action = self._action(turn, believed) if acts else None
        # A world may refuse words for reasons of its own, and it always allows silence.
        if not view.may_speak or (view.changing and turn.objection):
            return Move("", action)
        whispers = view.whispers and turn.rng.random() < _WHISPERED
        to = (turn.rng.choice(view.others),) if whispers else ()
        remark = _remark(turn, believed)
        too_long = view.max_words is not None and count_words(remark) > view.max_words
        return Move("Hello." if too_long else remark, action, to)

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
