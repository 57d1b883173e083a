"""Reading DialOp's files."""

import json

import pytest

from minddial.environments import InputError, load_task
from minddial.orchestration import score
from support.data import corpus

TASK = load_task("reviewers")
DIAGONAL = [[n, n] for n in range(8)]
SHIFTED = [[(n + 1) % 8, n] for n in range(8)]


def say(player, text):
    return {"type": "message", "player": player, "message": {"data": text}}


def propose(player, pairs):
    return {"type": "proposal", "player": player, "proposal_ids": pairs}


def answer(player, accept=True):
    return {"type": "proposal_response", "player": player, "response": {"accept": accept}}


def game(*log, **changes):
    table = [[80 if r == p else 20 for p in range(8)] for r in range(8)]
    masks = {"mask1": [[1] * 8] * 8, "mask2": [[0] * 8] * 8}
    return {"table": table, "scale1": 2.5, "scale2": 7, "action_log": log} | masks | changes


@pytest.fixture
def saved(tmp_path):
    def save(*games, encoding="utf-8", end="\n"):
        path = tmp_path / "corpus.jsonl"
        path.write_bytes("".join(json.dumps(one) + end for one in games).encode(encoding))
        return path

    return save


def test_people_score_what_the_file_says():
    path = corpus("reviewers/optimization_89.jsonl")
    recorded = [json.loads(line)["result"]["norm"] for line in path.read_text().splitlines()]
    shares = [TASK.score(TASK.recorded(one)).measures["share"] for one in TASK.dialogues(path)]
    assert shares == pytest.approx([100 * norm for norm in recorded])
    result = score("reviewers", path)
    assert (result["games"], round(result["share"], 2)) == (89, 91.88)


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n\r\n"), ("utf-16", "\n")]
)
def test_a_game_is_read_however_it_was_saved(saved, encoding, end):
    one = game(
        say(1, "Hi / ok? / Ava \n on Bleu \ud83d"),
        say(1, " ") | {"type": "Message "},
        propose(0, SHIFTED),
        answer(1),
    )
    first, second = TASK.dialogues(saved(one, one, encoding=encoding, end=end))
    assert (first.id, second.id) == (0, 1)
    said, proposal, accepted = first.history
    assert (said.seat, said.utterance, accepted.action.name) == (
        1,
        "Hi. ok? Ava on Bleu ?",
        "accept",
    )
    assert proposal.action.values["BLEU"] == "Daniel Nguyen"


@pytest.mark.parametrize(
    ("log", "share"),
    [
        ([propose(0, SHIFTED), propose(0, DIAGONAL), answer(1)], 100),
        ([propose(0, SHIFTED), propose(1, DIAGONAL), answer(1)], 25),
        ([propose(0, DIAGONAL), answer(1, accept=False)], 0),
    ],
)
def test_an_answer_is_to_the_other_sides_last_proposal(saved, log, share):
    assert score("reviewers", saved(game(*log)))["share"] == share


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (game(table=[[1] * 8] * 7), "table"),
        (game(mask2=[[2] * 8] * 8), "mask2.0.0"),
        (game(scale1=0), "scale1"),
        (game(say(2, "hi")), "player"),
        (game(propose(0, [[0, n] for n in range(8)])), "each reviewer and each paper"),
        (game(propose(0, DIAGONAL), answer(0)), "has not proposed"),
        ([], "the top"),
    ],
)
def test_a_faulty_line_is_named_with_its_field(saved, bad, cause):
    with pytest.raises(InputError, match=f"corpus.jsonl, line 2, .*{cause}"):
        TASK.dialogues(saved(game(), bad))
