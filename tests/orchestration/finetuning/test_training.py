"""Training itself, and the folder that it leaves."""

import json
import shutil
from pathlib import Path

import pytest

from minddial.agents.training.manifest import read_manifest
from minddial.agents.training.packing import pack
from minddial.agents.training.recipe import Recipe
from minddial.environments import InputError
from minddial.environments.files import read_toml
from minddial.orchestration import evaluate, finetune, play
from support.data import ROOT
from support.games import Friends, call, events
from support.real_server import MODEL
from support.tiny_model import save_tiny_model

SAMPLE = ROOT / "tests" / "samples" / "tuned-v1"
TURNS = [("table\nB: Hi\nA thinks x\nA:", " Hello"), ("table\nB: Hi\nA: Hello\nB: So\nA:", " Bye")]


def weights(folder):
    from safetensors.torch import load_file

    return load_file(Path(folder, "model.safetensors"))


def changed(one, other):
    before, now = weights(one), weights(other)
    return {name for name, weight in before.items() if not weight.equal(now[name])}


@pytest.mark.slow
def test_both_stages_lower_a_real_models_loss_and_the_result_takes_a_seat():
    evaluate(Friends(), games=1, out="run")
    recipe = ROOT / "examples" / "finetuning" / "mutualfriend_compact.toml"
    # Each step reads the whole game, so that the steps' losses can be compared.
    settings = {"epochs": 2, "batch_size": 64, "layers": 6, "validation": 0}
    result = finetune(Friends(), "run", "model", recipe=recipe, **settings)
    first, second = (stage["losses"]["training"] for stage in result["stages"])
    assert first[-1] < first[0]
    assert second[-1] < second[0]
    game = play(Friends(), ["hf:model,max_tokens=40"], max_turns=1)
    assert game.outcome.status == "finished"
    assert "A thinks" in events(game, "called", 0)[0].prompt


def test_the_loss_is_on_the_responses_alone_and_sharing_a_prefix_changes_nothing(tiny):
    import torch

    from minddial.agents.training.learner import Learner

    learner = Learner(Recipe(model=tiny, method="full"))
    examples = [learner.encode(*turn) for turn in TURNS]
    expected = 0
    for example, (_, response) in zip(examples, TURNS, strict=True):
        assert learner.tokenizer.decode(example.response) == f"{response}<|end|>"
        ids = torch.tensor([[*example.input, *example.response]])
        labels = torch.tensor([[-100] * len(example.input) + example.response])
        expected += learner.network(ids, labels=labels).loss.item() * len(example.response)
    (shared,) = pack(examples, 100)
    assert learner.branching
    assert shared.branches
    assert learner.loss(shared).item() == pytest.approx(expected, rel=1e-5)


def test_a_short_max_length_cuts_inputs_alike_in_training_and_play(teacher, quick, monkeypatch):
    from minddial.agents.training.learner import Learner

    seen, encode = [], Learner.encode
    monkeypatch.setattr(Learner, "encode", lambda *given: seen.append(given[1:]) or encode(*given))
    finetune("mutualfriend", teacher, "out", **quick, max_length=16, stage1_steps=0)
    assert all(text.endswith("Dialogue:\n[SPEAKER0]") for text, _ in seen)
    assert all("Estimated beliefs" in text for text, _ in seen)
    assert max(len(response) for _, response in seen) > 50
    game = play("mutualfriend", ["planner", "hf:out,max_tokens=4"], max_turns=2)
    assert events(game, "called", 1)[0].prompt.endswith("Dialogue:\n[SPEAKER0]")


@pytest.mark.parametrize("method", ["lora", "full"])
def test_only_the_top_layers_change_and_the_folder_is_an_ordinary_model(teacher, quick, method):
    from transformers import AutoModelForCausalLM

    finetune("mutualfriend", teacher, "out", **quick, method=method, layers=1)
    names = changed(quick["model"], "out")
    assert names
    assert all(name.startswith("model.layers.1.") for name in names)
    assert type(AutoModelForCausalLM.from_pretrained("out")).__name__ == "LlamaForCausalLM"


@pytest.mark.parametrize("stop", [("Stage 1", 2), ("Stage 1", 3), ("Stage 2", 1)])
def test_an_interrupted_job_resumes_to_the_same_weights(teacher, quick, monkeypatch, stop):
    monkeypatch.setattr("minddial.agents.training.trainer.CHECKPOINT_SECONDS", 0)
    steps = []

    def watch(progress):
        if progress.phase.startswith("Stage"):
            steps.append((progress.phase, progress.done))
            if steps[-1] == stop:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        finetune("mutualfriend", teacher, "broken", **quick, on_progress=watch)
    finetune("mutualfriend", teacher, "broken", **quick, on_progress=watch)
    finetune("mutualfriend", teacher, "clean", **quick)
    assert steps == [(f"Stage {stage}", done) for stage in (1, 2) for done in (1, 2, 3)]
    assert not changed("clean", "broken")
    assert changed("clean", quick["model"])


