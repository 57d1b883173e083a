"""Marks for a mind, from a dialogue's labels and its true row. No reader has a part in them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import log

from .. import Belief, Beliefs, Dialogue, InputError, Mention, fold
from .scenarios import Scenario

TURNS_SHOWN = 10
"""The log-loss is given for each of this many first turns, as well as over all turns."""
_LEAST = 1e-6


def marks(
    dialogue: Dialogue[Scenario], beliefs: Sequence[Sequence[Beliefs]]
) -> dict[str, tuple[float, float]]:
    """Precision and F1 in percent, if there are labels, and the log-loss in nats."""
    result: dict[str, tuple[float, float]] = {}
    if dialogue.mentions is not None:
        for order, counts in _outcomes(dialogue, dialogue.mentions, beliefs).items():
            hits, wrong, missed = counts["hit"], counts["wrong"], counts["missed"]
            result[f"{order}_precision"] = (100 * hits, hits + wrong)
            result[f"{order}_f1"] = (200 * hits, 2 * hits + wrong + missed)
    friend = "|".join(dialogue.scenario.friend)
    losses = [
        [-log(max(rows.get(friend, 0), _LEAST)) for b in held if (rows := b.posteriors.get("rows"))]
        for held in beliefs
    ]
    if any(losses):
        result["log_loss"] = (sum(map(sum, losses)), sum(map(len, losses)))
        for turn, seats in enumerate(losses[:TURNS_SHOWN], start=1):
            result[f"log_loss_turn_{turn}"] = (sum(seats), len(seats))
    return result


def _outcomes(
    dialogue: Dialogue[Scenario],
    labels: Mapping[int, Sequence[Mention]],
    beliefs: Sequence[Sequence[Beliefs]],
) -> dict[str, Counter[str]]:
    columns = dialogue.scenario.columns
    folded = [fold(name) for name in columns]
    mentioned: list[set[str]] = [set() for _ in columns]
    denied: list[set[str]] = [set() for _ in columns]
    outcomes: dict[str, Counter[str]] = {}
    for turn, held in enumerate(beliefs, start=1):
        for mention in labels.get(turn, ()):
            if fold(mention.slot) not in folded:
                raise InputError(
                    f"A label for turn {turn} of dialogue {dialogue.id} names the slot "
                    f"'{mention.slot[:60]}'. Choose from: {', '.join(columns)}."
                )
            column = folded.index(fold(mention.slot))
            (denied if mention.denied else mentioned)[column].add(fold(mention.value))
        positive = [said - refused for said, refused in zip(mentioned, denied, strict=True)]
        for table, one in zip(dialogue.scenario.tables, held, strict=True):
            if one.first is not None:
                own = [said & {fold(row[n]) for row in table} for n, said in enumerate(positive)]
                outcomes.setdefault("first", Counter()).update(_judged(one.first, columns, own))
            for second in one.second.values():
                outcomes.setdefault("second", Counter()).update(_judged(second, columns, positive))
    return outcomes


def _judged(belief: Belief, columns: Sequence[str], positive: Sequence[set[str]]) -> Iterator[str]:
    """An unreadable belief names no value, and so misses every positive one."""
    for name, labelled in zip(columns, positive, strict=True):
        if value := belief.values.get(name):
            yield "hit" if fold(value) in labelled else "wrong"
        elif labelled:
            yield "missed"
