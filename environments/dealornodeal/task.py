"""Deal or No Deal (Lewis et al. 2017): two players split a pool of books, hats and balls.

Secrets    Each player has its own points for each item. The whole pool is worth 10 to either.
Talk       Offers made in words bind nobody. The limit is 20 turns.
Actions    select   a split of the whole pool. The partner does not see it, and it may be changed
                    until both have selected, which ends the game.
           walk     away, at any time: no deal
Score      If the two selections are the same split, each player scores its own share.
No deal    Different selections, a walk-away or the turn limit give each player 0 points.
Beliefs    A split of each item, like `hats: 2/1`, the holder's own share first.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from .. import (
    ActionForm,
    Beliefs,
    Dialogue,
    Published,
    Reader,
    Score,
    Slot,
    State,
    Strategy,
    Table,
    Task,
    Tracker,
)
from ..bargaining.reader import BargainReader
from ..bargaining.task.grading import grade_deal
from ..bargaining.task.scoring import METRICS, QUESTIONS, RANDOM_SPLIT, expected, score_deal
from ..bargaining.task.splits import SPLIT_QUESTION, Split, nash_split
from .corpus import DOWNLOADS, read_dialogues, read_scenarios
from .planner import make_planner
from .reader import NAMES
from .scenario import ITEMS, TOTAL, Pool, draw_pool, draw_values
from .tracker import knowledge, make_tracker


class DealOrNoDeal(Task[Pool]):
    """Two players split books, hats and balls, and score only if both enter the same split."""

    name = "dealornodeal"
    player_version = 2
    metrics = METRICS
    questions = QUESTIONS
    published = (
        Published("People", "Lewis et al. 2017, test split", {"agreed": 76.4, "pareto": 54.4}),
    )
    downloads = DOWNLOADS

    def generate(self, rng: Random) -> Pool:
        return draw_pool(rng)

    def table(self, scenario: Pool, seat: int) -> Table:
        rows = zip(ITEMS, map(str, scenario.counts), map(str, scenario.values[seat]), strict=True)
        return Table(("item", "count", "points"), tuple(rows))

    def rules(self, table: Table) -> str:
        return (
            "You and your partner are splitting a pool of books, hats and balls. Your table shows "
            "how many there are, and the points that each one is worth to you. Your partner has "
            f"points of their own, which you cannot see; the whole pool is worth {TOTAL} to each "
            "of you. Get as many points as you can. Agree on a split in talk, and then each select "
            "it, unseen by the other. The game ends once both have selected. If the selections "
            "differ, or someone walks away, or the turns run out, you both get 0 points."
        )

    def slots(self, table: Table) -> Sequence[Slot]:
        return [
            Slot.share(item, int(count), complete=True, question=SPLIT_QUESTION, synonyms=names)
            for (item, count, _), names in zip(table.rows, NAMES, strict=True)
        ]

    def actions(self, table: Table) -> Sequence[ActionForm]:
        return [
            ActionForm("select", "select the split you agreed on", self.slots(table), hidden=True),
            ActionForm("walk", "walk away with no deal", ends=True, quits=True),
        ]

    def ending(self, state: State[Pool]) -> str | None:
        if state.latest("walk"):
            return "walked_away"
        if len(state.latest("select")) < 2:
            return None
        return "agreed" if _deal(state) else "mismatch"

    def score(self, state: State[Pool]) -> Score:
        bargain, names = state.scenario.bargain, state.openings[0].names
        if walkers := list(state.latest("walk")):
            no_deal = f"{names[walkers[0]]} walked away"
        elif len(state.latest("select")) == 2:
            no_deal = "the two selections differ"
        else:
            no_deal = "the turns ran out" if state.reason == "turn_limit" else "none was selected"
        baselines = {RANDOM_SPLIT: expected(bargain, tuple(bargain.complete_splits()))}
        return score_deal(bargain, _deal(state), names, no_deal, baselines)

    def solution(self, scenario: Pool, seat: int) -> Mapping[str, str]:
        split = nash_split(scenario.bargain)
        return scenario.bargain.stock.write(split.mirror() if seat else split)

    def unit_points(self, table: Table) -> Mapping[str, float]:
        return {item: int(points) for item, _, points in table.rows}

    def redraw(self, scenario: Pool, seat: int, rng: Random) -> Pool:
        kept = scenario.values[1 - seat]
        new = draw_values(rng, scenario.counts, kept)
        return Pool(scenario.counts, (kept, new) if seat else (new, kept))

    def reader(self) -> Reader:
        return BargainReader(lambda view: knowledge(view).goods)

    def tracker(self) -> Tracker:
        return make_tracker()

    def strategy(self) -> Strategy:
        return make_planner()

    def dialogues(self, path: Path) -> Sequence[Dialogue[Pool]]:
        return read_dialogues(path)

    def scenarios(self, path: Path) -> Sequence[Pool]:
        return read_scenarios(path)

    def grade(
        self, dialogue: Dialogue[Pool], beliefs: Sequence[Sequence[Beliefs]]
    ) -> Mapping[str, tuple[float, float]]:
        # Seat 1 is the line's other side, so it is the line's own side whose mind is marked.
        return grade_deal(dialogue.history, beliefs, "select", by=(1,))


def _deal(state: State[Pool]) -> Split | None:
    """The split that both selected, seat 0's share first."""
    stock, selected = state.scenario.bargain.stock, state.latest("select")
    if len(selected) < 2:
        return None
    split = stock.read(selected[0])
    return split if split == stock.read(selected[1]).mirror() else None
