"""Stage 2's beliefs: what the mind is shown, and how often it is asked."""

import json
from pathlib import Path

import pytest

from minddial.environments import MindDialError
from minddial.orchestration import Run, evaluate, finetune
from support.games import ALICES, BOBS, Friends, events, script, whole_prompt
from support.server import Fail, FakeServer

WHOLE = {"export": True, "share": 100, "validation": 0, "stage1_steps": 0, "concurrency": 1}


def inputs(folder):
    lines = Path(folder, "stage2.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line)["messages"][0]["content"] for line in lines]


@pytest.fixture
def server(monkeypatch, no_retry_waits):
    with FakeServer(script(first_belief="Chess|unknown|unknown")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        yield server


@pytest.fixture
def game():
    evaluate(Friends(), games=1, out="run")
    return Run("run").game()


def test_a_mind_sees_only_its_seats_table_and_the_turns_before_the_move(server, game):
    finetune(Friends(), "run", "out", mind="openai:mind", level="first", **WHOLE)
    moves = [(at, p.seat) for seat in (0, 1) for at, p in enumerate(game.history) if p.seat == seat]
    assert len(server.requests) == len(moves) > 2
    for (at, seat), request in zip(moves, server.requests, strict=True):
        prompt, earlier = whole_prompt(request), " ".join(p.utterance for p in game.history[:at])
        assert all(played.utterance in prompt for played in game.history[:at])
        later = [p.utterance for p in game.history[at:] if p.utterance not in earlier]
        assert not any(utterance in prompt for utterance in later)
        own, other = ({c for row in (ALICES, BOBS)[s] for c in row} for s in (seat, 1 - seat))
        assert not any(value in prompt for value in other - own if value not in earlier)


@pytest.mark.parametrize(
    ("level", "lines"), [("none", 0), ("first", 1), ("second", 1), ("both", 2)]
)
def test_an_input_holds_only_the_orders_of_its_level(game, level, lines):
    finetune(Friends(), "run", "out", level=level, layout="compact", **WHOLE)
    for text in inputs("out"):
        assert text.count(" thinks ") == lines
        assert ("A thinks" in text) == ("Best of" in text) == (level in ("first", "both"))


def test_annotation_goes_on_after_a_failure_and_asks_nothing_twice(server, game):
    settings = WHOLE | {"mind": "openai:mind", "level": "first"}
    server.handler = ["Chess|unknown|unknown"] * 2 + [Fail(401)]
    with pytest.raises(MindDialError):
        finetune(Friends(), "run", "out", **settings)
    with Path("out/training/beliefs.jsonl").open("a") as file:
        file.write('\n{"format": 1, "key": "torn')
    server.handler = "Surfing|unknown|unknown"
    for _ in range(2):
        finetune(Friends(), "run", "out", **settings)
        assert len(server.requests) == len(game.history) + 1
    believed = [text.splitlines()[2].split()[1] for text in inputs("out")]
    assert believed == ["Chess"] * 2 + ["Surfing"] * (len(game.history) - 2)


def test_another_minds_beliefs_are_not_reused(server, game):
    for name in ("one", "two"):
        finetune(Friends(), "run", "out", mind=f"openai:{name}", level="first", **WHOLE)
    assert len(server.requests) == 2 * len(game.history)


def test_a_mind_is_asked_only_about_moves_that_training_reaches(server, teacher, quick):
    settings = quick | {"mind": "openai:mind", "level": "first", "share": 100, "max_steps": 1}
    result = finetune("mutualfriend", teacher, "out", **settings)
    assert len(server.requests) == result["stages"][1]["losses"]["moves"]


@pytest.mark.parametrize("layout", ["paper", "compact"])
def test_a_seated_model_is_given_the_very_inputs_that_training_builds(server, layout):
    server.handler = ["Any surfers?", "Yes, Jane.", "/select Surfing | Jane | Outdoor"]
    assert evaluate(Friends(), agent=f"openai:tuned,layout={layout}", games=1, out="run")["success"]
    finetune(Friends(), "run", "out", layout=layout, **WHOLE)
    prompts = [call.prompt for call in events(Run("run").game(), "called")]
    assert sorted(prompts) == sorted(inputs("out"))
    assert len(prompts) == 4


def test_unreadable_beliefs_are_counted_and_asked_for_again(server, game):
    settings = WHOLE | {"mind": "openai:mind", "level": "first"}
    server.handler = ["what?", "Chess|unknown|unknown"]
    result = finetune(Friends(), "run", "out", **settings)
    assert (result["unreadable_beliefs"], result["beliefs"]) == (1, len(game.history))
    assert finetune(Friends(), "run", "out", **settings)["unreadable_beliefs"] == 0


def test_an_export_replaces_the_last_one_whole(teacher):
    first = finetune("mutualfriend", teacher, "out", export=True, validation=50)["files"]
    second = finetune("mutualfriend", teacher, "out", export=True, validation=0)["files"]
    assert (len(first), sorted(map(str, Path("out").glob("*.jsonl")))) == (4, second)
