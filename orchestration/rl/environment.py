"""A task as a PettingZoo environment, run by the same referee as every other game."""

import asyncio
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, TypeVar

from gymnasium import spaces
from pettingzoo import AECEnv

from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import Reply
from minddial.agents.objects import AnySeat
from minddial.agents.player import Player
from minddial.agents.prompting.prompts import Prompts
from minddial.agents.speakers.chat import chat_move, chat_prompt
from minddial.agents.turn import Turn
from minddial.environments import Beliefs, IllegalMove, InputError, MindDialError, Move, View
from minddial.environments.contract import brief
from minddial.environments.task import TURN_LIMIT

from ..game.arguments import CellArguments
from ..game.loaded_cell import LoadedCell
from ..game.referee import Referee
from ..records.events import Event, Moved
from ..records.game import Game, Recorder
from .rewards import Rewards

T = TypeVar("T")
LEARNER = "learner"
_STAND_IN = "baseline"
"""A cell needs a player in every seat. The one in a learner's seat is never asked to move."""


class AnyText(spaces.Text):
    """Text of any length in any script. Its samples are short strings of letters and digits."""

    def __init__(self) -> None:
        super().__init__(2**20, min_length=0)

    def contains(self, x: object) -> bool:
        return isinstance(x, str)

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return super().sample(mask if mask or probability else (16, None), probability)


