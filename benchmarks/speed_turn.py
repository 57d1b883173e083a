"""CPU time a turn with trivial players, against a bare AgentChat `RoundRobinGroupChat`.

    python benchmarks/speed_turn.py [--games 50] [--rounds 15]

Both sides play games of 20 utterances, and pay for setting each game up. Ours also draws a
MutualFriend scenario, enforces the rules, takes both orders of belief on every slot, builds the
graph at every move, scores the game and writes its record to the disk. The group chat only passes
one sentence round. The two take turns in one process, and the ratio is taken round by round.
"""

import argparse
import asyncio
import statistics
import tempfile
import time

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import TextMessage
from autogen_agentchat.teams import RoundRobinGroupChat

from minddial.environments import Belief, Beliefs, Move
from minddial.orchestration import Run, evaluate

TURNS = 20
SENTENCE = "Do any of your friends like surfing?"


class Parrot(BaseChatAgent):
    produced_message_types = (TextMessage,)

    async def on_messages(self, messages, cancellation_token):
        return Response(chat_message=TextMessage(source=self.name, content=SENTENCE))

    async def on_reset(self, cancellation_token):
        pass


class Speaker:
    def __init__(self, task):
        pass

    async def speak(self, turn, beliefs):
        return Move(SENTENCE if turn.view.may_speak else "")


class Mind:
    """Believes in the next row of its table at each move, so that no graph is like the last."""

    def __init__(self, task):
        pass

    async def believe(self, turn, level):
        view = turn.view
        row = view.table.rows[len(view.history) // 2 % len(view.table.rows)]
        belief = Belief.of(dict(zip(view.table.columns, row, strict=True)))
        return Beliefs(belief, {1 - view.seat: belief})


def group_chats(games):
    async def play():
        for _ in range(games):
            players = [Parrot("Alice", "A player"), Parrot("Bob", "A player")]
            result = await RoundRobinGroupChat(players, max_turns=TURNS).run(task="Begin.")
            assert len(result.messages) == TURNS + 1

    start = time.process_time()
    asyncio.run(play())
    return time.process_time() - start


def our_games(games):
    spec = f"{__file__}:Speaker,mind={__file__}:Mind"
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        result = evaluate("mutualfriend", agent=spec, games=games, concurrency=1, out=folder)
        seconds = time.process_time() - start
        assert (result["games"], result["turns"]) == (games, TURNS)
        kinds = {edge["kind"] for edge in Run(folder).game().graph_data(TURNS)["edges"]}
        assert {"believes", "changed", "agrees"} <= kinds
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=50, help="in each round")
    parser.add_argument("--rounds", type=int, default=15)
    args = parser.parse_args()
    our_games(1), group_chats(1)
    rounds = [(our_games(args.games), group_chats(args.games)) for _ in range(args.rounds)]
    ours, theirs = (
        1000 * statistics.median(side) / (args.games * TURNS) for side in zip(*rounds, strict=True)
    )
    ratios = [one / other for one, other in rounds]
    margin = 1.96 * statistics.stdev(ratios) / len(ratios) ** 0.5
    print(f"MindDial, record and graph on  {ours:.3f} ms of CPU a turn")
    print(f"RoundRobinGroupChat, bare      {theirs:.3f} ms of CPU a turn")
    print(f"Ratio {statistics.mean(ratios):.2f} ± {margin:.2f} (target: at most 1)")


if __name__ == "__main__":
    main()
