"""CaSiNo (Chawla et al. 2021): two campers split three packages each of water, firewood and food.

Secrets    Each camper ranks the items High (5 points a package), Medium (4) and Low (3), and has a
           reason for each.
Talk       Offers made in words bind nobody. The limit is 20 turns.
Actions    propose   a split in whole packages, which may leave some unclaimed
           accept    the other's proposal: each scores its own packages
           reject    the other's proposal: no deal
           walk      away, at any time: no deal
           A proposal must be answered at once, with or without words.
No deal    A rejection, a walk-away or the turn limit gives each camper 5 points.
Beliefs    A split of each item, like `water: 2/1`, the holder's own share first.
Option     talk_after_rejection=true lets the game go on after a rejection, as in the human corpus.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .. import (
    ActionForm,
    Beliefs,
    Dialogue,
    Measure,
    Played,
    Reader,
    Score,
    Slot,
    State,
    Strategy,
    Table,
    Task,
    Tracker,
    View,
)
from ..bargaining.reader import BargainReader
from ..bargaining.task.grading import grade_deal, grade_priorities
from ..bargaining.task.scoring import METRICS, QUESTIONS, RANDOM_SPLIT, expected, score_deal
from ..bargaining.task.splits import SPLIT_QUESTION, Split, nash_split
from .corpus import DOWNLOADS, read_dialogues
from .curriculum import CampCurriculum
from .planner import make_planner
from .published import PUBLISHED
from .reader import GOODS
from .scenario import ITEMS, NO_DEAL, POINTS, PRIORITIES, STOCK, Campsite, draw_camper
from .tracker import make_tracker

NO_TALK = 'No talk: "all of my High and one of my Medium", accepted'
_ENDINGS = {"accept": "agreed", "reject": "rejected", "walk": "walked_away"}


@dataclass(frozen=True)
class Casino(Task[Campsite]):
    """Two campers split water, firewood and food, each by its own secret priorities."""

    talk_after_rejection: bool = False

    name = "casino"
    player_version = 2
    metrics = METRICS
    questions = QUESTIONS
    published = PUBLISHED
    downloads = DOWNLOADS

    def generate(self, rng: Random) -> Campsite:
        first = draw_camper(rng)
        return Campsite((first, draw_camper(rng, first)))

    def table(self, scenario: Campsite, seat: int) -> Table:
        camper = scenario.campers[seat]
        rows = zip(camper.ranking, PRIORITIES, map(str, POINTS), camper.reasons, strict=True)
        return Table(("item", "priority", "points", "reason"), tuple(rows))

    def rules(self, table: Table) -> str:
        rejection = (
            "After a rejection the talk goes on. If someone walks away or the turns run out"
            if self.talk_after_rejection
            else "A rejection ends the game. After one, or if someone walks away or the turns "
            "run out"
        )
        return (
            "You and your campsite neighbour are splitting 3 packages of water, 3 of firewood and "
            "3 of food. Your table shows the points that each package is worth to you, and why. "
            "Your neighbour has priorities of their own, and neither of you sees the other's "
            "table. Get as many points as you can, and argue from your reasons. Offers made in "
            "talk bind nobody. To close, one of you formally proposes a split in whole packages, "
            f"and the other accepts or rejects it. {rejection}, you each get only {NO_DEAL} points."
        )

    def slots(self, table: Table) -> Sequence[Slot]:
        return [
            Slot.share(item, 3, question=SPLIT_QUESTION, synonyms=names)
            for item, names in zip(ITEMS, GOODS.names, strict=True)
        ]

    def actions(self, table: Table) -> Sequence[ActionForm]:
        final = not self.talk_after_rejection
        then = "which ends the game with no deal" if final else "and talk on"
        return [
            ActionForm("propose", "formally propose a split", self.slots(table)),
            ActionForm("accept", "accept your neighbour's proposal", ends=True),
            ActionForm("reject", f"reject your neighbour's proposal, {then}", ends=final),
            ActionForm("walk", "walk away with no deal", ends=True, quits=True),
        ]

    def forbids(self, view: View, name: str) -> str | None:
        proposal = _standing(view.history)
        if name == "propose" and proposal:
            return "A proposal is standing. It must be accepted or rejected before another is made."
        if name in ("accept", "reject") and not proposal:
            return f"No formal proposal is standing, so there is none to {name}. Propose a split."
        if name in ("accept", "reject") and proposal and proposal.seat == view.seat:
            return f"You cannot {name} your own proposal. Your neighbour answers it."
        return None

    def demands(self, view: View) -> str | None:
        proposal = _standing(view.history)
        if proposal and proposal.seat != view.seat:
            return "Your neighbour's proposal is standing. Accept it or reject it."
        return None

    def ending(self, state: State[Campsite]) -> str | None:
        action = state.history[-1].action if state.history else None
        if action is None or (action.name == "reject" and self.talk_after_rejection):
            return None
        return _ENDINGS.get(action.name)

    def score(self, state: State[Campsite]) -> Score:
        names = state.openings[0].names
        return score_deal(
            state.scenario.bargain,
            _deal(state.history),
            names,
            _why_no_deal(state, names),
            _baselines(state.scenario),
        )

    def solution(self, scenario: Campsite, seat: int) -> Mapping[str, str]:
        split = nash_split(scenario.bargain)
        return STOCK.write(split.mirror() if seat else split)

    def unit_points(self, table: Table) -> Mapping[str, float]:
        return {item: int(points) for item, _, points, _ in table.rows}

    def redraw(self, scenario: Campsite, seat: int, rng: Random) -> Campsite:
        kept = scenario.campers[1 - seat]
        new = draw_camper(rng, kept)
        return Campsite((kept, new) if seat else (new, kept))

    def reader(self) -> Reader:
        return BargainReader(lambda view: GOODS)

    def tracker(self) -> Tracker:
        return make_tracker()

    def strategy(self) -> Strategy:
        return make_planner()

    def curriculum(self) -> CampCurriculum:
        return CampCurriculum()

    def dialogues(self, path: Path) -> Sequence[Dialogue[Campsite]]:
        return read_dialogues(path)

    def grade(
        self, dialogue: Dialogue[Campsite], beliefs: Sequence[Sequence[Beliefs]]
    ) -> Mapping[str, tuple[float, float]]:
        rankings = [">".join(camper.ranking) for camper in dialogue.scenario.campers]
        marks = grade_priorities(dialogue.history, beliefs, rankings)
        return marks | grade_deal(dialogue.history, beliefs, "propose")


def _standing(history: Sequence[Played]) -> Played | None:
    """The proposal that awaits an answer."""
    last = next((played for played in reversed(history) if played.action), None)
    return last if last and last.action and last.action.name == "propose" else None


def _deal(history: Sequence[Played]) -> Split | None:
    """The accepted split, seat 0's share first."""
    for index, played in enumerate(history):
        accepts = played.action and played.action.name == "accept"
        if accepts and (proposal := _standing(history[:index])) and proposal.action:
            split = STOCK.read(proposal.action.values)
            return split.mirror() if proposal.seat else split
    return None


def _why_no_deal(state: State[Campsite], names: Sequence[str]) -> str:
    last = state.history[-1] if state.history else None
    if last and last.action and last.action.name == "walk":
        return f"{names[last.seat]} walked away"
    if last and state.reason == "rejected":
        return f"{names[last.seat]} rejected the proposal"
    return "the turns ran out" if state.reason == "turn_limit" else "no proposal was accepted"


def _baselines(scenario: Campsite) -> dict[str, Mapping[str, Measure]]:
    """Play without talk: seat 0 proposes, to a partner who accepts anything."""
    bargain, ranking = scenario.bargain, scenario.campers[0].ranking
    grab = STOCK.taking([(3, 1, 0)[ranking.index(item)] for item in ITEMS])
    return {
        RANDOM_SPLIT: expected(bargain, tuple(bargain.complete_splits())),
        NO_TALK: expected(bargain, (grab,)),
    }
