"""Two MindDial players in a stock AgentChat team, with their beliefs read from outside.

    python examples/autogen_team.py [SPEC]

SPEC is a seat spec for Alice, such as openai:gpt-4o-mini. Without one, no model is needed.
"""

import asyncio
import sys
from random import Random

from autogen_agentchat.conditions import FunctionalTermination
from autogen_agentchat.teams import RoundRobinGroupChat

from minddial.agents import ChatPlayer
from minddial.environments import load_task


async def main(spec="planner"):
    task = load_task("mutualfriend")
    scenario = task.generate(Random(1))
    alice = ChatPlayer(task, task.table(scenario, 0), 0, spec)
    bob = ChatPlayer(task, task.table(scenario, 1), 1)
    state = task.start(scenario)

    def game_is_over(messages):
        """The team sees only text. We follow the moves, to know when to stop and who won."""
        nonlocal state
        player = (alice, bob)[state.seat]
        state = task.step(state, player.moves[-1])
        print(f"{player.name}: {messages[-1].content}")
        if player.beliefs.first:
            print(f"    (believes {player.beliefs.first.values})")
        return state.reason is not None

    over = FunctionalTermination(game_is_over)
    await RoundRobinGroupChat([alice, bob], termination_condition=over).run()
    print(task.score(state).summary)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
