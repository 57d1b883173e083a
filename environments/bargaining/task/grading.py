"""Marks for a mind that has followed a recorded negotiation. Labels come from the record alone."""

import math
from collections.abc import Collection, Mapping, Sequence

from ... import Belief, Beliefs, Played
from .splits import SETTLED

Marks = dict[str, tuple[float, float]]
_WEIGHTS = (5, 4, 3, 2, 1)


def grade_deal(
    history: Sequence[Played],
    beliefs: Sequence[Sequence[Beliefs]],
    closing: str,
    by: Collection[int] = (0, 1),
) -> Marks:
    """Marks the other seat's beliefs just before the first split is put on record.

    `deal_reading` is whether it thought that the maker expected that split. `deal_agreed` is
    whether it took some split as agreed, and `agreed_submitted` whether that was the one.
    """
    turns = 0
    for played in history:
        if played.action and played.action.name == closing and played.seat in by:
            held = beliefs[turns - 1][1 - played.seat].second.get(played.seat) if turns else None
            if held is None:
                return {}
            mirrored = {i: "/".join(v.split("/")[::-1]) for i, v in played.action.values.items()}
            marks: Marks = {"deal_reading": (100.0 * (held.values == mirrored), 1)}
            return marks | _grade_agreement(beliefs[turns - 1][1 - played.seat].first, mirrored)
        turns += bool(played.utterance)
    return {}


def _grade_agreement(first: Belief | None, submitted: Mapping[str, str]) -> Marks:
    """Only a mind that gives probabilities can say that a split is agreed."""
    if first is None or not all(estimate.probabilities for estimate in first.slots.values()):
        return {}
    chances = (e.probabilities.get(e.value or "", 0.0) for e in first.slots.values())
    if min(chances, default=0.0) < SETTLED:
        return {"deal_agreed": (0.0, 1)}
    return {"deal_agreed": (100.0, 1), "agreed_submitted": (100.0 * (first.values == submitted), 1)}


def grade_priorities(
    history: Sequence[Played], beliefs: Sequence[Sequence[Beliefs]], rankings: Sequence[str]
) -> Marks:
    """Each seat's posterior on the other's ranking, after that one's first five utterances."""
    speakers = [played.seat for played in history if played.utterance]
    marks: Marks = {}
    for seat, truth in enumerate(rankings):
        spoken = [turn for turn, speaker in enumerate(speakers) if speaker == seat]
        for weight, turn in zip(_WEIGHTS, spoken, strict=False):
            if posterior := beliefs[turn][1 - seat].posteriors.get("priorities"):
                for name, mark in _marks(posterior, truth).items():
                    total, weights = marks.get(name, (0.0, 0.0))
                    marks[name] = total + weight * mark, weights + weight
    return marks


def _marks(posterior: Mapping[str, float], truth: str) -> dict[str, float]:
    tops: dict[str, float] = {}
    for ranking, chance in posterior.items():
        top = ranking.split(">")[0]
        tops[top] = tops.get(top, 0.0) + chance
    right = posterior.get(truth, 0.0)
    squares = (1 - right) ** 2 + sum(p * p for name, p in posterior.items() if name != truth)
    return {
        "priority_exact": 100 * _credit(posterior, truth),
        "priority_top": 100 * _credit(tops, truth.split(">")[0]),
        "priority_brier": squares / math.factorial(truth.count(">") + 1),
        "priority_log_loss": -math.log(max(right, 1e-6)),
        # A calibrated mind is as confident as it is exact.
        "priority_confidence": 100 * max(posterior.values()),
    }


def _credit(chances: Mapping[str, float], truth: str) -> float:
    """1 if the truth is likeliest. A tie shares the credit, as a guess among equals would."""
    best = [name for name, p in chances.items() if math.isclose(p, max(chances.values()))]
    return (truth in best) / len(best)
