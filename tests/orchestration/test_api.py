"""Players as objects and classes, and grids as dicts, from Python."""

import sys
import threading
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.replay import ReplayChatCompletionClient

from minddial.environments import Belief, Beliefs, InputError, Level, Move
from minddial.orchestration import (
    Run,
    belief_rows,
    beliefs,
    build_report,
    evaluate,
    fork,
    play,
    score,
)
from support.games import Camp, Friends, events
from support.server import FakeServer


@dataclass
class Counter:
    """Says how many turns it has had, and whose tables it has seen."""

    word: str = "Hi"
    names: list = field(default_factory=list)

    def speak(self, turn, beliefs):
        self.names.append(turn.view.name)
        return Move(" ".join([self.word, *self.names]) if turn.view.may_speak else "")


class FirstRow:
    def __init__(self, task):
        self.task = task

    async def believe(self, turn, level):
        table = turn.view.table
        belief = Belief.of(dict(zip(table.columns, table.rows[0], strict=True)))
        return Beliefs(belief, dict.fromkeys(turn.view.others, belief))


def assistant(name="helper"):
    return AssistantAgent(name, ReplayChatCompletionClient(["One", "Two", "/pass"]))


def words(game):
    return [played.utterance for played in game.history if played.utterance]


@pytest.mark.parametrize(
    "speaker",
    [Counter, Counter(), lambda task: Counter(), lambda: Counter(), lambda *, task: Counter()],
)
def test_each_seat_of_each_game_gets_a_speaker_of_its_own(speaker):
    evaluate(Friends(), agent=speaker, games=2, max_turns=3, out="run")
    said = ["Hi Alice", "Hi Bob", "Hi Alice Alice"]
    assert [words(game) for game in Run("run").games()] == [said, said]


@pytest.mark.parametrize("agent", [assistant(), lambda view: assistant(view.name)])
def test_an_agentchat_agent_takes_a_seat(agent):
    assert words(play(Friends(), agent=agent, max_turns=4)) == ["One", "One", "Two", "Two"]


def test_a_mind_gets_the_planner_or_the_speaker_and_level_of_its_dict():
    seats = [FirstRow, {"speaker": Counter("Yo"), "mind": FirstRow(None), "level": Level.SECOND}]
    game = play(Friends(), seats, max_turns=2)
    assert game.setup.seats == (
        "planner,mind=object:FirstRow",
        "object:Counter,mind=object:FirstRow-2,level=second",
    )
    alices, bobs = (events(game, "believed", seat)[0].beliefs for seat in (0, 1))
    assert alices.first.values["name"] == "Jane"
    assert (bobs.first, bobs.second[0].values["name"]) == (None, "Zebedee")


def test_beliefs_marks_a_mind_that_is_a_class():
    play(Friends(), out="run")
    line = beliefs(Friends(), "run", FirstRow)["lines"][1]
    assert (line["seat"], line["first"]["name"]) == (1, "Zebedee")


def test_a_grid_as_a_dict_holds_objects():
    grid = {
        "tasks": [Friends()],
        "speakers": {"hi": Counter(), "yo": Counter("Yo")},
        "minds": (FirstRow,),
        "levels": [Level.NONE, "first"],
        "partners": Counter("Ho"),
        "games": np.int64(1),
        "max_turns": 2,
    }
    cells = evaluate(grid, out="run")["cells"]
    parts = ["hi_none", "hi_FirstRow_first", "yo_none", "yo_FirstRow_first"]
    assert list(cells) == [f"mutualfriend_{part}_vs-Counter-3" for part in parts]
    assert {tuple(words(game)) for game in Run("run").games()} == {
        ("Hi Alice", "Ho Bob"),
        ("Yo Alice", "Ho Bob"),
    }


def test_a_grid_plays_the_same_games_as_a_dict_and_as_a_file():
    Path("grid.toml").write_text('tasks = ["casino"]\nlevels = ["none", "both"]\ngames = 1\n')
    evaluate("grid.toml", out="file")
    evaluate({"tasks": ["casino"], "levels": ["none", "both"], "games": 1}, out="dict")
    assert Path("file/games.jsonl").read_bytes() == Path("dict/games.jsonl").read_bytes()


def test_a_run_resumes_only_with_a_player_that_is_known_to_be_the_same():
    def more(speaker, games, out):
        return evaluate(Camp(), agent=speaker, games=games, max_turns=1, out=out)["games"]

    assert [more(Counter("Yo"), games, "object") for games in (1, 2)] == [1, 2]
    with pytest.raises(InputError, match="speaker code was"):
        more(Counter("Ho"), 3, "object")
    more(unnamed := lambda: Counter(), 1, "lambda")
    with pytest.raises(InputError, match=r"cannot be resumed.*top level of a file"):
        more(unnamed, 2, "lambda")
    with pytest.raises(InputError, match="given to Python as an object"):
        fork("object", turn=1, task=Camp())


def test_a_partial_is_the_class_within_it_and_is_known_by_that_file(monkeypatch):
    file = Path("minds.py")
    file.write_text("# One version")
    monkeypatch.setattr(sys.modules[__name__], "__file__", str(file))
    mind = partial(FirstRow, task=None)
    evaluate(Friends(), mind, games=1, max_turns=1, out="run")
    assert Run("run").game().setup.seats[0] == "planner,mind=object:FirstRow"
    file.write_text("# Another")
    with pytest.raises(InputError, match="mind code was"):
        evaluate(Friends(), mind, games=2, max_turns=1, out="run")


def test_a_stop_text_in_a_dict_is_sent_as_it_is():
    with FakeServer("no") as server:
        seat = {"speaker": "openai:m", "base_url": server.url, "stop": "[END]"}
        play(Camp(), seat, max_turns=1)
    assert server.requests[0]["stop"] == ["[END]"]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda: play(3), "3 is not a task"),
        (lambda: play(Friends), r"Friends\(\)"),
        (lambda: play("casino", [3]), "3 is not a speaker"),
        (lambda: play("casino", [None]), "None is not a speaker"),
        (lambda: play("casino", agent=dict), "is not a speaker"),
        (lambda: play("casino", agent={"mind": Counter()}), "is not a mind"),
        (lambda: play("casino", agent={"levle": "none"}), "Did you mean 'level'"),
        (lambda: play("casino", agent=lambda a, b: None), "needs the arguments a, b"),
        (lambda: play("casino", agent=Counter(names=threading.Lock())), "cannot be copied"),
        (lambda: play("casino", seed="3"), "seed must be a whole number"),
        (lambda: play("casino", options=["a"]), "options must be a dict"),
        (lambda: evaluate("casino", games=2.5), "games must be a whole number"),
        (lambda: evaluate("casino", concurrency=None), "concurrency must be"),
        (lambda: evaluate("casino", out=3), "out must be a path"),
        (lambda: evaluate("casino", prices={"m": 3}), "price of 'm'"),
        (lambda: evaluate(["casino"]), "is not a task"),
        (lambda: evaluate({"task": "casino"}), "Did you mean 'tasks'"),
        (lambda: evaluate({"tasks": "casino", "minds": [3]}), "3 is not a mind"),
        (lambda: beliefs("casino", "file", 3), "3 is not a mind"),
        (lambda: next(belief_rows({"run": "runs/a"})), "is not a run"),
        (lambda: build_report(None), "None is not a run"),
        (lambda: score("casino", None), "corpus must be a path"),
    ],
)
def test_a_wrong_type_is_named_and_nothing_is_written(call, said):
    with pytest.raises(InputError, match=said):
        call()
    assert not Path("runs").exists()