def test_a_folder_with_other_settings_or_data_is_not_overwritten(teacher, quick):
    finetune("mutualfriend", teacher, "out", **quick)
    before = Path("out/model.safetensors").read_bytes()
    evaluate("mutualfriend", games=12, seed=2, out="other")
    with pytest.raises(InputError, match="rank was 16 and is now 4"):
        finetune("mutualfriend", teacher, "out", **quick, rank=4)
    with pytest.raises(InputError, match="data was"):
        finetune("mutualfriend", "other", "out", **quick)
    assert Path("out/model.safetensors").read_bytes() == before


def test_a_model_is_seated_with_the_mind_and_level_of_its_training(teacher, quick):
    finetune("mutualfriend", teacher, "plain", **quick, stage2_steps=0)
    later = quick | {"model": "plain", "stage1_steps": 0, "mind": "mentions", "level": "second"}
    result = finetune("mutualfriend", teacher, "minded", **later)
    assert [stage["number"] for stage in result["stages"]] == [1, 2]
    plain, minded = (
        play("mutualfriend", [f"hf:{name},max_tokens=4"], max_turns=1)
        for name in ("plain", "minded")
    )
    assert "beliefs" not in events(plain, "called", 0)[0].prompt
    beliefs = events(minded, "believed", 0)[0].beliefs
    assert (beliefs.first, list(beliefs.second)) == (None, [1])
    with pytest.raises(InputError, match="fine-tuned for 'mutualfriend', not 'casino'"):
        play("casino", ["hf:minded"])


def test_a_plug_in_task_is_trained_and_its_card_has_data_settings_and_results(capsys, tiny):
    task = f"{ROOT}/examples/plugin/minddial_dice.py"
    evaluate(task, games=8, out="dice-games")
    settings = ["--max-steps", 2, "--batch-size", 4, "--outcome", "all", "--validation", 50]
    words = ["--data", "dice-games", "--model", tiny, "--out", "out", "--games", 1, *settings]
    result = call(capsys, "finetune", task, *words, "--json")
    assert result.status == 0
    assert (result.json["recipe"]["mind"], result.json["self_play"]["games"]) == ("mentions", 1)
    assert list(result.json["stages"][0]["losses"]["validation"]) == ["0", "2"]
    card = Path("out/README.md").read_text(encoding="utf-8")
    for words in ("| 1 | dice-games |", "| batch_size | 4 | 4 |", "| games | 1 |"):
        assert words in card


def test_the_defaults_are_the_papers():
    recipe = Recipe()
    assert (recipe.share, recipe.epochs, recipe.learning_rate, recipe.batch_size) == (
        3,
        1,
        1e-4,
        64,
    )
    assert (recipe.layout, recipe.level) == ("paper", "both")


def test_the_shipped_recipes_load():
    paths = (ROOT / "examples" / "finetuning").glob("*.toml")
    assert {Recipe.of(read_toml(path)).model for path in paths} == {MODEL, "ca-bayes"}


def test_a_stored_manifest_opens_and_a_newer_one_is_refused(tmp_path):
    manifest = read_manifest(SAMPLE)
    assert (manifest.task, manifest.recipe.mind) == ("mutualfriend", "bayes")
    assert [stage.number for stage in manifest.stages] == [1, 2]
    path = shutil.copytree(SAMPLE, tmp_path / "newer") / "minddial.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"version": 2}))
    with pytest.raises(InputError, match="newer MindDial"):
        read_manifest(path.parent)


def test_a_strangers_folder_cannot_choose_code_to_run(tmp_path):
    path = shutil.copytree(SAMPLE, tmp_path / "model") / "minddial.json"
    path.write_text(path.read_text().replace('"bayes"', '"trap.py:Mind"'))
    Path("trap.py").write_text("open('sprung', 'w')")
    with pytest.raises(InputError, match="not trusted to run code"):
        play("mutualfriend", ["hf:model"])
    assert not Path("sprung").exists()


def test_lora_trains_a_model_whose_router_is_a_subclass_of_linear(teacher, quick):
    sizes = {"num_local_experts": 2, "intermediate_size_mlp": 64, "head_dim": 8, "pad_token_id": 0}
    base = save_tiny_model(Path("llama4"), "llama4_text", **sizes)
    finetune("mutualfriend", teacher, "model", **quick | {"model": base, "max_steps": 1})
    trained = changed(base, "model")
    assert any("q_proj" in name for name in trained)
    assert not any("router" in name for name in trained)
