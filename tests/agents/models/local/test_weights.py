"""Which weights are loaded, from where, and how a change in them is noticed."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from minddial.agents.models.protocol import ModelSpec, StopRun
from minddial.agents.models.weights import weights_fingerprint
from minddial.environments import InputError
from minddial.orchestration import evaluate
from support.calls import ask, question

WORDS = question(pattern="[a-z]{30}")


def retrain(folder):
    """Changes one weight near the start of the file."""
    with Path(folder, "model.safetensors").open("r+b") as file:
        file.seek(8 + int.from_bytes(file.read(8), "little"))
        file.write(b"\1\0\0\0")


@pytest.fixture
def folder(tiny, tmp_path, monkeypatch):
    """A model whose file is larger than the part that version 0.1.0 hashed."""
    monkeypatch.setattr("minddial.agents.models.weights._TAIL_BYTES", 1000)
    return str(shutil.copytree(tiny, tmp_path / "model"))


@pytest.mark.parametrize(
    "change", [retrain, lambda folder: Path(folder, "chat_template.jinja").write_text("{{ 1 }}")]
)
def test_any_change_in_a_folder_changes_the_fingerprint_and_the_cache_key(folder, change):
    spec, cache, before = ModelSpec("hf", folder), Path("cache"), weights_fingerprint(folder)
    assert [ask(spec, WORDS, cache=cache).cached for _ in range(2)] == [False, True]
    change(folder)
    assert weights_fingerprint(folder) != before
    assert not ask(spec, WORDS, cache=cache).cached


def test_a_run_with_the_older_fingerprint_resumes_and_then_notices_any_weight(folder):
    def run(games):
        return evaluate(
            "casino", agent=f"hf:{folder},level=none,max_tokens=2", games=games, out="run"
        )

    run(1)
    manifest, fingerprint = Path("run", "run.json"), weights_fingerprint(folder)
    assert fingerprint in manifest.read_text()
    manifest.write_text(manifest.read_text().replace(fingerprint, fingerprint[:16]))
    run(2)
    assert len(Path("run", "games.jsonl").read_text().splitlines()) == 2
    retrain(folder)
    with pytest.raises(InputError, match="weights"):
        run(3)


def test_a_plain_adapter_folder_plays_as_its_merged_model(folder):
    import peft
    from transformers import AutoModelForCausalLM

    config = peft.LoraConfig(target_modules="all-linear", init_lora_weights=False, lora_alpha=64)
    tuned = peft.get_peft_model(AutoModelForCausalLM.from_pretrained(folder), config)
    tuned.save_pretrained("adapter")
    tuned.merge_and_unload().save_pretrained(shutil.copytree(folder, "merged"))
    adapter, merged, base = (
        ask(ModelSpec("hf", n), WORDS).text for n in ("adapter", "merged", folder)
    )
    assert adapter == merged != base
    before = weights_fingerprint("adapter")
    retrain(folder)
    assert weights_fingerprint("adapter") != before


def test_a_mistral_3_checkpoint_loads(folder):
    import transformers

    text = transformers.AutoConfig.from_pretrained(folder).to_dict() | {"model_type": "mistral"}
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    vision = {"model_type": "pixtral", "num_hidden_layers": 1, **sizes}
    config = transformers.Mistral3Config(text_config=text, vision_config=vision)
    transformers.Mistral3ForConditionalGeneration(config).save_pretrained(folder)
    assert ask(ModelSpec("hf", folder), question(pattern="(yes|no)")).text in ("yes", "no")


@pytest.mark.parametrize("model_type", ["t5", "not_invented_yet"])
def test_another_kind_of_model_is_called_unsupported_and_not_broken(folder, model_type):
    Path(folder, "config.json").write_text(json.dumps({"model_type": model_type}))
    with pytest.raises(StopRun, match="is unsupported"):
        ask(ModelSpec("hf", folder))


def test_a_revision_chooses_the_weights_and_its_commit_is_recorded(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    repository = tmp_path / "models--lab--tiny"
    (repository / "refs").mkdir(parents=True)
    for branch, commit in (("main", "a" * 40), ("early", "b" * 40)):
        snapshot = shutil.copytree(tiny, repository / "snapshots" / commit)
        (repository / "refs" / branch).write_text(commit)
    (snapshot / "chat_template.jinja").write_text("Hello")
    spec = ModelSpec("hf", "lab/tiny")
    main, early = ask(spec, WORDS), ask(replace(spec, revision="early"), WORDS)
    assert (main.fingerprint, early.fingerprint) == ("a" * 40, "b" * 40)
    assert early.input_tokens < main.input_tokens
    with pytest.raises(StopRun, match="revision="):
        ask(replace(spec, revision="late"))


def test_a_device_map_goes_to_transformers(tiny):
    plain = ask(ModelSpec("hf", tiny), WORDS).text
    assert ask(ModelSpec("hf", tiny, device_map='{"": "cpu"}'), WORDS).text == plain
    with pytest.raises(StopRun):
        ask(ModelSpec("hf", tiny, device_map='{"": "cuda:99"}'))


def test_a_quantization_that_transformers_lacks_is_named(tiny):
    with pytest.raises(StopRun, match=r"quantization_config=.*Unknown quantization type"):
        ask(ModelSpec("hf", tiny, quantization_config='{"quant_method": "magic"}'))


def test_an_absent_apple_gpu_is_named(tiny, monkeypatch):
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: False)
    with pytest.raises(StopRun, match="no device 'mps'"):
        ask(ModelSpec("hf", tiny, device="mps"))


@pytest.mark.parametrize(
    ("own", "limit"),
    [
        ("0::/", "memory.max"),
        ("0::/slurm/job/step", "slurm/job/memory.max"),
        ("4:memory:/docker/1", "memory/memory.limit_in_bytes"),
    ],
)
def test_a_containers_memory_limit_counts(tiny, tmp_path, monkeypatch, own, limit):
    from minddial.agents.models.local import loading

    (tmp_path / limit).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / limit).write_text("4096\n")
    (tmp_path / "own").write_text(own + "\n")
    monkeypatch.setattr(loading, "_CGROUPS", tmp_path)
    monkeypatch.setattr(loading, "_OWN_CGROUP", tmp_path / "own")
    with pytest.raises(StopRun, match="would run out of memory"):
        ask(ModelSpec("hf", tiny, device="cpu"))
