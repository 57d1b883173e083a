"""Finding the first move at which a lost game's beliefs went wrong.

Players guess wrongly all the time, and mostly recover. So a mistake counts only if it was still
held at the end, and it dates from the first move of its last unbroken stretch.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import permutations, takewhile

from ..records.belief_marks import closest
from ..records.current_beliefs import Key, same
from ..records.graph import belief_label
from ..records.timeline import Timeline, TimelineStep


@dataclass(frozen=True)
class Mistake:
    index: int
    """The position of the move in `Timeline.steps`."""
    sentence: str


def first_mistake(timeline: Timeline) -> Mistake | None:
    score = timeline.game.outcome.score
    if score is None or score.success:
        return None
    found = list(_against_solution(timeline)) if _has_facts(timeline) else []
    found = found or list(_against_each_other(timeline))
    return min(found, key=lambda mistake: mistake.index, default=None)


def why_unmarked(timeline: Timeline) -> str:
    """What to say of a lost game in which `first_mistake` finds nothing."""
    score, last = timeline.game.outcome.score, timeline.steps[-1]
    if score is None or score.success:
        return ""
    pairs, swaying = [], _swaying(timeline)
    if swaying and not any(key in last.beliefs for key in swaying):
        talker, chooser = (timeline.names[seat] for seat in swaying[0])
        return f"No turn is marked, because nothing shows what {talker} thinks {chooser} believes."
    for (seat, about), belief in last.beliefs.items():
        for slot, guess in belief.items():
            if seat != about:
                pairs.append((guess.value, last.value((about, about), slot)))
            elif _has_facts(timeline):
                pairs.append((guess.value, last.solution(seat).get(slot)))
    checked = [held == right for held, right in pairs if held and right]
    if not checked:
        return (
            "No turn is marked, because no belief could be checked. At the end each was absent, "
            "unreadable or unknown, or had nothing to be compared with."
        )
    tally = f"Of the values that could be checked at the end, {sum(checked)} of {len(checked)}"
    rest = " The others were only out of date, or led their holders to no wrong choice."
    return f"No turn is marked. {tally} were right.{'' if all(checked) else rest}"


def _has_facts(timeline: Timeline) -> bool:
    """Where seats score apart, the solution is a fair deal and no fact to be mistaken about."""
    score = timeline.game.outcome.score
    opposed = (score and score.points) or _swaying(timeline)
    return not opposed and any(timeline.steps[-1].truth)


def _choices(timeline: Timeline) -> dict[int, Mapping[str, str]]:
    """The values of each seat's last action that had any."""
    return {p.seat: p.action.values for p in timeline.game.history if p.action and p.action.values}


def _swaying(timeline: Timeline) -> list[tuple[int, int]]:
    """Each seat that only talked, with each that chose and has another right answer than its own.

    The talker loses by misreading the chooser. It would gain nothing if the chooser knew better.
    """
    last, chosen, score = timeline.steps[-1], _choices(timeline), timeline.game.outcome.score
    if score and score.points:
        return []

    def differ(seat: int, other: int, slot: str) -> bool:
        own, theirs = (_truths(last, one, slot) - {None} for one in (seat, other))
        return bool(own and theirs) and own.isdisjoint(theirs)

    return [
        (seat, other)
        for seat, other in permutations(range(len(timeline.names)), 2)
        if seat not in chosen and any(differ(seat, other, slot) for slot in chosen.get(other, ()))
    ]


def _against_solution(timeline: Timeline) -> Iterator[Mistake]:
    acted = _choices(timeline)
    for seat in range(len(timeline.names)):
        chosen = acted.get(seat, {})
        solution = closest(timeline.steps[-1].answers(seat), chosen)
        # A belief lost no game if the seat's last choice left it out, or was right all the same.
        for slot in [name for name in solution if name in chosen] or solution:
            if not same(chosen.get(slot), solution[slot]):
                but = "it is really" if timeline.changing else "the solution has"
                yield from _lasting(timeline, (seat, seat), slot, None, but)


def _against_each_other(timeline: Timeline) -> Iterator[Mistake]:
    """False pictures of another's belief, and in a negotiation own beliefs that differ from it."""
    swaying = _swaying(timeline)
    clashes = not (swaying or _has_facts(timeline))
    for seat, other in swaying or permutations(range(len(timeline.names)), 2):
        but = f"{timeline.names[other]} believes"
        for slot in timeline.slots:
            for key in [(seat, other), *[(seat, seat)] * clashes]:
                yield from _lasting(timeline, key, slot, (other, other), but)


def _lasting(
    timeline: Timeline, key: Key, slot: str, standard: Key | None, but: str
) -> Iterator[Mistake]:
    """The mistake, if a value differs to the end from another belief's, or else from the truth."""
    steps = timeline.steps

    def values(index: int) -> tuple[str | None, str | None]:
        step = steps[index]
        right = step.value(standard, slot) if standard else step.solution(key[0]).get(slot)
        return step.value(key, slot), right

    def is_wrong(index: int) -> bool:
        held, right = values(index)
        return held is not None and right is not None and held != right

    # Between its own moves a belief is merely out of date.
    fresh = [n for n, step in enumerate(steps) if step.fresh and step.seat == key[0]]
    stretch = list(takewhile(is_wrong, reversed(fresh)))
    if not stretch or not is_wrong(len(steps) - 1):
        return
    start = stretch[-1]
    held, right = values(start)
    # In a changing world, the belief may have been true until a move left it behind.
    was_true = (at for at in range(start) if held in _truths(steps[at], key[0], slot))
    move = None if standard else max(was_true, default=None)
    kept = move is not None and all(s.value(key, slot) in (held, None) for s in steps[move:])
    if move is not None and kept and held not in _truths(steps[move + 1], key[0], slot):
        made, name = steps[move + 1].solution(key[0]).get(slot), timeline.names[key[0]]
        yield Mistake(move, f"This makes {slot} = {made}, but {name} believes {held} to the end.")
    else:
        label = belief_label(timeline.names, key)
        yield Mistake(start, f"{label} {slot} = {held}, but {but} {right}. It is never put right.")


def _truths(step: TimelineStep, seat: int, slot: str) -> set[str | None]:
    return {answer.get(slot) for answer in step.answers(seat)}
