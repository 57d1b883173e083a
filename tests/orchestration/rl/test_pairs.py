"""Repeats and forks as preference pairs."""

import re
from pathlib import Path

import pytest

from minddial.environments import InputError, Move
from minddial.orchestration import aec_env, evaluate, fork, play, preference_pairs
from support.data import ROOT
from support.tiny_model import save_tiny_model

PETS = str(ROOT / "examples" / "rl" / "pet_hotel.py")


class Moody:
    """Describes its pet in every second repeat, and otherwise says hello."""

    def __init__(self, task):
        pass

    async def speak(self, turn, beliefs):
        return Move(
            "Hello." if turn.repeat % 2 else "I have a {} {}.".format(*turn.view.table.rows[0])
        )


def texts(pair):
    return [pair[key][0]["content"] for key in ("prompt", "chosen", "rejected")]


@pytest.fixture
def repeats():
    grid = {
        "tasks": [PETS],
        "speakers": [Moody],
        "partners": ["planner"],
        "repeats": 4,
        "balanced": False,
    }
    return evaluate(grid, games=3)["run"]


def test_repeats_give_a_pair_where_they_part(repeats):
    pairs = preference_pairs(repeats)
    assert len(pairs) == 3
    for pair in pairs:
        prompt, chosen, rejected = texts(pair)
        assert "|".join(chosen.rstrip(".").split()[-2:]) in prompt and rejected == "Hello."
        assert (pair["score_chosen"], pair["score_rejected"]) == (1, 0)


def test_a_fork_prefers_the_better_words_and_prompts_as_the_environment_does():
    said = play(PETS, out="game").history[0].utterance
    fork("game", turn=1, say="Good morning.", repeats=2, out="fork")
    env = aec_env(PETS)
    env.reset(seed=0)
    assert [*map(texts, preference_pairs("fork"))] == [
        [env.last()[0]["text"], said, "Good morning."]
    ]
    assert texts(preference_pairs("fork", measure="-success")[0])[1] == "Good morning."


def test_games_that_never_part_are_explained_and_nothing_is_written():
    run = evaluate(PETS, games=2)["run"]
    with pytest.raises(InputError, match="Give a fork or a grid with more repeats"):
        preference_pairs(run, "pairs.jsonl")
    assert not Path("pairs.jsonl").exists()


@pytest.mark.slow
def test_trl_trains_on_the_file(repeats):
    from datasets import Dataset
    from trl import DPOConfig, DPOTrainer

    preference_pairs(repeats, "pairs.jsonl")
    save_tiny_model(Path("tiny"))
    settings = DPOConfig("dpo", max_steps=1, use_cpu=True, bf16=False, report_to="none")
    pairs = Dataset.from_json("pairs.jsonl", cache_dir="cache")
    trainer = DPOTrainer("tiny", args=settings, train_dataset=pairs)
    rejected = trainer.processing_class.decode(trainer.train_dataset[0]["rejected_ids"])
    assert rejected.strip().startswith("Hello.")
    # Before the first step the model is its own reference, so the loss is ln 2.
    assert trainer.train().training_loss == pytest.approx(0.693, abs=0.01)


def test_the_manuals_examples_run():
    page = (ROOT / "docs" / "training.md").read_text(encoding="utf-8")
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, {})
    assert "Nice weather today." in Path("pairs.jsonl").read_text()
