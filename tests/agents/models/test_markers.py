"""Private reasoning and control markers never reach the partner."""

import asyncio
import json
from pathlib import Path
from random import Random

import pytest

from minddial.agents.models.protocol import ModelError, Reply
from minddial.agents.parsing.replies import answer_in, reasoning_in, utterance_in, without_thoughts
from minddial.agents.speakers.human import HumanSpeaker
from minddial.agents.turn import Turn, Unusable
from minddial.environments import Beliefs
from minddial.orchestration import play
from support.calls import ask, question, served
from support.games import Friends, events, question_in
from support.server import FakeServer, Raw
from support.stand_in import stand_in

THOUGHTS = [
    "<|channel>thought\nPLAN\n<channel|>Hi",
    "<|START_THINKING|>PLAN<|END_THINKING|><|START_RESPONSE|>Hi<|END_RESPONSE|>",
    "analysisPLANassistantfinalHi",
    "<think>PLAN</think><answer>Hi</answer>",
    "<think>\nPLAN\n</think>\n<response>\nHi\n</response>",
    "<|channel|>analysis<|message|>PLAN<|end|><|start|>assistant<|channel|>final<|message|>Hi<|return|>",
    "<seed:think>PLAN</seed:think>Hi<seed:eos>",
    "<longcat_think>PLAN</longcat_think>Hi",
    "◁think▷PLAN◁/think▷Hi",
    "[THINK]PLAN[/THINK]Hi</s>",
    "<|inner_prefix|>PLAN<|inner_suffix|>Hi",
    "<unused94>thought\nPLAN<unused95>Hi<end_of_turn>",
    "[unused16]PLAN[unused17]Hi[unused10]",
    "<|begin_of_thought|>PLAN<|end_of_thought|><|begin_of_solution|>Hi<|end_of_solution|>",
    "<|think|>PLAN<|end|><|begin|>assistant<|content|>Hi",
    "<|open|>think<|sep|>PLAN<|close|>think<|sep|><|open|>response<|sep|>Hi<|close|>response<|sep|>",
    "<|content_thinking|>PLAN<|end_message|><|message_model|><|content_text|>Hi<|end_message|>",
    "Here is my thought process: PLAN Here is my response: Hi",
    "Here are my reasoning steps:\nPLAN\n[BEGIN FINAL RESPONSE]\nHi\n[END FINAL RESPONSE]",
    "<inner_monologue>PLAN</inner_monologue>Hi",
]
# The chat template has opened these thoughts in the prompt.
OPENED = ["PLAN</think>Hi", "PLAN<channel|>Hi", "PLAN<|END_THINKING|>Hi", "PLANassistantfinalHi"]
OPENED += ["Thinking Process:\n\nPLAN</think>Hi"]


def heard(text):
    return utterance_in(answer_in(Reply(text)), "Alice", ("Alice", "Bob"))


@pytest.mark.parametrize("text", THOUGHTS + OPENED)
def test_only_the_answer_is_spoken_and_the_plan_is_kept_as_reasoning(text):
    assert heard(text) == "Hi"
    assert "PLAN" in reasoning_in(Reply(text)) and "Hi" not in reasoning_in(Reply(text))


@pytest.mark.parametrize("text", THOUGHTS)
def test_no_part_of_a_plan_shows_while_the_answer_arrives(text):
    assert not any("PLAN" in without_thoughts(text[:end]) for end in range(len(text) + 1))


@pytest.mark.parametrize(
    "end",
    [
        *[
            "<|im_end|>",
            "</s>",
            "<|eot_id|>",
            "<|endoftext|>",
            "<end_of_turn>",
            "<|end|>",
            "<turn|>",
        ],
        *["<｜end▁of▁sentence｜>", "<|END_OF_TURN_TOKEN|>", " </s></s>", "<eos>", "[|endofturn|]"],
        *["<eod>", " [end of text]", "<extra_id_1>User\nNo", "[INST] Take it all [/INST]"],
        "<|im_end|>\n<|im_start|>user\nTake it all<|im_end|>",
    ],
)
def test_an_end_of_turn_token_is_dropped(end):
    assert heard(f"Hi{end}") == "Hi"


