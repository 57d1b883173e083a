"""`reader=MODEL`, against a server whose replies are scripted."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from minddial.agents.parsing.claims import ClaimForm
from minddial.agents.seating import Seating
from minddial.agents.turn import Unusable
from minddial.environments import ActionForm, Claim, InputError, Move, Score, Slot, Table, Task
from minddial.orchestration import Run, beliefs, evaluate, play
from support.games import Friends, events, opening
from support.server import Fail, FakeServer, Say, last_message

PETS = ("cat", "dog", "fish")


class Pet(Task):
    """Bob has a pet, and Alice must name it."""

    name = "pet"
    max_turns = 4

    def generate(self, rng) -> str:
        return rng.choice(PETS)

    def table(self, pet, seat):
        return Table(["pet", "age"], [[pet, 3]] if seat else [])

    def rules(self, table):
        return "Alice must name Bob's pet."

    def slots(self, table):
        return [Slot("pet", PETS)]

    def actions(self, table):
        return [ActionForm("name", "name the pet", self.slots(table), hidden=True)]

    def ending(self, state):
        return "named" if 0 in state.latest("name") else None

    def score(self, state):
        return Score(state.latest("name").get(0) == {"pet": state.scenario})

    def solution(self, pet, seat):
        return {"pet": pet}


class Welsh:
    """Says what it has in words that no rule knows."""

    def __init__(self, task):
        pass

    async def speak(self, turn, beliefs):
        word = {"cat": "gath", "dog": "gi", "fish": "bysgodyn"}[turn.view.table.rows[0][0]]
        return Move(f"Mae gen i {word}." if turn.view.may_speak else "")


def translator(body):
    message = last_message(body).splitlines()[-1]
    pet = {"gath.": "cat", "gi.": "dog", "bysgodyn.": "fish"}.get(message.split()[-1])
    claims = [{"kind": "has", "row": {"pet": pet, "age": None}, "count": None}] if pet else []
    Draft202012Validator(body["response_format"]["json_schema"]["schema"]).validate(
        {"claims": claims}
    )
    return json.dumps({"claims": claims})


def reader_at(server, speaker="planner"):
    return f"{speaker},reader=openai:scripted,base_url={server.url}"


def test_bayes_infers_from_what_the_model_read_and_each_utterance_is_read_once():
    with FakeServer(translator) as server:
        for seed in range(3):
            game = play(Pet(), [reader_at(server), Welsh], seed=seed)
            assert game.outcome.score.success
            believed = events(game, "believed", 0)[-1].beliefs.first.slots["pet"]
            assert believed.because[0].words.startswith("Mae gen i")
            last = max(at for at, played in enumerate(game.history) if played.seat == 0)
            heard = [p for p in game.history[:last] if p.seat == 1 and p.utterance]
            assert [call.question for call in events(game, "called")] == ["claims"] * len(heard)


@pytest.mark.parametrize(
    "reply",
    [
        "He has a dog, I think.",
        '{"claims": [{"kind": "has", "row": {"pet": "dog"}}, {"kind": "barks"}]}',
        Say('{"claims": [{"kind": "has", "row": {"pet": "dog"}}]}', finish="length"),
    ],
)
def test_a_reply_that_makes_no_sense_is_counted_and_the_rules_do_not_stand_in(reply):
    with FakeServer(reply) as server:
        game = play(Pet(), [reader_at(server), "planner"])
    assert game.outcome.status == "finished"
    assert [e.name for e in events(game, "counted")] == ["unreadable_claims"] * len(server.requests)
    assert server.requests
    assert all(e.beliefs.first.values["pet"] is None for e in events(game, "believed", 0))


def test_a_readers_dead_server_is_an_error_and_never_a_score(no_retry_waits):
    with FakeServer(Fail(500)) as server:
        assert play(Pet(), [reader_at(server), Welsh]).outcome.status == "error"


def test_beliefs_reads_each_utterance_once_for_all_seats_and_keeps_the_replies():
    evaluate(Pet(), ["baseline", Welsh], games=1, out="run")
    game = Run("run").game()
    with FakeServer(translator) as server:
        for _ in range(2):
            result = beliefs(Pet(), "run", mind=reader_at(server, "bayes"), out="lines.jsonl")
    assert len(server.requests) == game.outcome.turns
    assert result["marks"]["unreadable_claims"] == 0
    with Path("lines.jsonl").open() as file:
        line = next(one for one in map(json.loads, file) if (one["turn"], one["seat"]) == (2, 0))
    assert line["claims"] == [line["first"]] == [{"pet": game.scenario}]


def test_a_dry_run_foresees_one_call_for_each_utterance_heard():
    forecast = evaluate(Pet(), ["planner,reader=openai:m"], games=1, dry_run=True)
    assert forecast["at_turn_limit"]["calls"] == 2


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("planner,reader=bayes", "is no model"),
        ("planner,mind=mentions,reader=openai:m", "reads for mind=bayes"),
    ],
)
def test_a_reader_that_would_do_nothing_is_refused(spec, message):
    with pytest.raises(InputError, match=message):
        Seating(Pet(), spec)


FORM = ClaimForm.of(Pet().view(Pet().start("cat"), 0), {"pet": PETS, "age": ["3"]})


@pytest.mark.parametrize(
    ("written", "claim"),
    [
        (
            {"kind": "HAS", "row": {"Pet": "Cats", "age": 7}},
            Claim("has", {"pet": "cat", "age": "7"}),
        ),
        ({"kind": "has", "row": {"pet": "dog"}, "count": 0}, Claim("lacks", {"pet": "dog"})),
        ({"kind": "asks", "about": ["age"], "to": "Bob"}, Claim("asks", columns=("age",), to=1)),
        ({"kind": "refuses", "answer": {"pet": "fish"}}, Claim("refuses", {"pet": "fish"})),
        (
            {"kind": "rates", "row": {"pet": "cat"}, "column": "age", "grade": "high"},
            Claim("rates", {"pet": "cat"}, ("age",), grade=0.75),
        ),
    ],
)
def test_a_written_claim_is_read_in_the_tasks_spelling(written, claim):
    assert FORM.read(f"```json\n{json.dumps({'claims': [written]})}\n```", "words") == (claim,)


@pytest.mark.parametrize(
    "written",
    [
        {"kind": "has", "row": {"pet": "unicorn"}},
        {"kind": "has", "row": {"colour": "red"}},
        {"kind": "has", "row": {"pet": ["cat"]}},
        {"kind": "has", "row": {"pet": "cat"}, "count": -1},
        {"kind": "rates", "row": {"pet": "cat"}, "column": "pet", "grade": "high"},
        {"kind": "lacks", "row": {"pet": "dog"}},
        "cat",
        None,
    ],
)
def test_a_malformed_or_contradictory_claim_spoils_its_answer(written):
    sound = {"kind": "has", "row": {"pet": "dog"}}
    with pytest.raises(Unusable):
        FORM.read(json.dumps({"claims": [sound, written]}), "words")


def test_a_friend_is_read_in_this_scenarios_columns_and_may_have_values_that_the_seat_lacks():
    view = opening(Friends())
    form = ClaimForm.of(view, {"name": ["Jane", "Tom"], "school": ["Yale"]})
    assert [column.name for column in form.columns] == ["name"]
    reply = json.dumps({"claims": [{"kind": "has", "row": {"name": "Zebedee"}}]})
    assert form.read(reply, "words") == (Claim("has", {"name": "Zebedee"}),)


def test_the_prompts_examples_are_right_answers_that_leave_values_null():
    form = ClaimForm((Slot("pet", PETS), Slot("age", ("1", "2"))), (Slot("pet", PETS),), ("A", "B"))
    replies = {kind: example.reply for kind, example in form.examples().items()}
    for reply in replies.values():
        Draft202012Validator(form.schema()).validate(json.loads(reply))
    (has,), (asks,) = (form.read(replies[kind], "") for kind in ("has", "asks"))
    assert (has.kind, has.values) == ("has", {"pet": "fish"})
    assert (asks.kind, asks.values, asks.columns) == ("asks", {}, ("age",))
