import json
import shutil
from pathlib import Path
from random import Random

import pytest

from minddial.agents.minds.encoder.folder import MANIFEST, read_manifest
from minddial.environments import InputError, Level
from minddial.orchestration import beliefs, finetune_encoder, play
from minddial.orchestration.cli import main
from support.camping import CASINO, corpus_entry, heard, write_corpus
from support.data import ROOT

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SAMPLE = ROOT / "tests" / "samples" / "encoder-v1"
NAMES = ("Water", "Firewood", "Food")


def riddles(path):
    """Dialogues in which the top item is given away in words that no rule or weight knows."""
    rankings = [tuple(Random(number).sample(NAMES, 3)) for number in range(24)]
    return write_corpus(
        path,
        *(
            corpus_entry(number, [(0, f"{r[0]} zork"), (1, f"{r[2]} zork")], r)
            for number, r in enumerate(rankings)
        ),
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    data = riddles(folder / "riddles.json")
    settings = {"validation": 25, "epochs": 1, "learning_rate": 3e-4}
    return data, finetune_encoder("casino", data, folder / "mind", MINILM, **settings)


@pytest.mark.slow
def test_a_few_steps_teach_the_real_encoder_to_read_and_take_a_seat(trained, tmp_path):
    data, result = trained
    folder, losses = Path(result["out"]), result["losses"]
    assert losses["calibrated"] <= losses["trained"] < losses["untrained"]
    assert f"| steps | {18 // 3} |" in (folder / "README.md").read_text("utf-8")

    marks, plain = (beliefs("casino", data, mind)["marks"] for mind in (result["mind"], "bayes"))
    assert marks["priority_log_loss"] < plain["priority_log_loss"] - 0.1
    game = play("casino", [f"planner,mind={result['mind']}"])
    assert game.history[-1].action.name == "accept"

    broken = shutil.copytree(folder, tmp_path / "broken")
    (broken / "head.safetensors").write_bytes(b"half a file")
    with pytest.raises(InputError, match=r"head\.safetensors is damaged"):
        beliefs("casino", data, f"encoder:{broken}")


def test_a_renamed_lesson_still_points_at_the_speakers_top_item(tmp_path):
    path = write_corpus(tmp_path / "c.json", corpus_entry(1, [(0, "We want watr, not fire wood")]))
    (dialogue,), firsts = CASINO.dialogues(path), set()
    for seed in range(20):
        example = CASINO.curriculum().example(dialogue, Random(seed))
        (text, spans), choice = example.passages[0], example.choices[0]
        ((start, end),) = spans[choice.options[choice.answer][0].subject]
        assert text[start:end] == text.split()[2]
        firsts.add(text[start:end])
    assert firsts == {"water", "wood", "food"}


def test_the_encoders_scores_feed_the_same_inference():
    def scorer(passage):
        return [[0, 9, 9, 0, 0, 0], [9, 0, 0, 0, 0, 9], [0, 0, 0, 9, 0, 0]]

    held = CASINO.curriculum().tracker(scorer).beliefs(heard("So cold!"), Level.BOTH)
    assert held.posteriors["priorities"]["firewood>food>water"] > 0.9
    second = held.second[1].values
    assert (second["water"], second["firewood"]) == ("3/0", "0/3")


def test_the_first_format_of_manifest_opens():
    manifest = read_manifest(SAMPLE, CASINO)
    assert (manifest.version, manifest.base) == (1, MINILM)
    assert "mind=encoder:THIS_FOLDER" in manifest.card()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer MindDial"),
        ({"task": "meeting"}, "trained for 'meeting'"),
        ({"labels": ["High"]}, "Train it again"),
        ({"steps": "many"}, "damaged at steps"),
        ({}, "head.safetensors"),
    ],
)
def test_a_folder_that_does_not_fit_is_refused(tmp_path, change, cause):
    stored = json.loads((SAMPLE / MANIFEST).read_text("utf-8"))
    (tmp_path / MANIFEST).write_text(json.dumps(stored | change))
    with pytest.raises(InputError, match=cause):
        play("casino", [f"planner,mind=encoder:{tmp_path}"])


@pytest.mark.parametrize(
    ("task", "words", "cause"),
    [
        ("meeting", [], "nothing for an encoder to learn"),
        ("casino", ["--rank", "4"], "Unknown setting 'rank'"),
        ("casino", ["--export"], "--export is for speakers"),
        ("casino", ["--epochs", "0"], "epochs cannot be '0'"),
        ("casino", ["--out", "."], "holds other files"),
        ("casino", ["--data", "absent.json"], "no file absent.json"),
    ],
)
def test_a_job_that_cannot_work_is_refused_and_leaves_nothing(tmp_path, capsys, task, words, cause):
    data = riddles(tmp_path / "riddles.json")
    command = ["finetune", task, "--encoder", MINILM, "--data", str(data), "--out", "mind", *words]
    assert main(command) == 2
    assert cause in " ".join(capsys.readouterr().err.split())
    assert list(tmp_path.iterdir()) == [data]
