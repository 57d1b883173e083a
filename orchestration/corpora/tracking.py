"""Running a mind over recorded dialogues, and marking it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from minddial.agents.models.pool import ModelPool
from minddial.agents.seating import Seating
from minddial.environments import Belief, Beliefs, Dialogue, InputError, Level, Task

from ..game.channel import ask_mind
from ..records.events import Observer


@dataclass(frozen=True)
class TrackedDialogue:
    dialogue: Dialogue[Any]
    beliefs: Sequence[Sequence[Beliefs]]
    """By utterance and seat: what the seat held just after it."""

    def lines(self) -> Iterator[dict[str, object]]:
        for turn, by_seat in enumerate(self.beliefs, start=1):
            for seat, beliefs in enumerate(by_seat):
                line: dict[str, object] = {"dialogue": self.dialogue.id, "turn": turn, "seat": seat}
                second = {str(other): _values(b) for other, b in beliefs.second.items()}
                line["first"] = _values(beliefs.first)
                line["second"] = second if len(by_seat) > 2 else next(iter(second.values()), None)
                if unreadable := [order for order, belief in _orders(beliefs) if belief.unreadable]:
                    line["unreadable"] = list(dict.fromkeys(unreadable))
                yield line | {k: v for k, v in beliefs.posteriors.items() if k not in line}


def mind_seating(task: Task[Any], mind: str | None) -> Seating:
    """A seat that is only there for its mind, which is given like `openai:MODEL,temperature=0`."""
    seating = Seating(task, "baseline" if mind is None else f"baseline,mind={mind}")
    if seating.level is Level.NONE:
        raise InputError("At level=none no mind runs, so there is nothing to mark. Leave it out.")
    seating.check_models()
    return seating


async def track(
    task: Task[Any], dialogue: Dialogue[Any], seating: Seating, pool: ModelPool, observer: Observer
) -> TrackedDialogue:
    """Asks each seat's mind for its beliefs after every utterance."""
    state = task.recorded(dialogue)
    minds = [seating.mind() for _ in state.openings]
    beliefs = []
    for end, played in enumerate(dialogue.history, start=1):
        if not played.utterance:
            continue
        # An action that comes with an utterance follows it, and could give the answer away.
        so_far = (*dialogue.history[: end - 1], replace(played, action=None, feedback=""))
        by_seat = []
        for seat, mind in enumerate(minds):
            assert mind is not None
            view = task.view(replace(state, history=so_far), seat)
            key = f"{dialogue.id}/{seat}/{end}"
            by_seat.append(await ask_mind(mind, view, seating.level, key, pool, observer))
        beliefs.append(by_seat)
    return TrackedDialogue(dialogue, beliefs)


def marks_of(task: Task[Any], tracked: TrackedDialogue) -> Mapping[str, tuple[float, float]]:
    """The numerator and the denominator of each mark, for one dialogue."""
    held = [b for by_seat in tracked.beliefs for one in by_seat for _, b in _orders(one)]
    unreadable = (100 * sum(belief.unreadable for belief in held), len(held))
    return {**task.grade(tracked.dialogue, tracked.beliefs), "unreadable": unreadable}


def _orders(beliefs: Beliefs) -> Iterator[tuple[str, Belief]]:
    if beliefs.first:
        yield "first", beliefs.first
    for belief in beliefs.second.values():
        yield "second", belief


def _values(belief: Belief | None) -> dict[str, str | None] | None:
    return None if belief is None or belief.unreadable else belief.values
