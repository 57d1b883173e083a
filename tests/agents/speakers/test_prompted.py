"""The prompted mind and speaker, against a server whose replies are scripted."""

import asyncio
import json
from unittest.mock import AsyncMock, Mock

import pytest

from minddial.agents.models.protocol import Reply
from minddial.agents.prompting.prompts import Prompts
from minddial.agents.speakers.planner import Voiced
from minddial.agents.turn import Turn
from minddial.environments import Beliefs, InputError, Move
from minddial.orchestration import play
from support.games import (
    Camp,
    Friends,
    events,
    model_at,
    opening,
    question_in,
    script,
    whole_prompt,
)
from support.server import FakeServer, Say, last_message

ROW = "Surfing|Jane|Outdoor"


def self_play(task, handler, *keys, **settings):
    with FakeServer(handler) as server:
        return play(task, agent=model_at(server, *keys), **settings), server.requests


def prompts(requests, question):
    return [whole_prompt(body) for body in requests if question_in(body) == question]


@pytest.mark.parametrize(
    ("level", "asked"),
    [
        ("none", []),
        ("first", ["first_belief"]),
        ("second", ["second_belief"]),
        ("both", ["first_belief", "second_belief"]),
    ],
)
def test_a_level_asks_for_its_own_beliefs_and_hands_them_to_the_speaker(level, asked):
    handler = script(first_belief="Rowing|unknown|unknown", second_belief="Darts|-|-", finished=ROW)
    game, requests = self_play(Friends(), handler, f"level={level}")
    assert game.outcome.score.success
    assert [call.question for call in events(game, "called", 0)] == [
        *asked,
        "utterance",
        "finished",
    ]
    speaking = prompts(requests, "utterance")[0]
    assert ("Rowing" in speaking) == ("first_belief" in asked)
    assert ("Darts" in speaking) == ("second_belief" in asked)


def test_a_model_closes_a_deal():
    split = "water:3/0, firewood:1/2, food:0/3"
    game, _ = self_play(Camp(), script(finished="Yes.", action=split, decision="Accept"))
    assert game.outcome.reason == "agreed"
    assert game.outcome.score.points == (3 * 5 + 4, 3 * 5 + 2 * 4)


def test_every_prompt_reply_and_token_count_is_recorded():
    raw = Say("<think>mine</think>Hello", usage=(31, 7))
    game, requests = self_play(Friends(), script(utterance=raw, finished=ROW), "level=none")
    call = events(game, "called")[0]
    system, user = (message["content"] for message in requests[0]["messages"])
    assert (call.prompt, call.reply) == (f"[system]\n{system}\n\n[user]\n{user}", raw.text)
    assert (call.input_tokens, call.output_tokens) == (31, 7)
    assert game.history[0].utterance == "Hello"


def test_an_unreadable_belief_is_recorded_as_such_and_ends_nothing():
    game, _ = self_play(Friends(), script(first_belief="No idea, sorry!", finished=ROW))
    beliefs = events(game, "believed")[0].beliefs
    assert beliefs.first.unreadable
    assert not beliefs.second[1].unreadable
    assert game.outcome.score.success


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Say(""), "empty"),
        (Say(None, fields={"refusal": "I cannot help with that."}), "refusal"),
        (Say("Well, I thi", finish="length"), "cut_off"),
        (Say("Bob: I give up"), "unreadable"),
    ],
)
def test_three_useless_replies_end_the_game_with_their_own_reason(reply, reason):
    game, requests = self_play(Camp(), script(utterance=reply), "level=none")
    assert len(requests) == 3
    assert (game.outcome.status, game.outcome.reason, game.outcome.seat) == ("finished", reason, 0)
    assert game.outcome.score.points == (5, 5)
    assert game.history == ()


def test_an_illegal_move_is_explained_to_its_seat_alone_and_tried_again():
    game, _ = self_play(Friends(), script(finished=["Surfing|Tom|Indoor", ROW]), "level=none")
    assert game.outcome.score.success
    told = ["not a row of your table" in call.prompt for call in events(game, "called", 0)]
    assert told == [False, False, True]
    assert not any("Tom" in call.prompt for call in events(game, "called", 1))


