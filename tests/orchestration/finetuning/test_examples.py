"""From dialogues to the text that a model learns from."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from minddial.agents.training.layout import write_input
from minddial.agents.training.recipe import Recipe
from minddial.agents.training.responses import read_response, response_pattern, write_response
from minddial.environments import Action, Belief, Beliefs, InputError, Move, load_task
from minddial.orchestration import Run, evaluate, finetune
from minddial.orchestration.finetuning.data import stage_data
from support.data import ROOT, corpus
from support.games import FRIEND, Camp, Friends, events, opening

PUSHY = ROOT / "examples" / "finetuning" / "pushy.py"
BELIEFS = Beliefs(
    Belief.of({"hobby": "Surfing", "name": None, "location": "Outdoor"}),
    {1: Belief.of({"hobby": "Falconry", "name": None, "location": None})},
)


def after(task, *moves):
    state = task.start(task.generate(None))
    for move in moves:
        state = task.step(state, move)
    return task.view(state, state.seat)


def chats(path):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return [json.loads(line)["messages"] for line in lines]


def tables(scripts):
    return {script[0].view.table for script in scripts}


def test_the_papers_layout_is_instruction_beliefs_table_dialogue_and_marker():
    view = after(Friends(), Move("Any surfers?"), Move("Two."))
    assert write_input(Friends(), "paper", view, BELIEFS).splitlines()[1:] == [
        "Estimated beliefs:",
        "[SPEAKER0] Surfing | unknown | Outdoor",
        "[SPEAKER1] Falconry | unknown | unknown",
        "Knowledge:",
        "hobby | name | location",
        "Surfing | Jane | Outdoor",
        "Chess | Tom | Indoor",
        "Chess | Jane | Indoor",
        "Dialogue:",
        "[SPEAKER0] Any surfers?",
        "[SPEAKER1] Two.",
        "[SPEAKER0]",
    ]


def test_the_compact_layout_puts_beliefs_last_and_marks_doubt():
    view = after(Friends(), Move("Any surfers?"), Move("Two."))
    rows = {"Chess|Tom|Indoor": 0.3, "Surfing|Jane|Outdoor": 0.7}
    beliefs = Beliefs(BELIEFS.first, BELIEFS.second, {"rows": rows})
    assert write_input(Friends(), "compact", view, beliefs).splitlines()[4:] == [
        "A: Any surfers?",
        "B: Two.",
        "A thinks Surfing | unknown | Outdoor",
        "B thinks Falconry | unknown | unknown",
        "Best of rows: Surfing | Jane | Outdoor?",
        "A:",
    ]


@pytest.mark.parametrize("layout", ["paper", "compact"])
def test_an_overlong_input_loses_its_oldest_turns_and_nothing_else(layout):
    view = after(Friends(), *(Move(f"Remark {n}, which is long.") for n in range(6)))
    whole = write_input(Friends(), layout, view, BELIEFS)
    short = write_input(Friends(), layout, view, BELIEFS, lambda text: len(text) < len(whole) - 40)
    assert short.splitlines() == [s for s in whole.splitlines() if not re.search("Remark [01]", s)]
    hopeless = write_input(Friends(), layout, view, BELIEFS, lambda text: False)
    assert hopeless.splitlines() == [s for s in whole.splitlines() if "Remark" not in s]


def test_the_partners_proposal_is_shown_with_the_own_share_first():
    proposal = Action("propose", {"water": "3/0", "firewood": "2/1", "food": "1/2"})
    text = write_input(Camp(), "compact", after(Camp(), Move("Here.", proposal)), Beliefs())
    assert text.splitlines()[-4:] == [
        "B: Here.",
        "/propose water:0/3, firewood:1/2, food:2/1",
        "A would get 1 firewood, 2 food",
        "A:",
    ]


@pytest.mark.parametrize(
    ("words", "lookup"),
    [
        (
            "Do you have Jane, who likes Surfing, outdoor?",
            ["Exact match: Surfing | Jane | Outdoor"],
        ),
        (
            "Do you have Zebedee?",
            ["Rows that fit: Falconry | Zebedee | Indoor", "A has 1 like that"],
        ),
        ("Do you have Zebedee, who likes Surfing?", ["Never in one row: Surfing, Zebedee"]),
        ("Do you have Jane, who likes Chess?", ["A has Jane", "A has no Chess"]),
        ("I have Jane. Does anyone like Chess?", ["A has no Chess"]),
        ("Good morning to you!", []),
    ],
)
def test_the_lookup_layout_shows_what_the_own_table_holds_of_the_question(words, lookup):
    view = after(Friends(), Move("Hello."), Move("Hi."), Move(words))
    text = write_input(Friends(), "lookup", view, Beliefs())
    assert text.splitlines()[4:] == [f"B: {words}", *lookup, "A:"]


def test_the_lookup_layout_serves_a_task_that_has_no_reader_of_its_own():
    task = load_task(str(ROOT / "examples" / "whodunit.py"))
    state = task.start(task.generate(Random(0)))
    known, unknown = state.scenario.alibis[1][0], state.scenario.culprit
    for suspect, line in ((known, f"Exact match: {known}"), (unknown, f"A has no {unknown}")):
        view = task.view(task.step(state, Move(f"Does the {suspect} have an alibi?")), 1)
        assert write_input(task, "lookup", view, Beliefs()).splitlines()[-2] == line


def test_the_plain_teacher_wins_and_says_only_what_is_true():
    plain = ROOT / "examples" / "finetuning" / "plain.py"
    result = evaluate("mutualfriend", [f"{plain}:Curious", f"{plain}:Plain"], games=3)
    moves = [move for game in Run(result["run"]).games() for move in events(game, "moved")]
    assert result["success"] == 100
    assert {claim.true for move in moves for claim in move.claims} - {None} == {True}


def test_the_partners_hidden_selection_is_not_shown():
    selection = opening(Friends()).form("select").pick(FRIEND)
    assert "/select" not in write_input(
        Friends(), "paper", after(Friends(), Move("Hi", selection)), Beliefs()
    )


@pytest.mark.parametrize("name", ["mutualfriend", "casino", "dealornodeal", "meeting"])
def test_each_of_a_teachers_moves_is_one_that_the_model_can_make(name):
    evaluate(name, games=3, out="run")
    data = stage_data(load_task(name), Recipe(validation=0, outcome="all"), 1, [Path("run")])
    examples = [example for script in data.training for example in script]
    assert all(re.fullmatch(response_pattern(e.view), e.response) for e in examples)
    read = [read_response(e.view, e.response) for e in examples]
    played = [Move(p.utterance, p.action) for game in Run("run").games() for p in game.history]
    assert sorted(map(repr, read)) == sorted(map(repr, played))


def test_the_grammar_allows_every_row_and_both_answers_to_a_proposal():
    view = opening(Friends())
    for row in view.table.rows:
        response = write_response(view, Move("So.", view.form("select").pick(row)))
        assert re.fullmatch(response_pattern(view), response)
    assert not re.fullmatch(response_pattern(view), "\n/select Chess | Tom | Outdoor")
    proposal = Action("propose", dict.fromkeys(("water", "firewood", "food"), "3/0"))
    pattern = response_pattern(after(Camp(), Move("", proposal)))
    assert re.fullmatch(pattern, " Yes.\n/accept")
    assert re.fullmatch(pattern, "\n/reject")
    assert not re.fullmatch(pattern, " Let me think.")


def test_a_scenario_is_on_one_side_of_the_split_in_every_run_and_stage(teacher):
    evaluate("mutualfriend", agent="planner,level=first", games=12, seed=1, out="again")
    task, recipe = load_task("mutualfriend"), Recipe(validation=40, share=100, outcome="all")
    one, two = (stage_data(task, recipe, n, [run]) for n, run in ((1, teacher), (2, Path("again"))))
    assert tables(one.held_out) == tables(two.held_out) != set()
    assert not tables([*one.training, *two.training]) & tables(one.held_out)


@pytest.mark.parametrize(("share", "dialogues"), [(3, 1), (50, 6), (100, 12)])
def test_stage_two_takes_its_share_and_at_least_one_dialogue(teacher, share, dialogues):
    recipe = Recipe(share=share, validation=0, outcome="all")
    assert stage_data(load_task("mutualfriend"), recipe, 2, [teacher]).dialogues == dialogues


@pytest.mark.parametrize(("outcome", "wins"), [("auto", [True]), ("failure", [False])])
def test_dialogues_are_filtered_by_outcome(outcome, wins):
    evaluate("mutualfriend", games=12, max_turns=2, out="run")
    won = [game.outcome.score.success for game in Run("run").games()]
    assert set(won) == {True, False}
    recipe = Recipe(outcome=outcome, validation=0)
    data = stage_data(load_task("mutualfriend"), recipe, 1, [Path("run")])
    assert data.dialogues == sum(one in wins for one in won)


def test_only_the_teachers_seat_is_learned_from():
    evaluate("casino", [f"{PUSHY}:Pushy", "planner"], games=10, out="run")
    task = load_task("casino")
    data = stage_data(task, Recipe(teacher="planner", validation=0), 1, [Path("run")])
    assert {script[0].view.seat for script in data.training} == {1}
    assert any(script[-1].response.endswith("/reject") for script in data.training)
    with pytest.raises(InputError, match="teacher"):
        stage_data(task, Recipe(teacher="human"), 1, [Path("run")])


def test_grouping_by_scenario_keeps_each_ending_and_a_shared_move_once():
    runs = [Path(name) for name in ("gives1", "gives5")]
    for run in runs:
        evaluate("casino", [f"{PUSHY}:{run}", "planner"], games=4, out=run)
    recipes = (Recipe(teacher="planner", validation=0, group=g) for g in ("dialogue", "scenario"))
    apart, grouped = (stage_data(load_task("casino"), r, 1, runs).training for r in recipes)
    assert (len(apart), len(grouped)) == (8, 4)
    moves = [repr(example) for script in apart for example in script]
    assert sorted(repr(example) for script in grouped for example in script) == sorted(set(moves))
    assert len(set(moves)) < len(moves)


def test_a_corpus_of_people_is_exported_with_their_actions():
    path = corpus("casino/casino_valid.json")
    finetune("casino", path, "out", export=True, validation=0, stage2_steps=0)
    logs = [entry for dialogue in json.loads(path.read_bytes()) for entry in dialogue["chat_logs"]]
    responses = [chat[1]["content"] for chat in chats("out/stage1.jsonl")]
    assert len(responses) == len(logs)
    accepts = sum(entry["text"] == "Accept-Deal" for entry in logs)
    assert responses.count("/accept") == accepts > 0


def test_an_export_has_a_chat_for_each_move_and_beliefs_in_stage_two_alone(teacher):
    result = finetune("mutualfriend", teacher, "out", export=True, share=100, validation=30)
    files = {Path(path).name: chats(path) for path in result["files"]}
    moves = sum(len(g.history) for g in Run(teacher).games() if g.outcome.score.success)
    for stage in (1, 2):
        lines = files[f"stage{stage}.jsonl"] + files[f"stage{stage}-validation.jsonl"]
        assert len(lines) == moves
        assert {tuple(m["role"] for m in chat) for chat in lines} == {("user", "assistant")}
        assert {"Estimated beliefs" in chat[0]["content"] for chat in lines} == {stage == 2}
