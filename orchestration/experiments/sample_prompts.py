"""What a game would ask of its models, found by writing the real prompts for a made-up dialogue."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from minddial.agents.models.budget import Budget, Spent
from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import ModelSpec, Reply, Request
from minddial.agents.player import Player
from minddial.agents.seating import Seating
from minddial.agents.speakers.baseline import Baseline
from minddial.agents.turn import Question, Turn
from minddial.environments import IllegalMove, Played, View
from minddial.environments.slots import write_values

from ..game.channel import SeatChannel
from ..game.loaded_cell import BUILT_IN_PLAYERS, LoadedCell
from .experiment import called_models

Usage = dict[str, Spent]
"""By a model's name."""

# About as long as a chat model's turn in these games.
_UTTERANCE = (
    "Thank you for telling me that. I have looked at my own side again, and I am not sure yet "
    "that it works for both of us. Could you say a little more about yours?"
)
_GOING_ON = ("no", "wait", "unknown")


async def sample_usage(loaded: LoadedCell, index: int) -> list[Usage]:
    """The usage of each move of a game that goes on to its turn limit."""
    task, setup = loaded.task, loaded.setup(index)
    state = task.start(loaded.scenario(index), loaded.cell.max_turns, setup.opener)
    moves = []
    for _ in range((loaded.cell.max_turns or 0) + task.seats):
        view, seating = task.view(state, state.seat), loaded.seating(setup, state.seat)
        channel = _CountingChannel(view)
        if called_models(seating):
            with suppress(IllegalMove):
                await _player(loaded, seating, view).move(Turn(view, channel))
        moves.append(dict(channel.usage))
        said = Played(state.seat, _UTTERANCE if view.may_speak else "")
        state = replace(state, history=(*state.history, said))
    return moves


def has_own_code(seating: Seating, role: str) -> bool:
    """Code of the user's own may call any model, so a dry run never runs it."""
    if role == "speaker":
        return "speaker" not in seating.models and seating.spec.speaker not in BUILT_IN_PLAYERS
    mind = seating.settings.get("mind")
    return bool(mind) and "mind" not in seating.models and mind not in BUILT_IN_PLAYERS


def _player(loaded: LoadedCell, seating: Seating, view: View) -> Player:
    own_mind, own_speaker = has_own_code(seating, "mind"), has_own_code(seating, "speaker")
    if not own_mind and not own_speaker:
        return seating.player(view)
    speaker = Baseline(loaded.task.objects) if own_speaker else seating.speaker(view)
    return Player(view.name, None if own_mind else seating.mind(), seating.level, speaker)


class _CountingChannel(SeatChannel):
    """A channel that counts each question, and answers it so that the game goes on."""

    def __init__(self, view: View) -> None:
        super().__init__(view, "", ModelPool(), lambda event: None)
        self.usage: defaultdict[str, Spent] = defaultdict(Spent)
        guess = {slot.name: slot.values[0] for slot in view.slots if slot.values}
        self._belief = write_values(view.slots, guess)

    async def ask(self, model: ModelSpec, question: Question) -> Reply:
        reply = Reply(self._answer(question))
        request = Request(question.messages, "")
        self.usage[model.name] += Budget().charge(model.name, request, reply)
        return reply

    def _answer(self, question: Question) -> str:
        if question.schema and isinstance(fields := question.schema["properties"], dict):
            plain = {"utterance": _UTTERANCE, "action": "wait", "values": ""}
            return json.dumps({name: plain.get(name, self._belief) for name in fields})
        if "belief" in question.name:
            return self._belief
        if question.name in ("finished", "decision"):
            return next((w for w in _GOING_ON if re.fullmatch(question.pattern or "", w)), "")
        return self._belief if question.name == "action" else _UTTERANCE
