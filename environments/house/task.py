"""House: housemates tidy up before they go out, and then each must find its own four things.

Everybody knows where everything was at breakfast. Each housemate then moves three of the next one's
things, one at a time, and only those who are in the room see it. The owner always misses one or two
of those moves, and sees the others. Each housemate may send two short texts, and a text may name
only one thing and one room, besides where that thing was at breakfast. So it is no use to tell
nothing, and not possible to tell everything: a player has to work out what the owner still
believes. At the end all go for their things at the same time.

Metrics: `success`, when everybody finds everything; `found`, the share of things found; `turns`.

Option `seats`: 2 or 3, by default 2.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from .. import (
    ActionForm,
    InputError,
    Metric,
    Perception,
    Played,
    Score,
    Slot,
    State,
    Table,
    View,
    World,
)
from .home import (
    LEAVING,
    NAMES,
    NEEDS,
    ROOMS,
    SYNONYMS,
    TEXTS,
    TIME_TO_GO,
    Chore,
    Home,
    at_breakfast,
    chores_in,
    chores_left,
    draw_chores,
    draw_home,
    knowledge,
    noticed,
    owner_of,
)
from .planner import HousePlanner


@dataclass(frozen=True)
class House(World[Home]):
    """Find your things, in a house where they are moved while you are out of the room."""

    seats: int = 2

    name = "house"
    max_words = 12
    max_moves = 30
    metrics = (
        Metric("success", "Games won", "percent"),
        Metric("found", "Things found", "percent"),
        Metric("turns", "Turns"),
    )

    def __post_init__(self) -> None:
        if self.seats not in (2, 3):
            raise InputError(f"The house cannot have {self.seats} seats. Choose 2 or 3.")
        object.__setattr__(self, "max_turns", TEXTS * self.seats)

    def generate(self, rng: Random) -> Home:
        return draw_home(self.seats, rng)

    def table(self, scenario: Home, seat: int) -> Table:
        return knowledge(scenario, seat)

    def rules(self, table: Table) -> str:
        needs = " ".join(
            f"{name} needs the {', '.join(things[:-1])} and {things[-1]}."
            for name, things in zip(NAMES[: self.seats], NEEDS, strict=False)
        )
        chores = table.caption.partition("\n")[0]
        return (
            f"You share a house, and will all go out soon. {needs} At breakfast, everybody knew "
            "where everything was. Now you tidy up, and a move is seen only by those in the room. "
            f"Your table shows where you last saw each thing. {chores} You may send "
            f"{TEXTS} texts in all, which everybody reads, and a text may name only one thing and "
            "one room. You get time for them after the tidying. Then each of you has one try at "
            "fetching your own things. You win together if everything is found."
        )

    def slots(self, table: Table) -> Sequence[Slot]:
        return [_slot(thing) for thing in table.column("thing")]

    def actions(self, table: Table) -> Sequence[ActionForm]:
        chores = chores_in(table)
        choices = [
            (chore.thing, room) for chore in chores_left(table) or chores for room in chore.rooms
        ]
        moving = [Slot("thing", [chore.thing for chore in chores]), Slot("room", ROOMS)]
        own = NEEDS[(owner_of(chores[0].thing) - 1) % self.seats]
        return [
            ActionForm("move", "move a thing to another room", moving, choices),
            ActionForm("fetch", "go for your things, each in one room", list(map(_slot, own))),
        ]

    def forbids(self, view: View, name: str) -> str | None:
        if name == "move" and not chores_left(view.table):
            return "You have done your tidying."
        if name == "fetch" and not noticed(view, TIME_TO_GO):
            return "It is not time to go yet."
        return None

    def demands(self, view: View) -> str | None:
        if noticed(view, TIME_TO_GO):
            return "It is time to go. Fetch your things."
        return "Move one of the things on your list." if chores_left(view.table) else None

    def silences(self, view: View) -> str | None:
        if noticed(view, TIME_TO_GO):
            return "It is too late for a text."
        sent = sum(played.seat == view.seat and bool(played.utterance) for played in view.history)
        return f"You have sent your {TEXTS} texts." if sent >= TEXTS else None

    def objects_to_words(self, view: View, utterance: str) -> str | None:
        things = _named(view.table.column("thing"), utterance)
        if things[1:]:
            return f"A text may name one thing, not the {' and the '.join(things)}."
        # A list of rooms would tell everything, but "from the hall to the attic" tells no more.
        known = [at_breakfast(view)[thing] for thing in things]
        rooms = _named([room for room in ROOMS if room not in known], utterance)
        if rooms[1:]:
            return f"A text may name one room, not the {' and the '.join(rooms)}."
        return None

    def change(self, world: Home, played: Played) -> Home:
        texts = tuple(
            left - (seat == played.seat and bool(played.utterance))
            for seat, left in enumerate(world.texts)
        )
        talkers = world.talkers if world.tidying else world.talkers[1:]
        world = replace(world, texts=texts, talkers=tuple(s for s in talkers if texts[s]))
        if not (played.action and played.action.name == "move"):
            return world
        values = played.action.values
        move = values["thing"], values["room"], world.tidying[0].present
        return replace(world, moves=(*world.moves, move), tidying=world.tidying[1:])

    def perceive(self, before: Home, played: Played, after: Home, seat: int) -> Perception:
        signal = ""
        if before.tidying and not after.tidying:
            signal = LEAVING
        if (before.tidying or before.talkers) and not (after.tidying or after.talkers):
            signal = f"{signal} {TIME_TO_GO}"
        if not (before.tidying and played.action):
            return Perception(signal)
        present = before.tidying[0].present
        if seat not in present:
            return Perception(signal, action=False)
        thing, room = played.action.values["thing"], played.action.values["room"]
        return Perception(signal, [[thing, room]], knowledge(after, seat), witnesses=present)

    def next_seat(self, state: State[Home]) -> int | range:
        home = state.world
        if home.tidying:
            return home.tidying[0].present[0]
        return home.talkers[0] if home.talkers else range(self.seats)

    def ending(self, state: State[Home]) -> str | None:
        return "fetched" if state.latest("fetch") else None

    def score(self, state: State[Home]) -> Score:
        places = state.world.places
        tried = {t: room for one in state.latest("fetch").values() for t, room in one.items()}
        lost = [
            f"{NAMES[owner_of(thing)]} looked for the {thing} in the {tried[thing]}, "
            f"not the {room}."
            for thing, room in places.items()
            if tried.get(thing, room) != room
        ]
        found = len(tried) - len(lost)
        missed = sum(
            (turn.present[0] + 1) % self.seats not in turn.present
            for turn in state.scenario.tidying
        )
        return Score(
            success=found == len(places),
            summary=" ".join([f"They found {found} of their {len(places)} things.", *lost]),
            measures={"found": found / len(places)},
            baselines={
                "No talk: each looks where it last saw a thing": {
                    "success": not missed,
                    "found": 1 - missed / len(places),
                }
            },
        )

    def solution(self, scenario: Home, seat: int) -> Mapping[str, str]:
        return scenario.places

    def redraw(self, scenario: Home, seat: int, rng: Random) -> Home:
        chores: list[tuple[Chore, ...]] = list(scenario.chores)
        chores[seat] = draw_chores(scenario.places, (seat + 1) % self.seats, rng)
        return replace(scenario, chores=tuple(chores))

    def strategy(self) -> HousePlanner:
        return HousePlanner(self)


def _named(names: Sequence[str], text: str) -> list[str]:
    # Words that are joined up by capitals are apart, as they are for the budget of words.
    parts = re.findall(r"[A-Z]{2,}(?![a-z])|[A-Za-z][a-z]*", text)
    words = {part.lower().removesuffix("s") for part in parts}
    return [
        name
        for name in names
        if any(word.removesuffix("s") in words for word in (name, *SYNONYMS.get(name, ())))
    ]


def _slot(thing: str) -> Slot:
    verb = "are" if thing.endswith("s") else "is"
    question = f"Where {verb} the {thing} now?"
    return Slot(thing, ROOMS, question=question, written="a room", synonyms=SYNONYMS)
