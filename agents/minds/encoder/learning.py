"""Training a network on a task's examples."""

import math
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

import torch

from minddial.environments import MindDialError
from minddial.environments.curriculum import EncoderExample, MultipleChoice, Passage

from ...models.local.loading import out_of_memory
from .folder import EncoderSettings
from .network import Network

_HEAD_RATE = 10
"""The head starts from nothing, so it learns this many times faster than the encoder."""
_WARM_UP = 0.06


def train(
    network: Network,
    examples: Callable[[Random], Sequence[EncoderExample]],
    steps: int,
    settings: EncoderSettings,
) -> Iterator[float]:
    """Takes the steps, and yields the loss of each. `examples` gives one epoch's."""
    torch.manual_seed(settings.seed)
    rng, batch_size, learning_rate = (
        Random(settings.seed),
        settings.batch_size,
        settings.learning_rate,
    )
    # Most words never occur in a small corpus, and would be left behind by those that do.
    network.encoder.get_input_embeddings().requires_grad_(False)
    body = [parameter for parameter in network.encoder.parameters() if parameter.requires_grad]
    head = list(network.head.parameters())
    optimizer = torch.optim.AdamW(
        [{"params": body}, {"params": head, "lr": _HEAD_RATE * learning_rate}],
        lr=learning_rate,
        fused=True,
    )
    warm = math.ceil(_WARM_UP * steps)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm, (steps - step) / max(steps - warm, 1))
    )
    # Dropout stays off: it is slow on a CPU, and `calibrate` takes back any overconfidence.
    waiting: list[EncoderExample] = []
    for _ in range(steps):
        if not waiting:
            waiting = list(examples(rng))
            rng.shuffle(waiting)
        batch, waiting = waiting[:batch_size], waiting[batch_size:]
        try:
            loss = _loss(network.scores(_passages(batch)), batch)
            loss.backward()
        except (MemoryError, RuntimeError) as error:
            if not out_of_memory(error):
                raise
            raise MindDialError(
                "Ran out of memory while training. Lower --batch-size, or choose a smaller encoder."
            ) from None
        if not loss.isfinite():
            raise MindDialError("The training diverged. Lower --learning-rate.")
        torch.nn.utils.clip_grad_norm_(body + head, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        yield loss.item()


def calibrate(network: Network, examples: Sequence[EncoderExample]) -> dict[str, float]:
    """Scales each label's scores to fit held-out examples. Returns their loss at each stage."""
    scores = network.read(_passages(examples))
    logs = scores.new_zeros(scores.shape[-1]).requires_grad_()
    optimizer = torch.optim.LBFGS([logs], line_search_fn="strong_wolfe")

    def objective() -> Any:
        optimizer.zero_grad()
        # The pull towards 1 matters where only a few dialogues were held out.
        loss = _loss(scores * logs.exp(), examples) + logs.square().sum() / (4 * len(examples))
        loss.backward()
        return loss

    optimizer.step(objective)
    factors = logs.detach().exp()
    network.rescale(factors)
    stages = {"untrained": 0.0, "trained": 1.0, "calibrated": factors}
    return {name: _loss(scores * factor, examples).item() for name, factor in stages.items()}


def _passages(examples: Sequence[EncoderExample]) -> list[Passage]:
    return [passage for example in examples for passage in example.passages]


def _loss(scores: Any, examples: Sequence[EncoderExample]) -> Any:
    """The weighted mean of the choices' cross-entropies."""
    choices: list[MultipleChoice] = []
    features, first = [], 0
    for example in examples:
        for choice in example.choices:
            for option, listed in enumerate(choice.options):
                place = (len(choices), option)
                features += [
                    (*place, first + c.passage, c.subject, c.label, c.weight) for c in listed
                ]
            choices.append(choice)
        first += len(example.passages)
    most = max(len(choice.options) for choice in choices)
    priors = [list(choice.priors) or [0.0] * len(choice.options) for choice in choices]
    logits = scores.new_tensor([row + [-math.inf] * (most - len(row)) for row in priors])
    *places, strengths = (
        torch.tensor(c, device=scores.device) for c in zip(*features, strict=True)
    )
    logits = logits.index_put(
        tuple(places[:2]), scores[tuple(places[2:])] * strengths, accumulate=True
    )
    answers = torch.tensor([choice.answer for choice in choices], device=scores.device)
    weights = [choice.weight for choice in choices]
    losses = torch.nn.functional.cross_entropy(logits, answers, reduction="none")
    return losses @ scores.new_tensor(weights) / sum(weights)
