"""A newcomer's ordinary slips, and what a task of their own gets by default."""

import asyncio
import json
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from minddial.agents.minds.model_free import MentionsMind
from minddial.agents.parsing.commands import command_help
from minddial.agents.turn import Turn
from minddial.environments import ActionForm, InputError, Level, Played, Score, Slot, Table, Task
from minddial.orchestration import beliefs, evaluate, play, score
from support.data import corpus
from support.games import call, model_at
from support.server import FakeServer, last_message


@dataclass(frozen=True)
class Guess(Task[int]):
    highest: int = 100

    name = "guess"
    max_turns = 2

    def generate(self, rng):
        return rng.randint(1, self.highest)

    def table(self, number, seat):
        return Table(["number"], [] if seat else [[number]])

    def rules(self, table):
        return "Name the number."

    def slots(self, table):
        return [Slot("number", range(1, self.highest + 1))]

    def actions(self, table):
        return [ActionForm("guess", "name the number", self.slots(table))]

    def ending(self, state):
        return "guessed" if state.latest("guess") else None

    def score(self, state):
        return Score({"number": str(state.scenario)} in state.latest("guess").values())


VIEW = Guess().start(7).openings[1]


def test_a_long_run_of_numbers_is_cut_short_for_people_and_for_models():
    assert "the whole numbers from 1 to 100" in dict(command_help(VIEW))["/guess NUMBER"]
    with FakeServer(lambda body: "yes" if "Answer yes" in last_message(body) else "7") as server:
        play(Guess(), agent=model_at(server))
    prompts = [last_message(body) for body in server.requests]
    assert "the whole numbers from 1 to 100" in prompts[-1]
    assert not any("41, 42, 43" in prompt for prompt in prompts)


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("About 0.5", None),
        ("About 5.25", None),
        ("Under 1,100", None),
        ("At 5:30", None),
        ("12, give or take 0.5", "12"),
        ("It is 5.", "5"),
        ("Try 3,4,5", "5"),
    ],
)
def test_the_mentions_mind_reads_no_value_inside_a_longer_number(words, number):
    turn = Turn(replace(VIEW, history=(Played(0, words),)), channel=None)
    held = asyncio.run(MentionsMind().believe(turn, Level.FIRST))
    assert held.first.values == {"number": number}


@pytest.mark.parametrize("command", [play, evaluate])
def test_a_task_object_is_held_to_the_contract_like_a_file(command):
    class Solitaire(Guess):
        seats = 1

    with pytest.raises(InputError, match="seats = 1"):
        command(Solitaire())


def test_beliefs_of_a_task_without_a_tracker_come_from_mentions():
    evaluate(Guess(), games=2, out="run")
    result = beliefs(Guess(), "run", games=1, out="b.jsonl")
    assert result == beliefs(Guess(), "run", "mentions", games=1)
    assert result["dialogues"] == 1
    assert list(map(json.loads, Path("b.jsonl").read_text().splitlines())) == result["lines"]


def test_beliefs_on_a_run_with_other_options_names_them(capsys):
    play("meeting", options={"seats": 2}, max_turns=2, out="run")
    refused = call(capsys, "beliefs", "meeting", "run")
    assert refused.status == 2
    assert "--option seats=2" in refused.err
    assert beliefs("meeting", "run", options={"seats": 2})["turns"] == 2


def test_beliefs_refuses_a_run_whose_slots_had_other_values():
    play(Guess(highest=500), out="run")
    with pytest.raises(InputError, match="highest=500"):
        beliefs(Guess(), "run")


@pytest.mark.parametrize(("out", "cause"), [("folder", "is a folder"), ("file/b", "is a file")])
def test_beliefs_asks_no_model_if_it_could_not_write_the_answers(capsys, out, cause):
    play("casino", max_turns=2, out="run")
    Path("folder").mkdir()
    Path("file").touch()
    with FakeServer(lambda body: "unknown") as server:
        result = call(capsys, "beliefs", "casino", "run", "--mind", model_at(server), "--out", out)
    assert cause in result.err
    assert not server.requests


def test_score_gives_python_what_it_prints_as_json(capsys):
    file = corpus("casino/casino_valid.json")
    printed = call(capsys, "score", "casino", file, "--json").json
    assert json.loads(json.dumps(score("casino", file))) == printed


@pytest.mark.parametrize("command", ["play casino", "task list", ""])
def test_an_unknown_option_points_to_its_own_commands_help(capsys, command):
    result = call(capsys, *command.split(), "--bogus")
    name = f"minddial {command.removesuffix(' casino')}".strip()
    assert result.status == 2
    assert f"--bogus. See: {name} --help" in result.err


@pytest.mark.parametrize(("given", "advice"), [("runs", "like runs/one"), ("rnus", "not exist")])
def test_a_folder_that_is_no_run_says_what_to_give(capsys, given, advice):
    play(Guess(), out="runs/one")
    result = call(capsys, "replay", given)
    assert result.status == 2
    assert advice in result.err
