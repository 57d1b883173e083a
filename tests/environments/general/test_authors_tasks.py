"""Tasks as their authors write them, each with a trait that the general parts must cope with."""

from dataclasses import replace

import pytest

from minddial.environments import (
    Action,
    ActionForm,
    GeneralTracker,
    Level,
    Perception,
    Played,
    Score,
    Slot,
    Solutions,
    Table,
    World,
    load_task,
)
from minddial.environments.checker.players import player_notes
from minddial.environments.general.defaults import planner_advice
from minddial.environments.general.tracker import search
from minddial.environments.sightings import last_sightings
from support.checking import Sound, failure
from support.data import ROOT
from support.self_play import self_play
from support.small_tasks import Agreeing, Purse, Swap

Key = type(load_task(str(ROOT / "examples" / "key_and_basket.py")))
COLOURS = Swap.COLOURS


class Marbles(Agreeing):
    """Equal rows, which must be counted."""

    name = "marbles"

    def generate(self, rng) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(rng.choices(("red", "blue"), k=rng.randint(2, 4))) for _ in range(2))

    def table(self, bags, seat):
        return Table(["marble"], [[marble] for marble in bags[seat]])

    def slots(self, table):
        return [Slot("total", range(9))]

    def solution(self, bags, seat):
        return {"total": sum(bag.count("red") for bag in bags)}


class Savings(Purse):
    """Numbers that chance would never hit."""

    seats = 2

    def generate(self, rng) -> tuple[int, ...]:
        return rng.randint(1, 900_000), rng.randint(1, 900_000)

    def slots(self, table):
        return [Slot("total", open=True)]


class Spare(Swap):
    """Any colour that nobody wears will do, if both name the same one."""

    def generate(self, rng) -> tuple[str, ...]:
        return tuple(rng.sample(COLOURS, 4))

    def solution(self, colours, seat):
        return Solutions({"other hat": colour} for colour in colours[2:][:: 1 - 2 * seat])

    def score(self, state):
        named = {values["other hat"] for values in state.latest("enter").values()}
        return Score(len(named) == 1 and named <= set(state.scenario[2:]))


class Flag(Swap):
    """The action's slots have other names than the belief's, and both have the same values."""

    def slots(self, table):
        return [Slot("top", COLOURS), Slot("bottom", COLOURS)]

    def actions(self, table):
        slots = [Slot("upper", COLOURS), Slot("lower", COLOURS)]
        return [ActionForm("enter", "enter the flag", slots, hidden=True)]

    def solution(self, colours, seat):
        return {"top": colours[0], "bottom": colours[1]}

    def score(self, state):
        return Score(
            {tuple(one.values()) for one in state.latest("enter").values()} == {state.scenario}
        )


class Snap(Swap):
    """Each answer is an action of its own."""

    def generate(self, rng) -> tuple[str, str]:
        return rng.choice(COLOURS[:2]), rng.choice(COLOURS[:2])

    def slots(self, table):
        return [Slot("verdict", ("same", "different"))]

    def actions(self, table):
        return [ActionForm(name, f"call {name}", ends=True) for name in ("same", "different")]

    def ending(self, state):
        return "called" if state.history[-1].action else None

    def solution(self, colours, seat):
        return {"verdict": "same" if colours[0] == colours[1] else "different"}

    def score(self, state):
        called = state.history[-1].action if state.history else None
        return Score(called == Action(self.solution(state.scenario, 0)["verdict"]))


class Telegram(Swap, World):
    """No whole sentence fits the budget."""

    max_words = 2


class PointEach(Sound):
    """The points differ only when one seat errs."""

    def score(self, state):
        accused = state.latest("accuse")
        right = [accused.get(seat) == {"thief": state.scenario.culprit} for seat in (0, 1)]
        return Score(all(right), points=tuple(map(int, right)))


class Password(Agreeing):
    """One seat knows a word that the other has never met."""

    name = "password"

    def generate(self, rng) -> str:
        return "".join(rng.choices("bcdfgh123", k=6))

    def table(self, password, seat):
        return Table(["password"], [[password]] * seat)

    def slots(self, table):
        return [Slot("password", open=True)]

    def solution(self, password, seat):
        return {"password": password}


