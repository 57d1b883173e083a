"""The GRPO example."""

import json
import runpy
from pathlib import Path

import pytest

from support.data import ROOT

pytestmark = pytest.mark.slow
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(ROOT / "examples" / "rl" / "grpo.py"))


def test_only_the_models_own_tokens_carry_a_loss(example):
    import torch
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    script = ["/dance<|im_end|>", "Who else is", "/select 1<|im_end|>"]
    replies = iter(script)

    class Scripted:
        device = "cpu"

        def generate(self, input_ids, **unused):
            reply = tokenizer.encode(next(replies), add_special_tokens=False)
            return torch.cat([input_ids, torch.tensor([reply])], dim=1)

    env = example["aec_env"]("mutualfriend", [None, "planner"], max_turns=2)
    (episode,) = example["play_episodes"](Scripted(), tokenizer, [env], [0], max_tokens=9)
    own = [token for token, mask in zip(episode.completion, episode.mask, strict=True) if mask]
    assert tokenizer.decode(own) == "".join(script)
    calls = [event for event in env.game.events if event.kind == "called"]
    chat = [text for call in calls for text in (call.prompt, call.reply)]
    whole = example["chat_text"](tokenizer, *chat[:-1]) + script[-1]
    assert tokenizer.decode(episode.prompt + episode.completion) == whole


def test_a_few_steps_run_on_a_real_model_and_before_stands_beside_after(example):
    example["main"](["--out=run", "--steps=2", "--group=2", "--max-tokens=6", "--tests=2"])
    result = json.loads(Path("run/result.json").read_text())
    assert (result["steps"], result["scenarios"]) == (2, 2)
    gains = [game["after"][0] - game["before"][0] for game in result["games"]]
    assert result["reward"]["difference"] == pytest.approx(sum(gains) / 2, abs=1e-3)
    assert Path("run/adapter_model.safetensors").exists()
