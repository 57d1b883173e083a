"""One game's wall time on a loopback server that takes 500 ms, against four calls in sequence.

    python benchmarks/speed_game.py [--turns 10]

Our time is that of the whole `play` function, with its cache and record. The plain loop sends that
game's prompts one after another through the `openai` library, and does nothing else. Libraries are
imported before either clock starts.
"""

import argparse
import tempfile
import time

import openai
from speed_rig import prompts_of, slow_server

from minddial.orchestration import play

DELAY = 0.5


def our_game(server, turns, keys=""):
    agent = f"openai:stand-in,base_url={server.url}{keys}"
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        game = play("mutualfriend", agent=agent, max_turns=turns, out=folder)
        seconds = time.perf_counter() - start
    assert (game.outcome.reason, game.outcome.turns) == ("selected", turns)
    return game, seconds


def in_sequence(server, prompts):
    http = openai.DefaultHttpxClient(trust_env=False)
    with openai.OpenAI(base_url=server.url, api_key="none", http_client=http) as client:
        create = client.chat.completions.create
        start = time.perf_counter()
        for prompt in prompts:
            create(model="stand-in", messages=[{"role": "user", "content": prompt}])
        return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--turns", type=int, default=10)
    turns = parser.parse_args().turns
    with slow_server(0, turns) as server:
        in_sequence(server, prompts_of(our_game(server, turns)[0]))
    with slow_server(DELAY, turns) as server:
        paper, paper_seconds = our_game(server, turns)
        one, one_seconds = our_game(server, turns, ",calls=one")
        assert (len(prompts_of(paper)), len(prompts_of(one))) == (4 * turns, turns)
        plain = in_sequence(server, prompts_of(paper))
    print(f"{turns} turns, four calls in sequence  {plain:.2f} s")
    for name, seconds, target in (("paper", paper_seconds, 0.8), ("one", one_seconds, 0.3)):
        print(f"calls={name:5}  {seconds:.2f} s, ratio {seconds / plain:.3f} (at most {target})")


if __name__ == "__main__":
    main()