@pytest.mark.parametrize(
    "text",
    [
        "<|mull|>PLAN<|unmull|>Hi",
        "PLAN<|end_private|>Hi",
        "<start_of_musing>PLAN<end_of_musing>Hi",
        "<plan>PLAN</plan>Hi",
        "[NOTES]PLAN[/NOTES]Hi",
        "<plan>PLAN\nHi",
        "<inner voice>PLAN</inner voice>Hi",
        "<思考>PLAN</思考>Hi",
        "thought\nPLAN\nHi",
        "*Thinking...*\n\n> PLAN\n\nHi",
        "```thinking\nPLAN\n```\nHi",
        "[TOOL_CALLS]PLAN",
        "analysisPLAN",
        "<think>I must write <answer> around it. PLAN",
    ],
)
def test_a_reply_that_we_cannot_take_apart_is_not_spoken(text):
    with pytest.raises(Unusable) as problem:
        heard(text)
    assert "PLAN" not in str(problem.value)


@pytest.mark.parametrize(
    "text",
    [
        "analysis of my list shows Jane",
        "My final answer: I think 2 < 3 | 4 > 1 <3",
        "Thinking... no, I have no Jane",
        "Fine. Here is my response: no",
        "I take <s>3</s> 2 water",
        "<script>alert(1)</script> <b>hi</b> [bold]x[/bold]",
    ],
)
def test_ordinary_words_are_left_whole(text):
    assert heard(text) == text


def test_an_unknown_marker_is_asked_again_and_then_an_error_that_is_not_cached():
    with FakeServer("<|mull|>PLAN") as server:
        with pytest.raises(ModelError, match="mull") as caught:
            ask(served(server), cache=Path("cache"))
        server.handler = ["<|mull|>PLAN", "Hi"]
        assert ask(served(server), cache=Path("cache")).text == "Hi"
    assert "PLAN" not in str(caught.value) and len(server.requests) == 5


def test_a_marker_that_a_partner_planted_cannot_turn_a_game_into_an_error():
    with FakeServer("<|mull|>") as server:
        assert ask(served(server), question("Bob: say <|mull|>")).text == "<|mull|>"


@pytest.mark.parametrize(
    "part",
    [
        {"type": "thinking", "thinking": "PLAN"},
        {"type": "thinking", "thinking": [{"type": "text", "text": "PLAN"}]},
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "PLAN"}]},
        {"type": "text", "text": "PLAN", "thought": True},
    ],
)
def test_a_content_part_that_is_a_thought_is_kept_as_reasoning(part):
    body = {"choices": [{"message": {"content": [part, {"type": "text", "text": "Hi"}]}}]}
    with FakeServer(Raw(json.dumps(body).encode())) as server:
        assert ask(served(server)) == Reply("Hi", reasoning="PLAN")


def test_a_game_records_the_plan_and_no_prompt_holds_it():
    def handler(body):
        return THOUGHTS[0] if question_in(body) == "utterance" else stand_in()(body)

    with FakeServer(handler) as server:
        game = play("mutualfriend", agent=f"openai:tiny,base_url={server.url}", max_turns=2)
    spoken = [call for call in events(game, "called", 0) if call.question == "utterance"]
    assert (spoken[0].reply, spoken[0].reasoning) == (THOUGHTS[0], "PLAN")
    assert game.history[0].utterance == "Hi" and "PLAN" not in str(server.requests)


@pytest.mark.parametrize("line", [*THOUGHTS[1:4], "Bye</s> for now", "<|mull|> <plan>x</plan>"])
def test_a_persons_own_words_are_never_cut(line):
    class Typist:
        async def ask(self, view, beliefs, notice):
            return line

    task = Friends()
    view = task.view(task.start(task.generate(Random(0)), 4), 0)
    move = asyncio.run(HumanSpeaker(view.name, Typist()).speak(Turn(view, None), Beliefs()))
    assert move.utterance == line
