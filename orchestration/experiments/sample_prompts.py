"""What a game would ask of its models, found by writing the real prompts for a made-up dialogue."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from minddial.agents.models.budget import Budget, Spent
from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import ModelSpec, Reply, Request
from minddial.agents.player import Player
from minddial.agents.prompting.options import offered
from minddial.agents.seating import Seating
from minddial.agents.speakers.baseline import Baseline
from minddial.agents.turn import Question, Turn
from minddial.environments import IllegalMove, Played, State, Task, View, World
from minddial.environments.playouts import random_action, random_tries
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
_CLAIMS = json.dumps({"claims": [], "as long as two claims": _UTTERANCE})
_GOING_ON = ("no", "wait", "unknown")


async def sample_usage(loaded: LoadedCell, index: int) -> list[Usage]:
    """The usage of each move of a game that goes on to its turn limit."""
    task, setup = loaded.task, loaded.setup(index)
    state = task.start(loaded.scenario(index), loaded.cell.max_turns, setup.opener)
    moves, players = [], dict[int, Player]()
    for view in (_world_views if isinstance(task, World) else _static_views)(task, state):
        seating, channel = loaded.seating(setup, view.seat), _CountingChannel(view)
        if called_models(seating):
            # A reader asks about each utterance once, so its player must last for the whole game.
            if view.seat not in players or "reader" not in seating.models:
                players[view.seat] = _player(loaded, seating, view)
            with suppress(IllegalMove):
                await players[view.seat].move(Turn(view, channel))
        moves.append(dict(channel.usage))
    return moves


def _static_views(task: Task[Any], state: State[Any]) -> Iterator[View]:
    for _ in range((state.openings[0].max_turns or 0) + task.seats):
        yield (view := task.view(state, state.seat))
        said = Played(state.seat, _UTTERANCE if view.may_speak else "")
        state = replace(state, history=(*state.history, said))


def _world_views(task: Task[Any], state: State[Any]) -> Iterator[View]:
    """A world goes on only by legal moves. These talk whenever they may, and act when they must."""
    rng = Random(0)
    while not state.reason:
        view = task.view(state, state.seat)
        words = " ".join(_UTTERANCE.split()[: view.max_words])
        history = (replace(p, utterance=p.utterance and words) for p in view.history)
        yield replace(view, history=tuple(history))
        for move in random_tries(view, 0, None, rng):
            with suppress(IllegalMove):
                state = task.step(state, move)
                break
        else:
            return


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
        self._audience = "everybody" if view.whispers else "yes"
        # A model that must act has to be given an action, or it is asked nothing further.
        self._action = next(iter(offered(view)), None)

    async def ask(self, model: ModelSpec, question: Question) -> Reply:
        reply = Reply(self._answer(question))
        request = Request(question.messages, "")
        self.usage[model.name] += Budget().charge(model.name, request, reply)
        return reply

    def _answer(self, question: Question) -> str:
        if question.name == "claims":
            return _CLAIMS
        if question.name == "audience":
            return self._audience
        if question.schema and isinstance(fields := question.schema["properties"], dict):
            plain = {"utterance": _UTTERANCE, "action": "wait", "values": ""}
            return json.dumps({name: plain.get(name, self._belief) for name in fields})
        if "belief" in question.name:
            return self._belief
        if question.name in ("finished", "decision"):
            words = (*_GOING_ON, self._action.name if self._action else "")
            return next((w for w in words if re.fullmatch(question.pattern or "", w)), "")
        if question.name == "action" and self._action:
            return write_values(self._action.slots, random_action(self._action, Random(0)).values)
        return _UTTERANCE