class DialogueEnv(AECEnv):  # type: ignore[misc]
    """Made by `aec_env`, which describes it."""

    metadata: ClassVar = {"name": "minddial", "render_modes": ["ansi"], "is_parallelizable": False}
    render_mode = "ansi"

    def __init__(
        self,
        arguments: CellArguments,
        seats: Sequence[AnySeat | None],
        agent: AnySeat | None,
        rewards: Rewards,
    ) -> None:
        super().__init__()
        self._loaded, learners = _load(arguments, seats, agent)
        self._task = task = self._loaded.task
        rewards.check(task, task.start(self._loaded.scenario(0)))
        self._rewards = rewards
        self._prompts = Prompts(task.prompts())
        self._seats = {f"player_{seat}": seat for seat in learners}
        self._games_begun = 0
        self._recorder = Recorder()
        self._pool = ModelPool()
        # Players wait on an event loop, which has a thread because a notebook has a loop already.
        self._thread, self._loop = ThreadPoolExecutor(1), asyncio.Runner()
        self.agents: list[str] = []
        self.possible_agents = list(self._seats)
        self.action_spaces = {name: AnyText() for name in self._seats}
        self.observation_spaces = {
            name: spaces.Dict(text=AnyText(), news=AnyText()) for name in self._seats
        }

    @property
    def game(self) -> Game | None:
        """The record of the game, once it is over. It holds every seat's secrets."""
        return self._recorder.game

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> AnyText:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Starts a game on the next scenario, or on the first one of `seed`."""
        loaded = self._loaded
        if seed is not None:
            if not isinstance(seed, Integral):
                raise InputError(f"seed must be a whole number, not {brief(seed)}.")
            loaded.cell, self._games_begun = replace(loaded.cell, seed=int(seed)), 0
        index, self._games_begun = self._games_begun, self._games_begun + 1
        if loaded.available:
            index = (loaded.cell.seed + index) % loaded.available
        setup = loaded.setup(index)
        specs = (LEARNER if s in self._seats.values() else n for s, n in enumerate(setup.seats))
        ready = loaded.ready_game(replace(setup, seats=tuple(specs)))
        self._players, self._recorder = ready.players, Recorder()
        self._referee = Referee(ready, self._pool, [self._recorder, self._note])
        self._told: dict[int, View] = {}
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {name: {} for name in self.agents}
        self._pool.try_again()
        self._referee.start()
        self._play_on()

    def observe(self, agent: str) -> dict[str, str]:
        self._require_reset()
        seat, turn = self._seats[agent], self._turn
        waiting = "" if agent == self.agent_selection else "It is not your move."
        waiting = "The game is over." if self._referee.outcome else waiting
        if waiting:
            turn = replace(turn, view=self._task.view(self._referee.state, seat), objection="")
        return {
            key: chat_prompt(self._prompts, turn, Beliefs(), told, waiting)
            for key, told in (("text", None), ("news", self._told.get(seat)))
        }

    def step(self, action: str | None) -> None:
        self._require_reset()
        if not self.agents:
            raise InputError("The game is over. Call reset() to start the next one.")
        agent, turn, referee = self.agent_selection, self._turn, self._referee
        if referee.outcome:
            self._was_dead_step(action)
            return
        if not isinstance(action, str):
            raise InputError(f"An action is the text of a message, not {brief(action)}.")
        self._cumulative_rewards[agent] = 0.0
        self._clear_rewards()
        before, reply = referee.state, Reply(action)
        turn.channel.answered(LEARNER, self.observe(agent)["news"], reply)
        self._told[turn.view.seat] = turn.view
        answer: Move | IllegalMove
        try:
            answer = chat_move(turn.view, reply)
        except IllegalMove as problem:
            answer = problem
        referee.rule_on(answer)
        if referee.state is not before:
            reward = self._rewards.for_move(self._task, before, referee.state, self._last_move)
            self.rewards[agent] += reward
        self._play_on()

    def render(self) -> str:
        """The game as the selected agent knows it."""
        self._require_reset()
        return self.observe(self.agent_selection)["text"]

    def close(self) -> None:
        """Lets go of the players' models. A later `reset` loads them again."""
        self._wait_for(self._pool.close())
        self._thread.submit(self._loop.close).result()
        self._thread.shutdown()
        self._pool, self._thread, self._loop = ModelPool(), ThreadPoolExecutor(1), asyncio.Runner()

    def _play_on(self) -> None:
        """Lets MindDial's players move until a learner has the floor or the game is over."""
        referee = self._referee
        while referee.outcome is None:
            turn = self._turn = referee.next_turn()
            if (name := f"player_{turn.view.seat}") in self._seats:
                self.agent_selection, self.infos[name] = name, {"objection": turn.objection}
                break
            referee.rule_on(self._wait_for(_answer(self._players[turn.view.seat], turn)))
        else:
            self._finish()
        self._accumulate_rewards()

    def _finish(self) -> None:
        self._referee.end()
        outcome = self._referee.outcome
        assert outcome is not None
        if outcome.score is None:  # A server that is down must not look like a lost game.
            self.agents = []
            raise self._referee.fatal or MindDialError(outcome.detail or "A player left the game.")
        self.agent_selection = self.agents[0]
        ended = self.truncations if outcome.reason == TURN_LIMIT else self.terminations
        openings = self._referee.state.openings
        for name, seat in self._seats.items():
            ended[name] = True
            self.rewards[name] += self._rewards.for_outcome(outcome.score, openings[seat])
            self.infos[name] = {
                "reason": outcome.reason,
                "forfeited": outcome.seat == seat,
                "measures": dict(outcome.score.measures),
            }

    def _note(self, event: Event) -> None:
        if isinstance(event, Moved):
            self._last_move = event

    def _wait_for(self, job: Coroutine[Any, Any, T]) -> T:
        return self._thread.submit(self._loop.run, job).result()

    def _require_reset(self) -> None:
        if not self._games_begun:
            raise InputError("No game has begun. Call reset() first.")


async def _answer(player: Player, turn: Turn) -> Move | Exception:
    try:
        return await player.move(turn)
    except Exception as problem:
        return problem


def _load(
    arguments: CellArguments, seats: Sequence[AnySeat | None], agent: AnySeat | None
) -> tuple[LoadedCell, list[int]]:
    """The cell, and the seats of its learners."""
    if isinstance(seats, str) or not isinstance(seats, Sequence):
        raise InputError(f"seats must be a list such as [None, 'planner'], not {brief(seats)}.")
    players = [_STAND_IN if player is None else player for player in seats]
    arguments = replace(arguments, seats=players, agent=_STAND_IN if agent is None else agent)
    loaded = LoadedCell(arguments.cell(), arguments.task_object, objects=arguments.objects)
    loaded.check_models()
    if loaded.people(loaded.setup(0)):
        raise InputError("An environment has no seat for a person. Write None for a learner.")
    filled = [*seats, *[agent] * (loaded.task.seats - len(seats))]
    learners = [seat for seat, player in enumerate(filled) if player is None]
    if not learners:
        raise InputError("Every seat has a player. Write None for a learner: [None, 'planner'].")
    return loaded, learners
