"""Deal or No Deal's `bayes` mind: the shared tracker, given what one seat knows at the start."""

from functools import lru_cache

from .. import Table, Tracker, View
from ..bargaining.reader.words import Goods
from ..bargaining.task.splits import Stock
from ..bargaining.tracker import BargainTracker
from ..bargaining.tracker.knowledge import Hypothesis, SeatKnowledge
from .reader import NAMES, ValueReader
from .scenario import ITEMS, compatible, valuations


def make_tracker() -> Tracker:
    return BargainTracker(knowledge, ValueReader())


def knowledge(view: View) -> SeatKnowledge:
    """What a seat knows from its own table, before anybody has spoken."""
    return _from_table(view.table)


@lru_cache(maxsize=256)
def _from_table(table: Table) -> SeatKnowledge:
    counts, own = (tuple(map(int, table.column(name))) for name in ("count", "points"))
    hypotheses = tuple(
        Hypothesis(
            ", ".join(f"{item} {value}" for item, value in zip(ITEMS, values, strict=True)),
            values,
            # A user's own scenarios need not keep the paper's conditions.
            1.0 if compatible(own, values) else 0.01,
        )
        for values in valuations(counts)
    )
    return SeatKnowledge(Goods(Stock(ITEMS, counts), NAMES), own, 0, hypotheses, "values")
