"""Trains the first seat of a task with TRL's GRPOTrainer, against the planner.

    pip install ".[rl]"
    python examples/rl/grpo.py --out runs/grpo --minutes 55

Then it plays scenarios that it never trained on, with and without the trained LoRA adapter, and
prints the paired differences. Run it again with the same folder to go on from the last checkpoint.
"""

import argparse
import json
import os
import time
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

# TRL's trainers send a usage report to the Hugging Face Hub, unless this is set before the imports.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

import numpy as np
import torch
from datasets import Dataset
from peft import LoraConfig
from scipy import stats
from transformers import AutoConfig, TrainerCallback
from transformers.trainer_utils import get_last_checkpoint
from trl import GRPOConfig, GRPOTrainer

from minddial.orchestration import aec_env

GROUP = 8
"""How many games on one scenario are compared with each other."""
TRAINED_LAYERS = 10
"""Only the top layers get an adapter, which saves most of the backward pass on a CPU."""


@dataclass
class Episode:
    """One game as a single sequence of tokens."""

    prompt: list[int]
    completion: list[int] = field(default_factory=list)
    mask: list[int] = field(default_factory=list)
    """For each token of the completion, 1 if the model wrote it, and 0 if the game did."""
    replies: list[str] = field(default_factory=list)
    reward: float = 0.0
    success: bool = False

    def add(self, tokens, own):
        self.completion += tokens
        self.mask += [int(own)] * len(tokens)


def make_env(task):
    return aec_env(task, [None], agent="planner", truthfulness=0.5, belief_change=1.0)


def chat_text(tokenizer, *texts):
    """Messages of the user and the assistant in turn, up to the start of the next reply."""
    roles = ["user", "assistant"] * len(texts)
    chat = [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]
    return tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)


def between_replies(tokenizer, reply, news):
    """The tokens that close a reply, give the news, and open the next reply."""
    text = chat_text(tokenizer, "...", "<REPLY>", news).partition("<REPLY>")[2]
    if reply[-1] == tokenizer.eos_token_id:
        text = text.removeprefix(tokenizer.eos_token)
    return tokenizer.encode(text, add_special_tokens=False)


def generate(model, tokenizer, sequences, max_tokens, sample):
    """The next reply to each sequence, with its end token if it got that far."""
    batch = tokenizer.pad({"input_ids": sequences}, padding_side="left", return_tensors="pt")
    sampling = {"do_sample": True, "temperature": 1.0, "top_k": 0, "top_p": 1.0}
    with torch.no_grad():
        output = model.generate(
            **batch.to(model.device),
            **(sampling if sample else {"do_sample": False}),
            max_new_tokens=max_tokens,
            use_cache=True,
        )
    end = tokenizer.eos_token_id
    replies = output[:, batch["input_ids"].shape[1] :].tolist()
    return [reply[: reply.index(end) + 1] if end in reply else reply for reply in replies]


def play_episodes(model, tokenizer, envs, seeds, max_tokens, sample=True):
    """Plays one game for each seed, side by side, so that the model answers in batches."""
    episodes = []
    for env, seed in zip(envs, seeds, strict=False):
        env.reset(seed=seed)
        opening = chat_text(tokenizer, env.last()[0]["text"])
        episodes.append(Episode(tokenizer.encode(opening, add_special_tokens=False)))
    games = list(zip(envs, episodes, strict=False))
    while playing := [(env, episode) for env, episode in games if env.game is None]:
        sequences = [episode.prompt + episode.completion for _, episode in playing]
        replies = generate(model, tokenizer, sequences, max_tokens, sample)
        for (env, episode), reply in zip(playing, replies, strict=True):
            episode.add(reply, own=True)
            episode.replies.append(tokenizer.decode(reply, skip_special_tokens=True))
            env.step(episode.replies[-1])
            observation, reward, ended, out_of_turns, info = env.last()
            episode.reward += reward
            if ended or out_of_turns:
                episode.success = info["measures"]["success"]
            else:
                episode.add(between_replies(tokenizer, reply, observation["news"]), own=False)
    return episodes


def seeds_by_opening(task, count):
    """Seeds whose games all open differently, so that no test scenario is trained on."""
    seeds = {}
    with closing(make_env(task)) as env:
        for seed in range(count):
            env.reset(seed=seed)
            seeds.setdefault(env.last()[0]["text"], seed)
    return seeds


class TimeLimit(TrainerCallback):
    def __init__(self, minutes):
        self.end = time.monotonic() + 60 * minutes

    def on_step_end(self, args, state, control, **unused):
        if time.monotonic() > self.end:
            control.should_training_stop = control.should_save = True


def game_reward(reward, **unused):
    return reward


