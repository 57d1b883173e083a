"""What the general planner needs to know about the house: when and whom to text, and guessing."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from .. import Action, Beliefs, GeneralPlanner, View
from .home import CHORES, LEAVING, ROOMS, at_breakfast, chores_in, noticed, owner_of

_SURE = 0.9


class HousePlanner(GeneralPlanner):
    def worth(self, view: View, beliefs: Beliefs, row: Sequence[str]) -> float:
        """Texts wait until the tidying is over, and go on things that their owner has lost."""
        thing, owner = row[0], owner_of(row[0])
        if owner == view.seat or not noticed(view, LEAVING):
            return 0.0
        picture = {seat: belief for seat, belief in beliefs.second.items() if seat == owner}
        worth = super().worth(view, replace(beliefs, second=picture), row)
        # Somebody else can tell of a move that this seat only watched.
        return worth if thing in (chore.thing for chore in chores_in(view.table)) else worth / 2

    def act(self, view: View, beliefs: Beliefs, rng: Random) -> Action | None:
        """With one move unaccounted for, the old places are sure to lose, so it guesses."""
        action = super().act(view, beliefs, rng)
        if not (action and action.name == "fetch" and beliefs.first):
            return action
        unmoved = [t for t, room in action.values.items() if room == at_breakfast(view)[t]]
        estimates = beliefs.first.slots
        if not all(t in estimates and estimates[t].probabilities for t in action.values):
            return action  # A mind that gives no probabilities is taken at its word.
        doubted = [t for t in unmoved if max(estimates[t].probabilities.values()) < _SURE]
        if len(action.values) - len(unmoved) != CHORES - 1 or not doubted:
            return action
        thing = rng.choice(doubted)
        room = rng.choice([room for room in ROOMS if room != action.values[thing]])
        return Action("fetch", {**action.values, thing: room})
