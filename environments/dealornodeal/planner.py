"""Deal or No Deal's `planner` speaker: the shared planner, which closes a deal with `select`."""

from .. import Strategy
from ..bargaining.planner import BargainPlanner
from .reader import ValueReader
from .tracker import knowledge


def make_planner() -> Strategy:
    return BargainPlanner(knowledge, ValueReader(), "select")