def train(options, envs, seeds):
    def rollout(prompts, trainer):
        # The trainer's sampler has already repeated each prompt GROUP times.
        chosen = [seeds[prompt] for prompt in prompts]
        episodes = play_episodes(
            trainer.model, trainer.processing_class, envs, chosen, options.max_tokens
        )
        return {
            "prompt_ids": [episode.prompt for episode in episodes],
            "completion_ids": [episode.completion for episode in episodes],
            "env_mask": [episode.mask for episode in episodes],
            "logprobs": None,  # The trainer works them out, since its own model did the sampling.
            "reward": [episode.reward for episode in episodes],
        }

    layers = range(AutoConfig.from_pretrained(options.model).num_hidden_layers)
    trainer = GRPOTrainer(
        options.model,
        reward_funcs=game_reward,
        rollout_func=rollout,
        train_dataset=Dataset.from_dict({"prompt": list(seeds)}),
        peft_config=LoraConfig(
            r=16,
            lora_alpha=32,
            target_modules=rf".*\.({'|'.join(map(str, layers[-TRAINED_LAYERS:]))})\..*_proj",
            task_type="CAUSAL_LM",
        ),
        callbacks=[TimeLimit(options.minutes)],
        args=GRPOConfig(
            str(options.out),
            max_steps=options.steps,
            learning_rate=5e-4,
            lr_scheduler_type="constant",
            num_generations=len(envs),
            per_device_train_batch_size=len(envs),
            model_init_kwargs={"dtype": "float32"},
            bf16=False,
            use_cpu=not torch.cuda.is_available(),
            gradient_checkpointing=False,
            logging_steps=1,
            save_steps=5,
            save_total_limit=2,
            report_to="none",
        ),
    )
    trainer.train(resume_from_checkpoint=get_last_checkpoint(options.out))
    trainer.save_model()
    return trainer


def paired(before, after):
    """Both means, and the mean difference with its 95% t interval."""
    gains = np.subtract(after, before, dtype=float)
    margin = stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains)
    figures = np.mean(before), np.mean(after), gains.mean(), *(gains.mean() + margin * np.r_[-1, 1])
    names = "before", "after", "difference", "low", "high"
    return {name: round(float(figure), 3) for name, figure in zip(names, figures, strict=True)}


def compare(trainer, envs, seeds, max_tokens):
    """Plays every seed with the likeliest tokens, without the adapter and then with it."""
    model, tokenizer = trainer.model.eval(), trainer.processing_class

    def play_all():
        batches = (seeds[start : start + len(envs)] for start in range(0, len(seeds), len(envs)))
        played = (play_episodes(model, tokenizer, envs, b, max_tokens, False) for b in batches)
        return [episode for batch in played for episode in batch]

    with model.disable_adapter():
        before = play_all()
    after = play_all()
    return {
        "scenarios": len(seeds),
        "reward": paired([e.reward for e in before], [e.reward for e in after]),
        "success": paired([e.success for e in before], [e.success for e in after]),
        "games": [
            {"seed": seed, "before": [b.reward, *b.replies], "after": [a.reward, *a.replies]}
            for seed, b, a in zip(seeds, before, after, strict=True)
        ],
    }


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, required=True, help="the folder for the adapter")
    parser.add_argument("--task", default=str(Path(__file__).with_name("pet_hotel.py")))
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=1000, help="stop after this many steps")
    parser.add_argument("--minutes", type=float, default=55, help="or after this many minutes")
    parser.add_argument("--group", type=int, default=GROUP, help="games in one step")
    parser.add_argument("--max-tokens", type=int, default=20, help="the length of one reply")
    parser.add_argument("--tests", type=int, default=100, help="unseen scenarios to test on")
    options = parser.parse_args(arguments)

    seeds = list(seeds_by_opening(options.task, 10 * options.tests).items())
    if not 2 <= options.tests < len(seeds):
        parser.error(f"--tests must be 2 or more, and below the {len(seeds)} scenarios found.")
    options.out.mkdir(parents=True, exist_ok=True)
    envs = [make_env(options.task) for _ in range(options.group)]
    start = time.process_time()
    trainer = train(options, envs, dict(seeds[options.tests :]))
    spent = {"steps": trainer.state.global_step, "cpu_minutes": (time.process_time() - start) / 60}
    tests = [seed for _, seed in seeds[: options.tests]]
    result = spent | compare(trainer, envs, tests, options.max_tokens)
    for env in envs:
        env.close()
    (options.out / "result.json").write_text(json.dumps(result, indent=1))
    print(json.dumps({name: value for name, value in result.items() if name != "games"}))


if __name__ == "__main__":
    main()
