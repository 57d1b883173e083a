"""Finding the first move at which a lost game's beliefs went wrong.

Players guess wrongly all the time, and mostly recover. So a mistake counts only if it was still
held at the end, and it dates from the first move of its last unbroken stretch.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations, takewhile

from ..records.current_beliefs import Key, same
from ..records.graph import belief_label
from ..records.timeline import Timeline


@dataclass(frozen=True)
class Mistake:
    index: int
    """The position of the move in `Timeline.steps`."""
    sentence: str


def first_mistake(timeline: Timeline) -> Mistake | None:
    score = timeline.game.outcome.score
    if score is None or score.success:
        return None
    factual = _has_facts(timeline)
    found = list(_against_solution(timeline)) if factual else []
    found = found or list(_against_each_other(timeline, clashes=not factual))
    return min(found, key=lambda mistake: mistake.index, default=None)


def why_unmarked(timeline: Timeline) -> str:
    """What to say of a lost game in which `first_mistake` finds nothing."""
    score, last = timeline.game.outcome.score, timeline.steps[-1]
    if score is None or score.success:
        return ""
    pairs = []
    for (seat, about), belief in last.beliefs.items():
        for slot, guess in belief.items():
            if seat != about:
                pairs.append((guess.value, last.value((about, about), slot)))
            elif _has_facts(timeline):
                pairs.append((guess.value, timeline.solution[seat].get(slot)))
    checked = [held == right for held, right in pairs if held and right]
    if not checked:
        return (
            "No turn is marked, because no belief could be checked. At the end each was absent, "
            "unreadable or unknown, or had nothing to be compared with."
        )
    tally = f"Of the values that could be checked at the end, {sum(checked)} of {len(checked)}"
    rest = " The others were only out of date, or their holders chose rightly all the same."
    return f"No turn is marked. {tally} were right.{'' if all(checked) else rest}"


def _has_facts(timeline: Timeline) -> bool:
    """Where seats score apart, the solution is a fair deal and no fact to be mistaken about."""
    score = timeline.game.outcome.score
    return not (score and score.points) and any(timeline.solution)


def _against_solution(timeline: Timeline) -> Iterator[Mistake]:
    game = timeline.game
    acted = {p.seat: p.action.values for p in game.history if p.action and p.action.values}
    for seat, solution in enumerate(timeline.solution):
        for slot, truth in solution.items():
            # A seat that chose rightly all the same did not lose the game by this belief.
            if not same(acted.get(seat, {}).get(slot), truth):
                yield from _lasting(timeline, (seat, seat), slot, truth, "the solution has")


def _against_each_other(timeline: Timeline, clashes: bool) -> Iterator[Mistake]:
    """False pictures of another's belief, and with `clashes` own beliefs that differ from it."""
    for seat, other in permutations(range(len(timeline.names)), 2):
        but = f"{timeline.names[other]} believes"
        for slot in timeline.slots:
            for key in [(seat, other), *[(seat, seat)] * clashes]:
                yield from _lasting(timeline, key, slot, (other, other), but)


def _lasting(
    timeline: Timeline, key: Key, slot: str, standard: str | Key, but: str
) -> Iterator[Mistake]:
    steps = timeline.steps

    def values(index: int) -> tuple[str | None, str | None]:
        step = steps[index]
        right = standard if isinstance(standard, str) else step.value(standard, slot)
        return step.value(key, slot), right

    def is_wrong(index: int) -> bool:
        held, right = values(index)
        return held is not None and right is not None and held != right

    # Between its own moves a belief is merely out of date.
    fresh = [n for n, step in enumerate(steps) if step.fresh and step.seat == key[0]]
    stretch = list(takewhile(is_wrong, reversed(fresh)))
    if stretch and is_wrong(len(steps) - 1):
        held, right = values(stretch[-1])
        label = belief_label(timeline.names, key)
        yield Mistake(
            stretch[-1], f"{label} {slot} = {held}, but {but} {right}. It is never put right."
        )
