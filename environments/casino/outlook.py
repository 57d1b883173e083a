"""CaSiNo as one camper knows it."""

from functools import lru_cache

from .. import Table, View
from ..bargaining.outlook import Hypothesis, Outlook
from .priorities import GOODS
from .scenario import ITEMS, NO_DEAL, neighbour_odds, values_of


def outlook(view: View) -> Outlook:
    return _from_table(view.table)


@lru_cache(maxsize=256)
def _from_table(table: Table) -> Outlook:
    ranking = table.column("item")
    reasons = dict(zip(ranking, table.column("reason"), strict=True))
    hypotheses = tuple(
        Hypothesis(">".join(other), values_of(other), odds)
        for other, odds in neighbour_odds(ranking).items()
    )
    by_item = tuple(reasons[item] for item in ITEMS)
    return Outlook(GOODS, values_of(ranking), NO_DEAL, hypotheses, "priorities", by_item)
