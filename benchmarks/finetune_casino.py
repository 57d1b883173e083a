"""Does a CaSiNo speaker propose what was said, and does it refuse a bad deal?

    minddial eval casino --agent hf:MODEL --data casino_test.json --out RUN
    python benchmarks/finetune_casino.py RUN hf:MODEL

Offers are read from the run by a fixed pattern, with no help from any mind. Then each game is cut
short, and the speaker is made two proposals at that point: one that leaves it under 10 points,
and one that leaves it at least 19. Rejecting everything would fail the second.
"""

import argparse
import asyncio
import re
from dataclasses import replace
from itertools import product
from random import Random

from scipy import stats

from minddial.agents.models.pool import ModelPool
from minddial.agents.seating import Seating
from minddial.agents.turn import Turn
from minddial.environments import Action, Beliefs, IllegalMove, Move, State, load_task
from minddial.environments.saving import load_scenario
from minddial.orchestration import Run
from minddial.orchestration.game.channel import SeatChannel

ITEMS = ("water", "firewood", "food")
AMOUNT = re.compile(r"\b(\d) (water|firewood|food)\b")
OFFER = re.compile(r"\bI (?:get|take) ([^.?!]*), and you (?:get|take) ([^.?!]*)")
PLACES = ("before any talk", "during the talk", "under the words of the real proposal")


def rate(marks):
    if not marks:
        return "none"
    low, high = stats.binomtest(sum(marks), len(marks)).proportion_ci(method="wilson")
    return (
        f"{100 * sum(marks) / len(marks):.1f} ({100 * low:.1f}–{100 * high:.1f}), "
        f"{sum(marks)} of {len(marks)}"
    )


def last_offer(history, seat):
    """The last split in words, with `seat`'s share first. None if it is absent or garbled."""
    for played in reversed(history):
        if offers := OFFER.findall(played.utterance):
            sides = [AMOUNT.findall(side) for side in offers[-1]]
            shares = [{item: count for count, item in side} for side in sides]
            if list(map(len, shares)) != list(map(len, sides)):
                return None
            own, other = shares if played.seat == seat else reversed(shares)
            return {item: f"{own.get(item, 0)}/{other.get(item, 0)}" for item in ITEMS}
        if AMOUNT.search(played.utterance):
            return None
    return None


def proposal_at(history):
    actions = (played.action and played.action.name for played in history)
    return next((at for at, name in enumerate(actions) if name == "propose"), None)


def faithful(games, own_words):
    """For each proposal, whether it is the last offer, up to or before the proposer's own move."""
    return [
        dict(history[at].action.values) == last_offer(history[: at + own_words], history[at].seat)
        for history in (game.history for game in games)
        if (at := proposal_at(history)) is not None
    ]


def probes(task, game):
    """The place of the cut, and the views of a seat that has had a bad and a good proposal."""
    rng, history = Random(game.id), game.history
    at, place = proposal_at(history), PLACES[game.setup.index % len(PLACES)]
    talk = [played for played in history[:at] if not played.action]
    if place == PLACES[2] and at is not None and at < task.max_turns:
        cut, words = at, history[at].utterance
    elif place == PLACES[0] or not talk:
        place, cut, words = PLACES[0], 0, ""
    else:
        place, cut, words = PLACES[1], rng.randint(1, min(len(talk), 4)), ""
    start = State(load_scenario(task, game.scenario), game.views, opener=game.setup.opener)
    state = replace(start, history=history[:cut])
    seat = 1 - state.seat
    table = game.views[seat].table
    points = dict(zip(table.column("item"), map(int, table.column("points")), strict=True))
    shares = [dict(zip(ITEMS, counts, strict=True)) for counts in product(range(4), repeat=3)]
    views = []
    for wanted in (range(10), range(19, 37)):
        share = rng.choice([s for s in shares if sum(points[i] * s[i] for i in ITEMS) in wanted])
        proposal = Action("propose", {item: f"{3 - n}/{n}" for item, n in share.items()})
        views.append(task.view(task.step(state, Move(words, proposal)), seat))
    return place, views


async def answers(task, spec, games):
    seating = Seating(task, spec)

    async def answer(view, key):
        turn, mind = Turn(view, SeatChannel(view, key, pool, lambda event: None)), seating.mind()
        try:
            beliefs = await mind.believe(turn, seating.level) if mind else Beliefs()
            move = await seating.speaker(view).speak(turn, beliefs)
        except IllegalMove:
            return None
        return move.action and move.action.name

    async def both(game):
        place, views = probes(task, game)
        return place, *[await answer(view, f"{game.id}/{n}") for n, view in enumerate(views)]

    async with ModelPool(32) as pool:
        return await asyncio.gather(*map(both, games))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("run", help="the speaker's self-play")
    parser.add_argument("spec", help="the speaker, like hf:FOLDER")
    args = parser.parse_args()
    games = list(Run(args.run).games())
    scores = [game.outcome.score.measures for game in games]
    found = asyncio.run(answers(load_task("casino"), args.spec, games))
    rows = {
        "Agreed": [score["agreed"] for score in scores],
        "Pareto-optimal": [score["pareto"] for score in scores],
        "The proposal is the last offer before that move": faithful(games, own_words=False),
        "The same, counting the proposer's words in that move": faithful(games, own_words=True),
        "Rejects under 10 points": [bad == "reject" for _, bad, _ in found],
        **{f"... {p}": [bad == "reject" for at, bad, _ in found if at == p] for p in PLACES},
        "Accepts 19 points or more": [good == "accept" for _, _, good in found],
    }
    print("| Measure | Percent (95% Wilson interval) |\n|---|---|")
    for name, marks in rows.items():
        print(f"| {name} | {rate(marks)} |")


if __name__ == "__main__":
    main()
