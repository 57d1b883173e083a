"""Training a network on a task's lessons."""

import math
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

import torch

from minddial.environments import MindDialError
from minddial.environments.curriculum import Lesson, Passage, Quiz

from ...models.local.loading import out_of_memory
from .folder import Settings
from .network import Network

_HEAD_RATE = 10
"""The head starts from nothing, so it learns this many times faster than the encoder."""
_WARM_UP = 0.06


def train(
    network: Network,
    lessons: Callable[[Random], Sequence[Lesson]],
    steps: int,
    settings: Settings,
) -> Iterator[float]:
    """Takes the steps, and yields the loss of each. `lessons` gives one epoch's."""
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
    waiting: list[Lesson] = []
    for _ in range(steps):
        if not waiting:
            waiting = list(lessons(rng))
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


def calibrate(network: Network, lessons: Sequence[Lesson]) -> dict[str, float]:
    """Scales each label's scores to fit held-out lessons. Returns their loss at each stage."""
    scores = network.read(_passages(lessons))
    logs = scores.new_zeros(scores.shape[-1]).requires_grad_()
    optimizer = torch.optim.LBFGS([logs], line_search_fn="strong_wolfe")

    def objective() -> Any:
        optimizer.zero_grad()
        # The pull towards 1 matters where only a few dialogues were held out.
        loss = _loss(scores * logs.exp(), lessons) + logs.square().sum() / (4 * len(lessons))
        loss.backward()
        return loss

    optimizer.step(objective)
    factors = logs.detach().exp()
    network.rescale(factors)
    stages = {"untrained": 0.0, "trained": 1.0, "calibrated": factors}
    return {name: _loss(scores * factor, lessons).item() for name, factor in stages.items()}


def _passages(lessons: Sequence[Lesson]) -> list[Passage]:
    return [passage for lesson in lessons for passage in lesson.passages]


def _loss(scores: Any, lessons: Sequence[Lesson]) -> Any:
    """The weighted mean of the quizzes' cross-entropies."""
    quizzes: list[Quiz] = []
    clues, first = [], 0
    for lesson in lessons:
        for quiz in lesson.quizzes:
            for option, listed in enumerate(quiz.options):
                place = (len(quizzes), option)
                clues += [(*place, first + c.passage, c.subject, c.label, c.weight) for c in listed]
            quizzes.append(quiz)
        first += len(lesson.passages)
    most = max(len(quiz.options) for quiz in quizzes)
    priors = [list(quiz.priors) or [0.0] * len(quiz.options) for quiz in quizzes]
    logits = scores.new_tensor([row + [-math.inf] * (most - len(row)) for row in priors])
    *places, strengths = (torch.tensor(c, device=scores.device) for c in zip(*clues, strict=True))
    logits = logits.index_put(
        tuple(places[:2]), scores[tuple(places[2:])] * strengths, accumulate=True
    )
    answers = torch.tensor([quiz.answer for quiz in quizzes], device=scores.device)
    weights = [quiz.weight for quiz in quizzes]
    losses = torch.nn.functional.cross_entropy(logits, answers, reduction="none")
    return losses @ scores.new_tensor(weights) / sum(weights)
