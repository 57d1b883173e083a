"""Every kind of speaker in a changing world: perception, whispers, silence and word budgets."""

import json
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minddial.agents.prompting import grammar, transcript
from minddial.agents.prompting.options import read_audience
from minddial.agents.training.layout import write_input
from minddial.agents.training.responses import read_response, response_pattern, write_response
from minddial.agents.turn import Unusable
from minddial.environments import Action, Beliefs, Move, plugins
from minddial.environments.house.task import House
from minddial.environments.task import count_words
from minddial.orchestration import evaluate, play
from support.games import events, model_at, question_in, script, whole_prompt
from support.server import FakeServer, Say, last_message

EXAMPLES = Path(__file__).parents[3] / "examples"
COMMITTEE = plugins.load_attribute(f"{EXAMPLES / 'committee.py'}:Committee")()
KEY = plugins.load_attribute(f"{EXAMPLES / 'key_and_basket.py'}:KeyAndBasket")()
AGENT = f"py:{EXAMPLES / 'assistant_seat.py'}:assistant"


def view_after(task, scenario, seat, *moves):
    state = task.start(scenario)
    for move in moves:
        state = task.step(state, move)
    return task.view(state, seat)


def key_moved(present, seat=0):
    return view_after(KEY, ("basket", present), seat, Move("", Action("put", {"key": "box"})))


def committee(seat, *moves):
    return view_after(COMMITTEE, COMMITTEE.generate(Random(0)), seat, *moves)


@pytest.fixture
def agent_server(monkeypatch):
    with FakeServer("") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        yield server


def test_a_prompt_shows_what_was_perceived_and_who_else_perceived_it():
    assert transcript.lines(key_moved((0, 1))) == [
        "(Bob acts. put: box)",
        "(For your table: key|box)",
    ]
    assert transcript.lines(key_moved((1,))) == []
    assert transcript.lines(key_moved((0, 1), seat=1))[-1] == "(Alice witnessed this too.)"
    assert transcript.lines(key_moved((1,), seat=1))[-1].startswith("(Nobody else witnessed")


def test_a_model_whispers_keeps_silent_and_votes_in_a_simultaneous_round():
    handler = script(audience=["Carol", "nobody"], utterance="Psst, north.", action="north")
    with FakeServer(handler) as alice, FakeServer(script(audience="nobody", action="west")) as bob:
        game = play(COMMITTEE, [model_at(alice), model_at(bob), "baseline"])
    assert game.outcome.reason == "voted"
    own = [played for played in game.history if played.seat == 0]
    assert [(p.utterance, p.to) for p in own] == [("Psst, north.", (2,)), ("", ()), ("", ())]
    assert own[-1].action == Action("vote", {"office": "north"})
    assert "Psst" not in str(bob.requests) and "Alice acts" not in str(bob.requests)
    spoken = next(body for body in alice.requests if question_in(body) == "utterance")
    assert "at most 20 words" in whole_prompt(spoken) and "to Carol" in last_message(spoken)


def test_a_model_is_told_why_its_words_were_over_the_budget():
    handler = script(audience="everybody", utterance=["word " * 21, "North."], action="north")
    with FakeServer(handler) as server:
        game = play(COMMITTEE, [model_at(server, "level=none")], agent="baseline")
    assert game.history[0].utterance == "North."
    tries = [body for body in server.requests if question_in(body) == "utterance"]
    assert "That is 21 words" in last_message(tries[1])


def test_one_call_whispers_passes_and_acts():
    answers = [
        {"to": "Bob, Carol", "utterance": "North?", "action": "wait"},
        {"to": "everybody", "utterance": "", "action": "wait"},
        {"utterance": "", "action": "vote", "values": "the north"},
    ]
    with FakeServer([json.dumps(answer) for answer in answers]) as server:
        game = play(COMMITTEE, [model_at(server, "calls=one")], agent="baseline")
    own = [(p.utterance, p.to, p.action) for p in game.history if p.seat == 0]
    vote = Action("vote", {"office": "north"})
    assert own == [("North?", (1, 2), None), ("", (), None), ("", (), vote)]


