"""The function `aec_env`. It stands apart so that it can be imported without PettingZoo."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from minddial.agents.objects import AnySeat
from minddial.environments.errors import missing_extra

from ..game.arguments import AnyTask, CellArguments
from .rewards import Rewards

if TYPE_CHECKING:
    from .environment import DialogueEnv


def aec_env(
    task: AnyTask,
    seats: Sequence[AnySeat | None] = (),
    *,
    agent: AnySeat | None = None,
    seed: int = 0,
    max_turns: int | None = None,
    data: str | Path | None = None,
    options: Mapping[str, object] | None = None,
    measure: str | None = None,
    truthfulness: float = 0.0,
    belief_change: float = 0.0,
) -> "DialogueEnv":
    """Returns a task as a PettingZoo AEC environment, whose agents are `player_0`, `player_1`, ….

    An observation is a dict: `text` is the whole game as the seat knows it, and `news` is what is
    new since the seat's last action. An action is a message: words, a slash command, or both.
    After an illegal one the seat is told why and tries again. The third in a row forfeits the game.

    Args:
        task, max_turns, data, options: As for `play`.
        seats: For each seat in order, one of MindDial's players, as for `play`, or None for a
            learner. Only learners are agents of the environment.
        agent: The player for the seats that are left. By default they are learners.
        seed: Chooses the scenarios, which are those of `evaluate` with that seed, in order.
            `reset(seed=N)` starts again from the first scenario of seed N.
        measure: The measure of the score that is the reward at the end, such as `share`, or
            `-turns` for one where less is better. With `-turns`, a failed game counts as one turn
            over the limit. By default the reward is the seat's points where seats score apart, and
            otherwise 1 for success and 0 for none.
        truthfulness: What an utterance costs if all that it states about the seat's table is false.
            One that is partly false costs that share of it.
        belief_change: The reward for a move that takes the other seats from certain error to
            certain truth, as the task's `bayes` mind reads their views. A move that misleads costs.

    Example:
        >>> env = aec_env("mutualfriend", [None, "planner"], truthfulness=0.5)
        >>> env.reset(seed=3)
        >>> for agent in env.agent_iter():
        ...     observation, reward, ended, out_of_turns, info = env.last()
        ...     env.step(None if ended or out_of_turns else "Hello. /select 1")
    """
    try:
        from .environment import DialogueEnv
    except ModuleNotFoundError:
        raise missing_extra("rl", "aec_env") from None
    arguments = CellArguments(task, (), None, seed, max_turns, data, options)
    return DialogueEnv(arguments, seats, agent, Rewards(measure, truthfulness, belief_change))
