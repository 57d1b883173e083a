"""Hand-made negotiations, for the tests of CaSiNo and Deal or No Deal."""

import json
from dataclasses import replace
from random import Random

from minddial.environments import Action, Level, Move, Played, load_task
from minddial.environments.casino.scenario import ITEMS, Camper, Campsite

CASINO = load_task("casino")
PATIENT = load_task("casino", {"talk_after_rejection": True})
REASONS = ("The creek by our tent has run dry.", "Evenings get nippy.", "We are light eaters.")
ACCEPT, REJECT, WALK = (Move(action=Action(name)) for name in ("accept", "reject", "walk"))


def campsite(first="water firewood food", second="food firewood water"):
    return Campsite(tuple(Camper(tuple(ranking.split()), REASONS) for ranking in (first, second)))


def proposal(*shares):
    """The proposer's own water, firewood and food, as counts or as `own/other`."""
    texts = (share if isinstance(share, str) else f"{share}/{3 - share}" for share in shares)
    return Action("propose", dict(zip(ITEMS, texts, strict=True)))


def after(*moves, task=CASINO, scenario=None, max_turns=None, opener=0):
    """The state after these moves. Text is an utterance."""
    state = task.start(scenario or campsite(), max_turns, opener)
    for move in moves:
        move = Move(action=move) if isinstance(move, Action) else move
        state = task.step(state, Move(move) if isinstance(move, str) else move)
    return state


def heard(*lines, task=CASINO, scenario=None):
    """Seat 0's view after lines in any order: its own start with `me: `."""
    history = tuple(Played(int(not t.startswith("me: ")), t.removeprefix("me: ")) for t in lines)
    return task.view(replace(task.start(scenario or campsite()), history=history), 0)


def plan(task, view, level=Level.BOTH, seed=0):
    return task.strategy().move(view, task.tracker().beliefs(view, level), Random(seed))


def play_out(task, state, partner=None, level=Level.BOTH):
    """The end of a game. The planner has seat 0, and seat 1 too unless there is a `partner`."""
    while not state.reason:
        view = task.view(state, state.seat)
        scripted = partner and state.seat
        move = partner(view) if scripted else plan(task, view, level, len(view.history))
        state = task.step(state, move if view.may_speak else replace(move, utterance=""))
    return state


def corpus_entry(number, lines, first=("Water", "Firewood", "Food"), second=None):
    """A dialogue in CaSiNo's format. A line is a seat, its text, and any shares that it submits."""

    def camper(ranking):
        places = ("High", "Medium", "Low")
        return {
            "value2issue": dict(zip(places, ranking, strict=True)),
            "value2reason": dict(zip(places, REASONS, strict=True)),
        }

    def log(seat, text, own=None):
        names, data = ("Water", "Firewood", "Food"), {}
        if own:
            data["issue2youget"] = {name: str(n) for name, n in zip(names, own, strict=True)}
            data["issue2theyget"] = {name: str(3 - n) for name, n in zip(names, own, strict=True)}
        return {"id": f"mturk_agent_{seat + 1}", "text": text, "task_data": data}

    campers = {"mturk_agent_1": camper(first), "mturk_agent_2": camper(second or first[::-1])}
    logs = [log(*line) for line in lines]
    return {"dialogue_id": number, "chat_logs": logs, "participant_info": campers}


def write_corpus(path, *entries):
    path.write_text(json.dumps(entries), encoding="utf-8")
    return path
