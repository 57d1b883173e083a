"""What the general planner needs to know about the house: when to text, and who needs what."""

from collections.abc import Sequence
from dataclasses import replace

from .. import Beliefs, GeneralPlanner, View
from .home import LEAVING, chores_in, noticed, owner_of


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
