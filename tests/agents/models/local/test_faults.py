"""What goes wrong with a local model, and what its user is told."""

import asyncio
import json
import shutil
from pathlib import Path

import pytest

from minddial.agents.models.protocol import ModelSpec, StopRun
from minddial.orchestration import play
from support.calls import Ear, ask, question, with_pool
from support.games import call
from support.tiny_model import save_tiny_model


def test_an_unknown_model_stops_the_run_with_its_name(capsys, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    result = call(capsys, "eval", "casino", "--agent", "hf:nobody/no-such-model", "--json")
    assert result.status == 1
    assert "Cannot load the model 'nobody/no-such-model'" in result.json["error"]
    assert "Traceback" not in result.err


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("hf:./models/gone", "There is no model folder"),
        ("hf:.", "has no config.json"),
        ("hf:a/b,dtype=int8", "bfloat16"),
        ("hf:a/b,device=tpu", "cuda"),
    ],
)
def test_a_bad_spec_is_refused_before_any_game(capsys, spec, words):
    result = call(capsys, "eval", "casino", "--agent", spec)
    assert result.status == 2
    assert words in result.err
    assert not Path("runs").exists()


def test_a_missing_extra_names_the_install_command(capsys, monkeypatch):
    monkeypatch.setattr("minddial.agents.models.local.model.find_spec", lambda name: None)
    result = call(capsys, "play", "casino", "--agent", "hf:a/b")
    assert result.status == 2
    assert "[hf]" in result.err


def test_cut_off_weights_are_called_broken(tiny, tmp_path):
    weights = shutil.copytree(tiny, tmp_path / "copy") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(StopRun, match="is broken"):
        ask(ModelSpec("hf", str(weights.parent)))


def test_missing_weights_are_never_filled_with_random_ones(tiny, tmp_path):
    from safetensors.torch import load_file, save_file

    path = shutil.copytree(tiny, tmp_path / "copy") / "model.safetensors"
    save_file({k: w for k, w in load_file(path).items() if "layers.1.mlp" not in k}, path)
    with pytest.raises(StopRun, match=r"lack model\.layers\.1\.mlp"):
        ask(ModelSpec("hf", str(path.parent)))


def test_a_model_larger_than_memory_is_refused_before_it_is_loaded(tiny, tmp_path):
    path = shutil.copytree(tiny, tmp_path / "huge") / "config.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"intermediate_size": 2**40}))
    with pytest.raises(StopRun, match="more than this machine has"):
        ask(ModelSpec("hf", str(path.parent), device="cpu"))


def test_an_absent_gpu_is_named(tiny):
    with pytest.raises(StopRun, match="no device 'cuda:99'"):
        ask(ModelSpec("hf", tiny, device="cuda:99"))


def test_a_context_too_short_for_the_briefing_stops_the_run_and_names_its_size(tmp_path):
    name = save_tiny_model(tmp_path / "short", max_position_embeddings=64)
    with pytest.raises(StopRun, match="in a context of 64"):
        play("casino", agent=f"hf:{name}")


def limit_memory(monkeypatch, calls):
    from minddial.agents.models.local import engine

    run = engine.run_packed

    def limited(network, pieces, stop):
        if len(pieces) > calls:
            raise RuntimeError("DefaultCPUAllocator: can't allocate memory")
        return run(network, pieces, stop)

    monkeypatch.setattr(engine, "run_packed", limited)


def test_a_batch_too_big_for_memory_shrinks_and_gives_the_same_answers(tiny, monkeypatch):
    async def job(pool):
        model = pool.model(ModelSpec("hf", tiny))
        requests = [question(f"Game {n}", pattern="[a-z]{30}") for n in range(8)]
        return await asyncio.gather(*(model.complete(request, Ear()) for request in requests))

    expected = with_pool(job)
    limit_memory(monkeypatch, calls=2)
    assert with_pool(job) == expected


def test_no_memory_for_a_single_call_stops_the_run_with_advice(tiny, monkeypatch):
    limit_memory(monkeypatch, calls=0)
    with pytest.raises(StopRun, match=r"ran out of memory.*smaller"):
        ask(ModelSpec("hf", tiny))


def test_a_cancelled_call_leaves_the_model_usable(tiny):
    async def job(pool):
        model = pool.model(ModelSpec("hf", tiny))
        ear = Ear(streams=True)
        endless = question(pattern="[a-z]{9000}", max_tokens=2000)
        running = asyncio.create_task(model.complete(endless, ear))
        while not (ear.partials or running.done()):
            await asyncio.sleep(0.01)
        assert running.cancel()
        return await model.complete(question(pattern="(yes|no)"), Ear())

    assert with_pool(job, concurrency=1).text in ("yes", "no")