class Relay(Swap, World):
    """Only neighbours hear each other, and only Alice knows the answer."""

    seats = 3

    def table(self, colours, seat):
        return Table(["hat"], [] if seat else [[colours[0]]])

    def perceive(self, before, played, after, seat):
        return Perception() if abs(played.seat - seat) < 2 else None

    def solution(self, colours, seat):
        return {"other hat": colours[0]}


class Guessing(Swap):
    """Talk leaves two answers open, and a wrong guess is no loss."""

    max_turns = 8

    def generate(self, rng) -> tuple[str, str, str]:
        return *super().generate(rng), rng.choice(COLOURS[:2])

    def feedback(self, state):
        return "Right." if self.ending(state) else "Wrong."

    def ending(self, state):
        return "found" if self.score(state).success else None

    def score(self, state):
        return Score(self.solution(state.scenario, 0) in state.latest("enter").values())

    def solution(self, colours, seat):
        return {"other hat": colours[2]}


@pytest.mark.parametrize(
    "kind", [Marbles, Savings, Spare, Flag, Snap, Telegram, PointEach, Password, Relay, Guessing]
)
def test_the_general_players_win(kind):
    task = kind()
    assert planner_advice(task) is None
    assert all(task.score(self_play(task, seed)).success for seed in range(4))


@pytest.mark.parametrize("by_seat", [(3, -3), (True, False)])
def test_a_task_where_one_seat_gains_and_the_other_loses_is_contested(by_seat):
    class Wager(Sound):
        def score(self, state):
            return replace(super().score(state), measures={"gain": by_seat})

    assert "not cooperative" in planner_advice(Wager())


def test_a_search_through_long_tables_gives_up_and_says_so(monkeypatch):
    class Raffle(Savings):
        def generate(self, rng) -> tuple[int, ...]:
            return tuple(rng.sample(range(1000), 24))

        def table(self, tickets, seat):
            return Table(["ticket"], [[ticket] for ticket in tickets[seat::2]])

    monkeypatch.setattr(search, "_MOST_WORK", 20_000)
    assert "imagine()" in planner_advice(Raffle())


def test_the_checker_says_when_the_rows_do_not_settle_the_solution():
    class Captioned(Swap):
        def table(self, colours, seat):
            return Table(["hat"], [], colours[seat])

    (note,) = player_notes(Captioned(), range(5))
    assert "not captions" in note


def test_a_world_that_scores_its_first_moment_is_pointed_to_the_present_one():
    class Stale(Key):
        def score(self, state):
            return Score(state.latest("look").get(0) == {"key": state.scenario[0]})

    failure(Stale, "solution", "state.world is the present world")


def test_an_opening_row_that_only_one_seat_has_is_not_ascribed_to_the_other():
    class Unaware(Key):
        def table(self, room, seat):
            table = super().table(room, seat)
            return table if seat else replace(table, rows=[])

    task = Unaware()
    view = task.view(task.start(("basket", (1,))), 1)
    found = GeneralTracker(task).beliefs(view, Level.BOTH)
    assert (found.first.values, found.second[0].values) == ({"key": "basket"}, {"key": None})


def test_a_seat_can_miss_what_happens_while_it_talks():
    view = Key().view(Key().start(("basket", (1,))), 1)
    talk = Played(0, "Hello.", rows=(("key", "box"),), witnesses=())
    view = replace(view, history=(talk,))
    assert [last_sightings(view, seat)["key"].value for seat in (0, 1)] == ["basket", "box"]


def key_after(*history):
    """Where Alice takes the key to be, which began in the basket."""
    view = replace(Key().view(Key().start(("basket", (1,))), 0), history=history)
    return GeneralTracker(Key()).beliefs(view, Level.FIRST).first.values["key"]


def test_words_count_for_a_seat_that_also_witnessed_something():
    assert key_after(Played(1, "The key is in the box.", witnesses=(1,))) == "box"


def test_an_old_place_is_news_only_from_a_speaker_who_was_told_of_the_move():
    seen = Played(0, event=True, rows=(("key", "box"),), witnesses=())
    back = Played(1, "The key is in the basket.")
    assert key_after(seen, back) == "box"
    assert key_after(seen, Played(0, "The key is in the box."), back) == "basket"
