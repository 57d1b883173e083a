"""The input of a fine-tuned speaker. Training and play both build it here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from minddial.environments import Belief, Beliefs, Estimate, Move, Played, Task, View
from minddial.environments.slots import labelled

from ..prompting.transcript import witnesses
from .lookup import first_unanswered, look_up
from .responses import one_line, slots_of, write_action, write_response, write_seats

Layout = Literal["paper", "compact", "lookup"]
SURE = 0.9


@dataclass(frozen=True, slots=True)
class _Line:
    speaker: int
    text: str


@dataclass(frozen=True, slots=True)
class _Held:
    speaker: int
    slots: str
    graded: str


def write_input(
    task: Task[Any],
    layout: Layout,
    view: View,
    beliefs: Beliefs,
    fits: Callable[[str], bool] | None = None,
) -> str:
    """The input, less as many of its oldest turns as it takes to fit. Nothing else is dropped.

    All of it comes from `view` and `beliefs`. The task lends only its reader, for `lookup`.
    """
    orders = {view.seat: beliefs.first, **beliefs.second}
    held = [
        _Held(_speaker(view, seat), _slots(view, belief, _plain), _slots(view, belief, _graded))
        for seat, belief in orders.items()
        if belief is not None
    ]
    likeliest = {
        name: _likeliest(chances) for name, chances in beliefs.posteriors.items() if chances
    }
    table = [[one_line(cell) for cell in row] for row in (view.table.columns, *view.table.rows)]
    shown = view.history[first_unanswered(view) :] if layout == "lookup" else view.history
    lookups = look_up(task, view) if layout == "lookup" else []
    dialogue = [line for played in shown if (line := _line(view, played)).text]
    tags = [chr(ord("A") + index) for index in range(len(view.names))]
    offered = _offered(view)
    for first in range(len(dialogue) + 1):
        text = _template(layout).render(
            beliefs=held,
            likeliest=likeliest,
            table=table,
            dialogue=dialogue[first:],
            tags=tags,
            offered=offered,
            lookups=lookups,
        )
        if fits is None or fits(text):
            break
    return text


@cache
def _template(layout: Layout) -> Template:
    loader = FileSystemLoader(Path(__file__).with_name("layouts"))
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True)
    return environment.get_template(f"{layout}.jinja")


def _speaker(view: View, seat: int) -> int:
    """Seats are counted from the one that is about to speak."""
    return (seat - view.seat) % len(view.names)


def _line(view: View, played: Played) -> _Line:
    text = write_response(view, Move(played.utterance, to=played.to))
    if played.action:
        # Every share in the input is this seat's first, as in its beliefs.
        text += f"\n{write_action(view, played.action, mirrored=played.seat != view.seat)}"
    if played.feedback:
        text += f"\n({one_line(played.feedback)})"
    for row in played.rows:
        text += f"\n+ {' | '.join(map(one_line, row))}"
    if text and (onlookers := witnesses(view, played)) is not None:
        text += f"\n(seen by{write_seats(view, onlookers) or ' no other'})"
    return _Line(_speaker(view, played.seat), text)


def _offered(view: View) -> str:
    """This seat's side of a split that has just been put to it.

    A small model is very slow to learn that `0/3` is worse than `3/0`: they have the same tokens.
    """
    last = view.history[-1] if view.history else None
    if last is None or last.action is None or last.seat == view.seat:
        return ""
    own = {
        slot.name: slot.mirror(last.action.values.get(slot.name, "")).partition("/")[0]
        for slot in slots_of(view, last.action)
        if slot.total is not None
    }
    listed = ", ".join(f"{count} {name}" for name, count in own.items() if count not in ("", "0"))
    return listed or ("nothing" if own else "")


def _slots(view: View, belief: Belief, write: Callable[[Estimate], str]) -> str:
    if belief.unreadable:
        return "unreadable"
    texts = {s.name: one_line(write(belief.slots.get(s.name, Estimate()))) for s in view.slots}
    if labelled(view.slots):
        return ", ".join(f"{name}:{text}" for name, text in texts.items())
    return " | ".join(texts.values())


def _likeliest(chances: Mapping[str, float]) -> str:
    best = Estimate(max(chances, key=chances.__getitem__), chances)
    return one_line(_graded(best).replace("|", " | "))


def _plain(estimate: Estimate) -> str:
    return estimate.value or "unknown"


def _graded(estimate: Estimate) -> str:
    """The value, with a question mark unless the mind is sure of it."""
    doubted = estimate.value and estimate.probabilities.get(estimate.value, 1) < SURE
    return _plain(estimate) + ("?" if doubted else "")
