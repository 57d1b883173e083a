"""Each way in which a job cannot start or finish has a message that names the fix."""

from pathlib import Path

import pytest

from minddial.orchestration import evaluate
from support.games import call


@pytest.fixture
def tune(capsys, teacher, tiny):
    def run(*words, task="mutualfriend", data=teacher):
        fixed = ["--data", data, "--model", tiny, "--out", "out", "--max-steps", 2]
        result = call(capsys, "finetune", task, *fixed, "--batch-size", 2, *words)
        assert "MINDDIAL_DEBUG" not in result.err
        return result

    return run


def test_a_missing_extra_names_the_install_command_and_an_export_needs_none(tune, monkeypatch):
    monkeypatch.setattr("minddial.agents.models.local.model.find_spec", lambda name: None)
    result = tune()
    assert (result.status, "[hf]" in result.err) == (2, True)
    assert tune("--export").status == 0


def test_an_empty_corpus_is_refused_before_anything_is_written(tune):
    Path("empty.json").write_text("[]")
    result = tune(data="empty.json")
    assert (result.status, "empty.json" in result.err) == (2, True)
    assert not Path("out").exists()


def test_a_filter_that_leaves_nothing_says_how_to_keep_more(tune):
    evaluate("mutualfriend", games=2, out="won")
    result = tune("--outcome", "failure", data="won")
    assert (result.status, "--outcome all" in result.err) == (2, True)


def test_a_run_of_another_task_is_named_as_such(tune):
    result = tune(task="casino")
    assert (result.status, "holds games of mutualfriend" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--share", 0], "share cannot be '0'"),
        (["--learning-rate", "nan"], "learning_rate cannot be"),
        (["--mind", "oracle"], "bayes"),
        (["--stage1-steps", 0, "--stage2-steps", 0], "nothing to do"),
        (["--recipe", "typo.toml"], "batch_size"),
        (["--out", "."], "holds other files"),
    ],
)
def test_bad_settings_are_refused(tune, words, message):
    Path("typo.toml").write_text("bach_size = 4")
    result = tune(*words)
    assert result.status == 2
    assert message in result.err


def test_running_out_of_memory_gives_advice_and_can_be_retried(tune, monkeypatch):
    import torch

    with monkeypatch.context() as patch:
        # A real refusal by torch's allocator, which is no MemoryError.
        patch.setattr(torch.Tensor, "backward", lambda loss: torch.empty(2**58))
        result = tune()
    assert result.status == 1
    assert "ran out of memory" in result.err
    assert "--max-length" in result.err
    assert tune().status == 0


def test_training_that_cannot_fit_in_memory_is_refused_before_the_system_kills_it(
    tune, tiny, monkeypatch
):
    room = 3 * Path(tiny, "model.safetensors").stat().st_size
    monkeypatch.setattr("minddial.agents.models.local.loading.physical_memory", lambda: room)
    result = tune("--method", "full")
    assert (result.status, "--method lora" in result.err) == (1, True)
    assert tune("--method", "lora", "--rank", 1).status == 0


def test_a_diverging_loss_saves_no_model(tune):
    result = tune("--learning-rate", "1e30", "--method", "full")
    assert (result.status, "lower learning rate" in result.err) == (1, True)
    assert not Path("out/config.json").exists()


def test_a_damaged_checkpoint_is_named_and_kept(tune, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("minddial.agents.training.learner.Learner.save", lambda *given: 1 / 0)
        patch.setenv("MINDDIAL_DEBUG", "1")
        with pytest.raises(ZeroDivisionError):
            tune()
    checkpoint = Path("out/training/checkpoint.pt")
    checkpoint.write_bytes(checkpoint.read_bytes()[:500])
    result = tune()
    assert (result.status, "is damaged" in result.err) == (2, True)
    assert checkpoint.exists()
