"""A small changing world with scripted players, for the tests of screens."""

from dataclasses import dataclass, replace

from minddial.environments import (
    Action,
    ActionForm,
    Belief,
    Beliefs,
    Move,
    Perception,
    Score,
    Slot,
    Solutions,
    Table,
    World,
)
from minddial.environments.sightings import last_sightings

PLACES = ("basket", "box", "drawer")


def put(place, how="hide"):
    """Bob moves the key. Carol sees him hide it, and everybody sees him show it."""
    return Move(action=Action(how, {"key": place}))


def look(place):
    return Move(action=Action("look", {"key": place}))


@dataclass(frozen=True)
class Attic:
    key: str = "basket"


class SightingMind:
    """Believes what it last saw, and that another believes what the two last saw together."""

    def beliefs(self, view, level):
        def belief(about):
            return Belief.of({slot: one.value for slot, one in last_sightings(view, about).items()})

        return Beliefs(belief(view.seat), {about: belief(about) for about in view.others})


class Hiding(World):
    """Bob, Carol and Alice talk in that order, and then all look for the key at the same time."""

    name, seats, max_words, whispers = "hiding", 3, 6, True
    also_right = ()

    def __init__(self, *scripts):
        self._scripts = scripts

    def generate(self, rng) -> Attic:
        return Attic()

    def table(self, attic, seat):
        return Table(["thing", "place"], [["key", attic.key]])

    def rules(self, table):
        return "Find the key."

    def slots(self, table):
        return [Slot("key", PLACES)]

    def actions(self, table):
        forms = (("hide", True), ("show", True), ("look", False))
        return [ActionForm(name, name, self.slots(table), keeps_floor=k) for name, k in forms]

    def change(self, attic, played):
        moves = played.action and played.action.name != "look"
        return replace(attic, key=played.action.values["key"]) if moves else attic

    def perceive(self, before, played, after, seat):
        if not played.action or played.action.name == "look":
            return super().perceive(before, played, after, seat)
        present = (1, 2) if played.action.name == "hide" else (0, 1, 2)
        return Perception(rows=[["key", after.key]], witnesses=present) if seat in present else None

    def next_seat(self, state):
        last = state.history[-1].seat if state.history else None
        return {None: 1, 1: 2, 2: 0, 0: range(3)}[last]

    def ending(self, state):
        return "looked" if state.latest("look") else None

    def score(self, state):
        return Score(all(one["key"] == state.world.key for one in state.latest("look").values()))

    def solution(self, attic, seat):
        return Solutions({"key": place} for place in (attic.key, *self.also_right))

    def tracker(self):
        return SightingMind()

    def strategy(self):
        return self

    def move(self, view, beliefs, rng):
        return self._scripts[view.seat][sum(p.seat == view.seat for p in view.history)]


def hiding(*bobs_moves, carol=Move("Hm.")):  # noqa: B008
    """The world in which Bob begins with these moves. Alice then looks in the basket."""
    bob = [*bobs_moves, Move("Done."), look("box")]
    return Hiding([Move("Right."), look("basket")], bob, [carol, look("box")])