def test_an_agent_whispers_and_passes_with_commands(agent_server):
    replies = iter(["/whisper Bob north it is", "/pass", "/vote north"])
    agent_server.handler = lambda body: next(replies)
    game = play(COMMITTEE, [AGENT], agent="baseline")
    assert (game.history[0].utterance, game.history[0].to) == ("north it is", (1,))
    assert game.outcome.reason == "voted"
    assert "/whisper NAME" in last_message(agent_server.requests[0])


def test_an_agent_is_sent_its_table_again_when_that_has_changed(agent_server):
    other = next(place for place in ("box", "drawer") if place != KEY.generate(Random("0/0"))[0])
    replies = iter([f"/put {other}"])
    agent_server.handler = lambda body: next(replies, "/pass")
    play(KEY, ["baseline", AGENT], seed=0)
    second, third = map(last_message, agent_server.requests[1:3])
    assert f"Your table is now this.\nthing|place\nkey|{other}" in second
    assert "Your table" not in third


@pytest.mark.parametrize(
    ("finish", "reason"), [("length", "cut_off"), ("content_filter", "refusal")]
)
def test_an_agents_unfinished_reply_is_never_spoken(agent_server, finish, reason):
    agent_server.handler = lambda body: Say("Well, I thi", finish=finish)
    game = play("casino", [AGENT])
    assert (game.outcome.reason, game.history) == (reason, ())


@pytest.mark.parametrize("task", [House(), House(3), COMMITTEE, KEY], ids=lambda task: task.name)
def test_the_baseline_plays_legally_and_a_tuned_model_could_write_each_of_its_moves(task):
    for seed in range(3):
        game = play(task, agent="baseline,mind=mentions", seed=seed)
        assert game.outcome.status == "finished" and game.outcome.seat is None
        state = task.start(task.generate(Random(f"{seed}/0")), opener=game.setup.opener)
        for played in game.history:
            view = task.view(state, state.seat)
            move = Move(played.utterance.replace(":", ""), played.action, played.to)
            response = write_response(view, move)
            assert re.fullmatch(response_pattern(view), response)
            assert read_response(view, response) == move
            assert write_input(task, "paper", view, Beliefs()).endswith("[SPEAKER0]")
            state = task.step(state, move)


def test_the_mentions_mind_believes_what_it_last_saw():
    game = play(House(), agent="baseline,mind=mentions", seed=0)
    first = events(game, "believed")[0]
    assert first.beliefs.first.values == dict(game.views[first.seat].after(()).table.rows)


def test_a_tuned_models_input_shows_another_roles_action_rows_witnesses_and_whispers():
    assert "B:\n/put box\n+ key | box\nA:" in write_input(
        KEY, "compact", key_moved((0, 1)), Beliefs()
    )
    assert "(seen by no other)" in write_input(KEY, "compact", key_moved((1,), seat=1), Beliefs())
    whisper = Move("North.", to=(2,))
    assert "B: North.\n@ 0\n" in write_input(COMMITTEE, "compact", committee(2, whisper), Beliefs())
    assert "North" not in write_input(COMMITTEE, "compact", committee(1, whisper), Beliefs())


@given(st.data(), st.integers(1, 5))
def test_constrained_decoding_cannot_break_a_word_budget(data, budget):
    pattern = grammar.utterance_pattern(replace(committee(0), max_words=budget))
    assert count_words(data.draw(st.from_regex(pattern, fullmatch=True))) <= budget


@pytest.mark.parametrize("answer", ["everybody but Bob", "not Bob", "Bob or nobody", "Zed", "hmm"])
def test_an_unclear_audience_is_never_taken_for_everybody(answer):
    with pytest.raises(Unusable):
        read_audience(committee(0), answer)


def test_a_dry_run_foresees_the_calls_of_a_world():
    forecast = evaluate(COMMITTEE, agent="openai:m", games=1, dry_run=True)
    with FakeServer(script(audience="everybody", action="north")) as server:
        play(COMMITTEE, agent=model_at(server))
    assert forecast["expected"]["calls"] == len(server.requests)
