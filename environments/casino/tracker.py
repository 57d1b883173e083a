"""CaSiNo's `bayes` mind: the shared tracker, given what one camper knows at the start."""

from functools import lru_cache

from .. import Table, Tracker, View
from ..bargaining.tracker import BargainTracker
from ..bargaining.tracker.knowledge import Hypothesis, SeatKnowledge
from .reader import GOODS, CampReader
from .scenario import ITEMS, NO_DEAL, neighbour_odds, values_of


def make_tracker() -> Tracker:
    return BargainTracker(knowledge, CampReader())


def knowledge(view: View) -> SeatKnowledge:
    """What a seat knows from its own table, before anybody has spoken."""
    return _from_table(view.table)


@lru_cache(maxsize=256)
def _from_table(table: Table) -> SeatKnowledge:
    ranking = table.column("item")
    reasons = dict(zip(ranking, table.column("reason"), strict=True))
    hypotheses = tuple(
        Hypothesis(">".join(other), values_of(other), odds)
        for other, odds in neighbour_odds(ranking).items()
    )
    by_item = tuple(reasons[item] for item in ITEMS)
    return SeatKnowledge(GOODS, values_of(ranking), NO_DEAL, hypotheses, "priorities", by_item)
