"""What a seat of a named task reads in some lines, and what its planner says to them.

A line that begins with > is the seat's own, and the others are the next seat's.
"""

from dataclasses import replace
from functools import cache
from random import Random

from minddial.environments import Level, Played, load_task
from minddial.environments.general import reader_of
from minddial.environments.general.defaults import strategy_of, tracker_of

from .data import ROOT
from .readings import shown

FILES = {
    "whodunit": "examples/whodunit.py",
    "committee": "examples/committee.py",
    "films": "benchmarks/unseen_tasks.py:FilmNight",
    "flats": "benchmarks/unseen_tasks.py:FlatHunt",
    "drop": "benchmarks/unseen_tasks.py:DeadDrop",
    "cards": "benchmarks/unseen_tasks.py:MissingCard",
    "ferry": "benchmarks/unseen_tasks.py:Ferry",
}


@cache
def opening(name):
    """The task and a seat's first view. The name may end in a seat, as in `persuasion:1`."""
    name, _, seat = name.partition(":")
    task = load_task(f"{ROOT}/{FILES[name]}" if name in FILES else name)
    seat = int(seat or 0)
    return task, task.view(task.start(task.generate(Random("1/0")), opener=seat), seat)


def _after(view, lines):
    other = (view.seat + 1) % len(view.names)
    seats = [view.seat if line[0] == ">" else other for line in lines]
    texts = [line.removeprefix(">").replace("\\n", "\n") for line in lines]
    return replace(view, history=tuple(map(Played, seats, texts)))


def read(name, *lines):
    """The claims of the last line, as the seat's own."""
    task, view = opening(name)
    claims = reader_of(task).meaning(_after(view, lines[:-1]), lines[-1].replace("\\n", "\n"))
    return "; ".join(sorted(map(shown, claims)))


def reply(name, *lines):
    """The planner's move after the lines, and the claims of its words in their order."""
    task, view = opening(name)
    view = _after(view, lines)
    move = strategy_of(task).move(view, tracker_of(task).beliefs(view, Level.BOTH), Random(0))
    return move, [shown(claim) for claim in reader_of(task).read(view, move.utterance)]
