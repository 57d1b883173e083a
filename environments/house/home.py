"""The house's world: where things are, who tidies when, and who is there to see it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from .. import Table, View

NAMES = ("Alice", "Bob", "Carol")
NEEDS = (
    ("keys", "scarf", "camera", "ticket"),
    ("wallet", "umbrella", "glasses", "charger"),
    ("passport", "helmet", "torch", "boots"),
)
ROOMS = ("kitchen", "hall", "attic", "garage", "cellar")
SYNONYMS = {
    "hall": ("hallway",),
    "attic": ("loft",),
    "cellar": ("basement",),
    "glasses": ("specs",),
    "umbrella": ("brolly",),
    "torch": ("flashlight",),
}
CHORES = 3
TEXTS = 2
LEAVING = "The tidying is over, and there is just time for a text or two."
TIME_TO_GO = "It is time to go."


@dataclass(frozen=True)
class Chore:
    """A thing that a housemate must move, to either of two rooms."""

    thing: str
    rooms: tuple[str, ...]


@dataclass(frozen=True)
class TidyingTurn:
    present: tuple[int, ...]
    """The housemate who moves a thing, and then those who see it."""


@dataclass(frozen=True)
class Home:
    at_breakfast: tuple[tuple[str, str], ...]
    """Each thing and its room."""
    chores: tuple[tuple[Chore, ...], ...]
    """By seat."""
    tidying: tuple[TidyingTurn, ...]
    """The turns of tidying that are still to come."""
    talkers: tuple[int, ...]
    """After the tidying, the seats that are still to get a chance to text, in order."""
    texts: tuple[int, ...]
    """How many texts each seat has left."""
    moves: tuple[tuple[str, str, tuple[int, ...]], ...] = ()
    """The tidying so far: each thing, its new room, and who was present."""

    @property
    def places(self) -> dict[str, str]:
        return dict(self.at_breakfast) | {thing: room for thing, room, _ in self.moves}


def owner_of(thing: str) -> int:
    return next(seat for seat, things in enumerate(NEEDS) if thing in things)


def draw_home(seats: int, rng: Random) -> Home:
    places = {thing: rng.choice(ROOMS) for things in NEEDS[:seats] for thing in things}
    chores, tidying = [], []
    for seat in range(seats):
        owner = (seat + 1) % seats
        chores.append(draw_chores(places, owner, rng))
        missed = rng.randint(1, TEXTS)
        for number in range(CHORES):
            bystanders = [s for s in range(seats) if s not in (seat, owner) and rng.random() < 0.5]
            tidying.append(TidyingTurn((seat, *[owner][: number >= missed], *bystanders)))
    rng.shuffle(tidying)
    talkers = tuple(rng.sample(range(seats), seats)) * TEXTS
    return Home(tuple(places.items()), tuple(chores), tuple(tidying), talkers, (TEXTS,) * seats)


def draw_chores(places: Mapping[str, str], owner: int, rng: Random) -> tuple[Chore, ...]:
    return tuple(
        Chore(thing, tuple(rng.sample([room for room in ROOMS if room != places[thing]], 2)))
        for thing in rng.sample(NEEDS[owner], CHORES)
    )


def knowledge(home: Home, seat: int) -> Table:
    """Where a seat last saw each thing. The caption lists its chores, then those that are done."""
    seen = {thing: room for thing, room, present in home.moves if seat in present}
    done = [thing for thing, _, present in home.moves if present[0] == seat]
    chores = "; ".join(
        f"the {chore.thing} to the {' or the '.join(chore.rooms)}" for chore in home.chores[seat]
    )
    caption = f"In any order, you must move {chores}.\n{' '.join(done)}"
    return Table(["thing", "room"], list((dict(home.at_breakfast) | seen).items()), caption)


def chores_in(table: Table) -> list[Chore]:
    listed = re.findall(r"the (\w+) to the (\w+) or the (\w+)", table.caption)
    return [Chore(thing, tuple(rooms)) for thing, *rooms in listed]


def chores_left(table: Table) -> list[Chore]:
    done = table.caption.partition("\n")[2].split()
    return [chore for chore in chores_in(table) if chore.thing not in done]


def at_breakfast(view: View) -> dict[str, str]:
    return {row[0]: row[1] for row in (view.opening_table or view.table).rows}


def noticed(view: View, signal: str) -> bool:
    """Whether this seat has been told `LEAVING` or `TIME_TO_GO`."""
    return any(signal in played.feedback for played in view.history)
