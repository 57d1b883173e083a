"""Games on a local model, against a plain `generate` loop on the same prompts.

    python benchmarks/local_speed.py

The games are played first, with the paper's prompted player, and every call is noted. The loop
then answers those calls one at a time, greedily, in float32, under the same grammar and token
limit. Neither time includes loading the model.
"""

import argparse
import tempfile
import time
from unittest.mock import patch

import torch

from minddial.agents.models.local import loading
from minddial.agents.models.local.engine import InferenceEngine
from minddial.agents.models.local.generation import Vocabulary
from minddial.agents.models.local.model import LocalModel
from minddial.agents.models.protocol import ModelSpec
from minddial.orchestration import evaluate

ROUNDING = 1e-3
"""Two tokens whose logits are closer than this are a tie."""


def play(args):
    """The seconds that the games took, and each request with its reply."""
    calls, complete = [], LocalModel.complete

    async def noted(model, request, listener):
        calls.append((request, reply := await complete(model, request, listener)))
        return reply

    engine = InferenceEngine.acquire(ModelSpec("hf", args.model, device="cpu"))
    with tempfile.TemporaryDirectory() as out, patch.object(LocalModel, "complete", noted):
        began = time.perf_counter()
        result = evaluate(
            args.task,
            agent=f"hf:{args.model},temperature=0,device=cpu",
            games=args.games,
            max_turns=args.turns,
            concurrency=2 * args.games,
            out=out,
        )
        seconds = time.perf_counter() - began
    engine.release()
    if result["errors"]:
        raise SystemExit(f"{result['errors']} games met an error.")
    return seconds, calls


class Grammar:
    """A logits processor for the request's grammar. It notes the closest choice that it saw."""

    def __init__(self, matcher, start):
        self.matcher, self.start, self.closest = matcher, start, float("inf")

    def __call__(self, tokens, logits):
        if self.matcher is not None:
            if tokens.shape[1] > self.start:
                self.matcher.consume_token(int(tokens[0, -1]))
            bias = torch.frombuffer(bytearray(self.matcher.compute_logit_bias()), dtype=torch.uint8)
            logits = logits.masked_fill(bias[: logits.shape[1]] == 0, -torch.inf)
        best, second = logits[0].topk(2).values
        self.closest = min(self.closest, float(best - second))
        return logits


def loop(args, requests):
    """The seconds that the loop took, and each answer with its closest choice."""
    network = loading.load_network(args.model, "cpu", "float32")
    vocabulary = Vocabulary(network, loading.load_tokenizer(args.model))
    guide, answers = vocabulary.guide, []
    began = time.perf_counter()
    for request in requests:
        tokens = vocabulary.encode(request)
        grammar = Grammar(vocabulary.matcher(request), len(tokens))
        whole = network.generate(
            torch.tensor([tokens]),
            max_new_tokens=request.max_tokens,
            do_sample=False,
            logits_processor=[grammar],
        )
        written = [t for t in whole[0, len(tokens) :].tolist() if t not in vocabulary.ends]
        answers.append((guide.decode_str(written), grammar.closest))
    return time.perf_counter() - began, answers


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--task", default="mutualfriend")
    parser.add_argument("--games", type=int, default=16)
    parser.add_argument("--turns", type=int, default=1, help="the turn limit of a game")
    args = parser.parse_args()
    ours, calls = play(args)
    read, written = (
        sum(getattr(r, n) for _, r in calls) for n in ("input_tokens", "output_tokens")
    )
    print(f"{args.games} games, {len(calls)} calls, {read} tokens in and {written} out")
    print(
        f"MindDial, the whole games: {ours:.1f} s on {torch.get_num_threads()} threads", flush=True
    )
    plain, answers = loop(args, [request for request, _ in calls])
    print(f"generate, the calls alone: {plain:.1f} s")
    print(f"Speed-up: {plain / ours:.2f} times")
    other = [
        (reply.text, text, closest)
        for (_, reply), (text, closest) in zip(calls, answers, strict=True)
        if reply.text != text
    ]
    ties = sum(closest < ROUNDING for _, _, closest in other)
    print(f"The same answer: {len(calls) - len(other)} of {len(calls)}; {ties} others had a tie")
    for text, expected, closest in other:
        print(f"  {text!r}, against {expected!r} (closest logits {closest:.2g} apart)")


if __name__ == "__main__":
    main()
