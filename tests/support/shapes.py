"""Small tasks whose tables have many shapes, for the general reader and wording."""

from dataclasses import dataclass, replace
from random import Random

from minddial.environments import ActionForm, Played, Score, Slot, Table, Task

PEOPLE = ("butler", "chef", "doctor", "maid", "pilot", "tutor")
SNACKS = ("buns", "cake", "dates", "figs", "jam", "nuts", "pie", "rice pudding")
THINGS = ("keys", "wallet", "phone")
ROOMS = ("attic", "hall", "living room", "dining room", "kitchen")
CITIES = ("Oslo", "Rome", "New York", "São Paulo")
COOKS = ("Ava Li", "Noah Wilson", "Sofia Patel")
DISHES = ("soup", "curry", "salad")
TOPICS = ("noise and dust", "rent", "air quality")
AWKWARD = (
    "no",
    "yes",
    "a",
    "I",
    "C++",
    "C",
    "not sure",
    "1,5",
    "what?",
    "it's",
    "and",
    "-3",
    "東京",
)


def _some(rng, values, count):
    return [[value] for value in rng.sample(values, count)]


def _mixed(rng, count, *columns):
    return [[rng.choice(values) for values in columns] for _ in range(count)]


def _plans(rng):
    facts = [[p, t, rng.choice(("rise", "fall")), ""] for p in "ABC" for t in TOPICS]
    return facts + [["", topic, "", rng.choice(("love", "fear"))] for topic in TOPICS]


# Each has its columns, a function that draws rows, and its slots.
SHAPES = {
    "predicate": (["has an alibi"], lambda rng: _some(rng, PEOPLE, 3), {"thief": PEOPLE}),
    "list": (["snack"], lambda rng: _some(rng, SNACKS, 4), {"snack": SNACKS}),
    "number": (["your die"], lambda rng: [[rng.randint(1, 6)]], {"total": range(2, 13)}),
    "places": (
        ["thing", "place"],
        lambda rng: [[thing, rng.choice(ROOMS)] for thing in THINGS],
        dict.fromkeys(THINGS, ROOMS),
    ),
    "prices": (
        ["item", "price", "weight"],
        lambda rng: [[s, rng.randint(1, 90), rng.randint(1, 9)] for [s] in _some(rng, SNACKS, 4)],
        {"cheapest": SNACKS},
    ),
    "flights": (
        ["origin", "destination"],
        lambda rng: _mixed(rng, 5, CITIES, CITIES),
        {"start": CITIES, "end": CITIES},
    ),
    "cards": (
        ["colour", "shape", "size"],
        lambda rng: _mixed(rng, 5, ("red", "blue"), ("star", "ring"), ("tiny", "giant")),
        {"colour": ("red", "blue"), "shape": ("star", "ring")},
    ),
    "skills": (
        ["cook", "dish", "skill"],
        lambda rng: [[*p, rng.randrange(500)] for p in rng.sample(_PAIRS, 4)],
        dict.fromkeys(DISHES, COOKS),
    ),
    "plans": (["plan", "topic", "trend", "feeling"], _plans, {"plan": "ABC"}),
    "flags": (
        ["guest", "is vegan"],
        lambda rng: [[p, rng.choice(("yes", "no"))] for [p] in _some(rng, PEOPLE, 3)],
        {"host": PEOPLE},
    ),
    "awkward": (
        ["word", "no good"],
        lambda rng: _mixed(rng, 5, AWKWARD, AWKWARD),
        {"answer": AWKWARD},
    ),
}
_PAIRS = [(cook, dish) for cook in COOKS for dish in DISHES]


@dataclass(frozen=True)
class Shaped(Task):
    """Three seats with tables of one shape, and no game to speak of."""

    shape: str
    name = "shaped"
    seats = 3

    def generate(self, rng):
        columns, draw, _ = SHAPES[self.shape]
        return tuple(Table(columns, draw(rng)) for _ in range(self.seats))

    def table(self, scenario, seat):
        return scenario[seat]

    def rules(self, table):
        return "Talk."

    def slots(self, table):
        return [Slot(name, list(values)) for name, values in SHAPES[self.shape][2].items()]

    def actions(self, table):
        return [ActionForm("accuse", "give the answer", self.slots(table), hidden=True)]

    def ending(self, state):
        return None

    def score(self, state):
        return Score(False)

    def solution(self, scenario, seat):
        return {slot.name: slot.values[0] for slot in self.slots(scenario[seat])}

    def redraw(self, scenario, seat, rng):
        return (*scenario[:seat], self.generate(rng)[seat], *scenario[seat + 1 :])


TASKS = {shape: Shaped(shape) for shape in SHAPES}


def view_of(task, *lines, seed=0):
    """Seat 0's view after some lines, which are by seat 1 unless given as `(seat, text)`."""
    view = task.view(task.start(task.generate(Random(seed))), 0)
    history = [Played(1, line) if isinstance(line, str) else Played(*line) for line in lines]
    return replace(view, history=tuple(history))
