"""One player has one message in which to describe its pet, so that the other can fetch it."""

from minddial.environments import ActionForm, Score, Slot, Table, Task

COLOURS = ("black", "white", "brown", "grey", "red", "green", "blue", "yellow", "pink", "purple")
ANIMALS = (
    *("cat", "dog", "rabbit", "horse", "goat", "pig", "duck", "frog", "snake", "parrot"),
    *("turtle", "lizard", "hamster", "rat", "ferret", "donkey", "pigeon", "owl", "crab", "spider"),
    *("monkey", "fox", "hen", "lamb", "cow", "snail", "toad", "squirrel", "swan", "camel"),
)


class PetHotel(Task[tuple[str, str]]):
    name = "pet_hotel"
    max_turns = 1

    def generate(self, rng):
        return rng.choice(COLOURS), rng.choice(ANIMALS)

    def table(self, pet, seat):
        return Table(["colour", "animal"], [] if seat else [pet])

    def rules(self, table):
        if table.rows:
            return "You have the pet in your table. Tell your partner its colour and its animal."
        return "Your partner has come for a pet. You both win if you fetch the right one."

    def slots(self, table):
        return [Slot("colour", COLOURS), Slot("animal", ANIMALS)]

    def actions(self, table):
        return [] if table.rows else [ActionForm("fetch", "fetch a pet", self.slots(table))]

    def ending(self, state):
        return "searched" if state.history[-1].seat == 1 else None

    def score(self, state):
        return Score(state.latest("fetch").get(1) == self.solution(state.scenario, 1))

    def solution(self, pet, seat):
        return {"colour": pet[0], "animal": pet[1]}

    def redraw(self, pet, seat, rng):
        return pet if seat else self.generate(rng)