def test_a_model_speaks_on_the_bayes_mind_without_being_asked_for_beliefs():
    handler = script(utterance="I know a Jane who likes surfing.", finished=ROW)
    game, requests = self_play(Friends(), handler, "mind=bayes")
    assert {question_in(body) for body in requests} == {"utterance", "finished"}
    assert "Your guess: hobby: Surfing; name: Jane" in events(game, "called", 1)[0].prompt


def test_the_planner_speaks_on_a_models_mind():
    with FakeServer(script(first_belief=ROW, second_belief=ROW)) as server:
        game = play(Friends(), agent=f"planner,mind=openai:scripted,base_url={server.url}")
    assert {question_in(body) for body in server.requests} == {"first_belief", "second_belief"}
    assert game.outcome.score.success


def test_a_one_call_turn_gives_beliefs_words_and_action():
    answer = {"my_belief": ROW, "bob_belief": "Chess|unknown|unknown", "utterance": "Jane?"}
    reply = f"```json\n{json.dumps(answer | {'action': 'select', 'values': ROW})}\n```"
    game, requests = self_play(Friends(), script(turn=reply), "calls=one")
    assert len(requests) == 2
    assert game.outcome.score.success
    alices, bobs = (event.beliefs for event in events(game, "believed"))
    assert alices.second[1].values == {"hobby": "Chess", "name": None, "location": None}
    assert bobs.second[0].unreadable


def test_a_users_template_replaces_the_one_of_its_name(tmp_path):
    (tmp_path / "Briefing.jinja").write_bytes(b"\xef\xbb\xbfAhoy, {{ view.name }}!\r\n")
    _, requests = self_play(Friends(), script(finished=ROW), f"prompts={tmp_path}")
    assert whole_prompt(requests[0]).startswith("Ahoy, Alice!\n")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("breifing.jinja", "Hi", "Did you mean 'briefing.jinja'"),
        ("briefing.jinja", "{% if %}", "line 1 is broken"),
        ("briefing.jinja", "{{ scenario }}", "It may use: view"),
    ],
)
def test_a_broken_template_is_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        self_play(Friends(), script(finished=ROW), f"prompts={tmp_path}")


def voiced_game(reword):
    def handler(body):
        return reword(last_message(body).rpartition("Message: ")[2])

    with FakeServer(handler) as server:
        return play(Friends(), [f"planner,voice=openai:scripted,base_url={server.url}"])


def test_a_voice_that_keeps_the_meaning_is_heard():
    game = voiced_game(lambda plain: f"Hello there! {plain}")
    assert game.history[0].utterance.startswith("Hello there! ")
    assert {event.name for event in events(game, "counted")} == {"voiced"}


def test_a_voice_that_changes_the_meaning_gives_way_to_the_plain_words_and_is_counted():
    game = voiced_game(lambda plain: "I have no Jane and no Tom, and nobody likes surfing.")
    assert game.history == play(Friends()).history
    assert {event.name for event in events(game, "counted")} == {"voice_fallback"}


@pytest.mark.parametrize(
    ("plain", "reworded", "heard"),
    [
        ("I can't accept that.", "Enjoy your trip!", False),
        ("I can't accept that.", "I can accept that.", False),
        ("I can't accept that.", "Enjoy your trip, and don't get wet!", False),
        ("I can't accept that.", "Sorry, I really cannot accept that.", True),
        ("No. I need water most.", "Lovely! I need water most.", False),
        ("Thank you for waiting.", "The moon is full.", False),
    ],
)
def test_a_voice_cannot_drop_what_the_tasks_reader_has_no_notion_of(plain, reworded, heard):
    class Says:
        async def speak(self, turn, beliefs):
            return Move(plain)

    channel = Mock(ask=AsyncMock(return_value=Reply(reworded)))
    voiced = Voiced(Says(), Camp().reader(), None, Prompts())
    move = asyncio.run(voiced.speak(Turn(opening(Camp()), channel), Beliefs()))
    assert move.utterance == (reworded if heard else plain)
    channel.count.assert_called_once_with("voiced" if heard else "voice_fallback")


def test_a_tuned_speaker_passes_with_a_bare_end_of_turn_token():
    with FakeServer(["Hi", "Hi", "<|im_end|>"]) as server:
        game = play(Friends(), agent=model_at(server, "layout=paper,level=none"), max_turns=2)
    assert game.outcome.reason == "turn_limit"
