"""`minddial beliefs`: its lines, and its marks."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from minddial.environments import (
    Action,
    Beliefs,
    Dialogue,
    InputError,
    MindDialError,
    Played,
    Score,
)
from minddial.orchestration import Run, beliefs, evaluate, finetune, play
from support.data import corpus
from support.games import Camp, Friends, call, model_at, script
from support.server import Fail, FakeServer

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


def test_a_mind_sees_its_own_latest_action_but_not_anothers_nor_later_words():
    said = Played(
        0, "Deal?", Action("propose", dict.fromkeys(["water", "firewood", "food"], "2/1"))
    )
    seen = []

    class Watched(Camp):
        def dialogues(self, path):
            return [Dialogue(0, self.generate(None), (said, Played(1, "No.")))]

        def tracker(self):
            return SimpleNamespace(beliefs=lambda view, level: seen.append(view) or Beliefs())

    beliefs(Watched(), "corpus.txt")
    assert [view.history for view in seen[:2]] == [(said,), (Played(0, "Deal?"),)]
    assert seen[3].history[0] == said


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


def test_four_right_answers_get_the_interval_of_four_wins():
    class Graded(Friends):
        def grade(self, dialogue, beliefs):
            return {"right": (100, 1), "wrong": (0, 1)}

    evaluate(Graded(), games=4, out="four")
    intervals = beliefs(Graded(), "four")["intervals"]
    assert intervals["right"] == pytest.approx([100 * 0.025 ** (1 / 4), 100])
    assert intervals["wrong"] == pytest.approx([0, 100 - 100 * 0.025 ** (1 / 4)])


JOBS = {
    "beliefs": lambda task, data, mind=None: beliefs(task, data, mind),
    "finetune": lambda task, data, mind=None: finetune(
        task, data, "out", mind=mind, export=True, share=100, validation=0
    ),
}


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_run_of_another_version_is_used_only_if_its_games_go_the_same_way(run, job):
    class Renumbered(Friends):
        version = Friends.version + 1

    class Harder(Renumbered):
        def score(self, state):
            return Score(False)

    assert job(Renumbered(), run) == job(Friends(), run)
    with pytest.raises(InputError, match="goes otherwise in version"):
        job(Harder(), run)


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_corpus_reader_may_be_a_generator(run, job):
    class Lazy(Friends):
        def dialogues(self, path):
            yield Dialogue(0, self.generate(None), Run(run).game().history)

    assert job(Lazy(), "corpus.txt")


@pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)
def test_a_servers_fault_is_never_an_unreadable_belief(run, job, no_retry_waits, monkeypatch):
    too_large = (
        "max_tokens is too large: 8192. This model's maximum context length is 8192 tokens and "
        "the request has 310 input tokens."
    )
    with FakeServer(Fail(400, too_large)) as server:
        with pytest.raises(MindDialError, match="max_tokens"):
            job(Friends(), run, model_at(server))
        answer, busy = script(), [Fail(500, "Context size has been exceeded.")]
        server.handler = lambda body: busy.pop() if busy else answer(body)
        server.delay = 0.05
        result = job(Friends(), run, model_at(server))
    assert result.get("unreadable_beliefs", 0) == result.get("marks", {}).get("unreadable", 0) == 0


@pytest.mark.parametrize("with_model", [False, True])
def test_ctrl_c_says_truly_what_was_kept(run, capsys, monkeypatch, with_model):
    def press(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("minddial.orchestration.corpora.marking.belief_scores", press)
    with FakeServer(script()) as server:
        mind = model_at(server) if with_model else "bayes"
        result = call(capsys, "beliefs", "mutualfriend", run, "--mind", mind, "--out", "b.jsonl")
    assert ("Nothing was saved", "kept in b.cache.sqlite")[with_model] in result.err
    assert [path.name for path in Path().glob("b.*l*")] == ["b.cache.sqlite"] * with_model
