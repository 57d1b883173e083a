"""`minddial beliefs`: its lines, and its marks."""

import json
from pathlib import Path

import pytest

from minddial.environments import InputError
from minddial.orchestration import beliefs, play
from support.data import corpus
from support.games import Friends, call, model_at, script
from support.server import FakeServer, last_message

ACTIONS = {"Submit-Deal", "Accept-Deal", "Reject-Deal", "Walk-Away"}


def test_there_is_a_line_for_each_seat_after_each_utterance(capsys):
    file = corpus("casino/casino_valid.json")
    assert call(capsys, "beliefs", "casino", file, "--games", 1, "--out", "b.jsonl").status == 0
    lines = [json.loads(line) for line in Path("b.jsonl").read_text().splitlines()]
    dialogue = json.loads(file.read_text())[0]
    turns = sum(message["text"] not in ACTIONS for message in dialogue["chat_logs"])
    assert [(line["dialogue"], line["turn"], line["seat"]) for line in lines] == [
        (dialogue["dialogue_id"], turn, seat) for turn in range(1, turns + 1) for seat in (0, 1)
    ]
    assert set(lines[-1]["first"]) == set(lines[-1]["second"]) == {"water", "firewood", "food"}
    assert "food>water>firewood" in lines[-1]["priorities"]
    assert sum(lines[-1]["priorities"].values()) == pytest.approx(1, abs=0.01)


@pytest.fixture
def run():
    handler = script(utterance=["Any Jane?", "Yes, a surfer."], finished="Surfing|Jane|Outdoor")
    with FakeServer(handler) as server:
        play(Friends(), agent=model_at(server, "level=none"), out="run")
    return "run"


def label(turn, slot, value):
    return {
        "dialogue": "mutualfriend-0",
        "turn": turn,
        "mentions": [{"slot": slot, "value": value}],
    }


def marked(run, handler, *labels):
    text = "\r\n\r\n".join(map(json.dumps, labels))
    Path("labels.jsonl").write_text(text, encoding="utf-8-sig")
    with FakeServer(handler) as server:
        result = beliefs("mutualfriend", run, model_at(server), labels="labels.jsonl")
    return result, server.requests


def test_a_mind_is_marked_against_a_labels_file(run):
    handler = script(first_belief="unknown|Jane|Indoor", second_belief="what?")
    result, _ = marked(run, handler, label(1, "Name", "jane"), label(2, "hobby", "Surfing"))
    # For each seat: Jane twice right, Indoor twice wrong, and Surfing missed once.
    assert result["marks"]["first_precision"] == pytest.approx(50)
    assert result["marks"]["first_f1"] == pytest.approx(100 * 2 * 2 / (2 * 2 + 2 + 1))
    assert result["marks"]["unreadable"] == 50
    assert (result["lines"][0]["second"], result["lines"][0]["unreadable"]) == (None, ["second"])


def test_a_mind_sees_neither_later_words_nor_the_action_that_follows_an_utterance(run):
    _, requests = marked(run, script(), label(1, "name", "Jane"))
    early = [last_message(body) for body in requests[:4]]
    assert all("Any Jane?" in prompt for prompt in early)
    assert not any("surfer" in prompt or "acts." in prompt for prompt in early)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (label(3, "name", "Jane"), "Use 1 to 2"),
        (label(1, "nmae", "Jane"), "Did you mean 'name'"),
        (label(1, "name", "Jane") | {"dialogue": "other"}, "which the corpus lacks"),
        ({"turn": 1}, "is no label"),
    ],
)
def test_a_label_that_fits_nothing_is_refused(run, line, message):
    with pytest.raises(InputError, match=message):
        marked(run, script(), line)
