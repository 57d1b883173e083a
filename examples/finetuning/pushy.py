"""CaSiNo partners who spring proposals on the teacher, many of them greedy.

Two planners never make each other a bad proposal, so their games show nobody rejecting one.
Seat one as `examples/finetuning/pushy.py:Pushy`, and learn from the other seat alone.
"""

from dataclasses import replace
from functools import partial
from random import Random

from minddial.environments import Action, Move

SPRINGS = 0.3
PACKAGES_GIVEN = (0, 1, 1, 2, 2, 2, 2, 2, 3, 4, 5, 5, 6, 7)
LINES = ("", "", "Here is my proposal.", "Take it or leave it.", "This seems fair to me.")


class Pushy:
    def __init__(self, task):
        self.strategy = task.strategy()

    def packages(self, stock, rng):
        return rng.sample(stock, rng.choice(PACKAGES_GIVEN))

    async def speak(self, turn, beliefs):
        view, rng = turn.view, turn.rng
        move = self.strategy.move(view, beliefs, rng)
        if "propose" not in view.legal or not view.may_speak:
            return move
        if move.action is None and rng.random() > SPRINGS:
            return move
        items = [slot.name for slot in view.slots]
        packages = self.packages(items * 3, rng)
        given = {item: packages.count(item) for item in items}
        proposal = Action("propose", {item: f"{3 - n}/{n}" for item, n in given.items()})
        # Half the time the words still describe a fair deal, and only the proposal does not.
        words = move.utterance if rng.random() < 0.5 else rng.choice(LINES)
        return Move(words or (move.utterance if view.must_speak else ""), proposal)


class Giving(Pushy):
    """On one scenario, these all say the same up to the proposal, and differ in that alone."""

    def __init__(self, counts, task):
        super().__init__(task)
        self.counts = counts

    def packages(self, stock, rng):
        own = Random(f"{self.counts} {rng.random()}")
        return own.sample(stock, own.choice(self.counts))


gives1 = partial(Giving, (0, 1, 1))
gives2 = partial(Giving, (2,))
gives3 = partial(Giving, (2, 2, 3))
gives4 = partial(Giving, (4,))
gives5 = partial(Giving, (5,))
gives6 = partial(Giving, (4, 5, 6, 7))


class First(Random):
    """Leaves nothing to chance: it takes the first of any choice."""

    def shuffle(self, choices):
        pass

    def choice(self, choices):
        return choices[0]


class Terse:
    """The planner, with one phrase for each thing, one reason, and no words for a yes or a no.

    Greedy decoding favours the decision that has the fewest phrases, so a student of the planner
    asks again where it should make an offer.
    """

    def __init__(self, task):
        self.strategy = task.strategy()

    async def speak(self, turn, beliefs):
        view = turn.view
        top, *others = view.table.rows
        table = replace(view.table, rows=(top, *((*row[:-1], "") for row in others)))
        move = self.strategy.move(replace(view, table=table), beliefs, First())
        return Move(action=move.action) if view.must_act else move
