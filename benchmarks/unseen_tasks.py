"""Five small cooperative tasks, written from the manual alone after the general mind was finished.

`general_mind.py` plays them. They have no reader, tracker or strategy of their own, and each can
be won by players who share what they know.
"""

from itertools import product

from minddial.environments import ActionForm, Score, Slot, Table, Task


class Agreement(Task):
    """A task in which every seat hands in an answer unseen, and all win if all are right."""

    action = ("answer", "give your answer")

    def actions(self, table):
        return [ActionForm(*self.action, self.slots(table), hidden=True)]

    def ending(self, state):
        return "answered" if len(state.latest(self.action[0])) == self.seats else None

    def score(self, state):
        answers = state.latest(self.action[0])
        seats = range(self.seats)
        return Score(all(answers.get(s) == self.solution(state.scenario, s) for s in seats))


class FilmNight(Agreement):
    """Three seats: friends look for the one film that is on all three of their wish lists."""

    name = "film_night"
    seats = 3
    max_turns = 12
    action = ("book", "book a ticket")
    films = (
        "The Long Winter",
        "Paper Moons",
        "Night Train to Oslo",
        "Red Harbour",
        "A Quiet Summer",
        "Glass Mountain",
    )

    def generate(self, rng) -> tuple[tuple[str, ...], ...]:
        while True:
            lists = tuple(tuple(sorted(rng.sample(self.films, 3))) for _ in range(3))
            if len(set(lists[0]).intersection(*lists)) == 1:
                return lists

    def table(self, lists, seat):
        return Table(["Wish list"], [[film] for film in lists[seat]])

    def rules(self, table):
        return "Exactly one film is on all three wish lists. You win if you all book that film."

    def slots(self, table):
        return [Slot("Film", self.films, question="Which film does everybody want to see?")]

    def solution(self, lists, seat):
        return {"Film": min(set(lists[0]).intersection(*lists))}


class Ferry(Agreement):
    """Numbers: two deckhands add up the tonnes on their decks."""

    name = "ferry"
    max_turns = 6
    action = ("declare", "declare the total load")
    holds = (("bow", "stern"), ("port side", "starboard side"))

    def generate(self, rng) -> tuple[tuple[int, int], ...]:
        return tuple((rng.randint(1, 12), rng.randint(1, 12)) for _ in range(2))

    def table(self, loads, seat):
        return Table(["hold", "tonnes"], list(zip(self.holds[seat], loads[seat], strict=True)))

    def rules(self, table):
        return "Each of you has weighed two of the four holds. Both must declare the total load."

    def slots(self, table):
        return [Slot("total load", range(4, 49))]

    def solution(self, loads, seat):
        return {"total load": str(sum(map(sum, loads)))}


class FlatHunt(Agreement):
    """Keyed tables: one seat knows each flat's rent, and the other knows how noisy it is."""

    name = "flat_hunt"
    max_turns = 8
    action = ("sign", "sign the lease")
    flats = ("Mill Lane", "St Anne's Court", "Canal Wharf", "Upper Park Road")
    rents = ("cheap", "fair", "too dear")
    noises = ("very quiet", "some traffic", "loud")

    def generate(self, rng) -> tuple[tuple[str, str], ...]:
        while True:
            facts = tuple((rng.choice(self.rents), rng.choice(self.noises)) for _ in self.flats)
            if len(self.bearable(facts)) == 1:
                return facts

    def bearable(self, facts):
        pairs = zip(self.flats, facts, strict=True)
        return [flat for flat, (rent, noise) in pairs if rent != "too dear" and noise != "loud"]

    def table(self, facts, seat):
        rows = [[flat, fact[seat]] for flat, fact in zip(self.flats, facts, strict=True)]
        return Table(["Address", ("Rent", "Noise level")[seat]], rows)

    def rules(self, table):
        return "Just one flat is neither too dear nor loud. You win if you both sign for it."

    def slots(self, table):
        return [Slot("flat", self.flats)]

    def solution(self, facts, seat):
        return {"flat": self.bearable(facts)[0]}


class DeadDrop(Agreement):
    """Several slots: two spies each hold half of the orders for a meeting."""

    name = "dead_drop"
    max_turns = 4
    action = ("go", "set out for the meeting")
    details = (
        ("city", ("Buenos Aires", "Cape Town", "Hong Kong", "Lisbon")),
        ("landmark", ("clock tower", "fish market", "old bridge")),
        ("day", ("Monday", "Wednesday", "Saturday")),
        ("signal", ("red scarf", "folded newspaper", "white rose")),
    )

    def generate(self, rng) -> tuple[tuple[str, str], ...]:
        orders = [(detail, rng.choice(values)) for detail, values in self.details]
        rng.shuffle(orders)
        return tuple(orders)

    def table(self, orders, seat):
        return Table(["detail", "your orders say"], sorted(orders[2 * seat : 2 * seat + 2]))

    def rules(self, table):
        return "You each know two details of the meeting. You win if you both get all four right."

    def slots(self, table):
        return [Slot(detail, values) for detail, values in self.details]

    def solution(self, orders, seat):
        return dict(orders)


class MissingCard(Agreement):
    """Elimination: one of nine cards was not dealt, and each seat holds four of the rest."""

    name = "missing_card"
    max_turns = 10
    action = ("call", "call the missing card")
    ranks = ("Jack", "Queen", "King")
    suits = ("Hearts", "Spades", "Clubs")

    def generate(self, rng) -> tuple[tuple[str, str], ...]:
        return tuple(rng.sample(list(product(self.ranks, self.suits)), 9))

    def table(self, deck, seat):
        return Table(["Rank", "Suit"], deck[1 + 4 * seat : 5 + 4 * seat])

    def rules(self, table):
        return (
            "The pack has the Jack, Queen and King of Hearts, Spades and Clubs. You each hold "
            "four cards. You win if you both call the card that nobody holds."
        )

    def slots(self, table):
        return [Slot("rank", self.ranks), Slot("suit", self.suits)]

    def solution(self, deck, seat):
        return {"rank": deck[0][0], "suit": deck[0][1]}
