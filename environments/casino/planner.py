"""CaSiNo's `planner` speaker: the shared planner, which closes a deal with `propose`."""

from .. import Strategy
from ..bargaining.planner import BargainPlanner
from .reader import CampReader
from .tracker import knowledge


def make_planner() -> Strategy:
    return BargainPlanner(knowledge, CampReader(), "propose")
