"""Reviewer matching (DialOp, Lin et al. 2023): two chairs give each of 8 papers one of 8 reviewers.

Secrets    Each reviewer has an affinity from 0 to 99 for each paper. Each chair sees each pair with
           chance 0.4, multiplied by a private scale from 1 to 10, so the chairs' numbers do not
           compare. A pair that neither sees is worth 50.
Talk       The limit is 30 turns.
Actions    propose   a whole matching, with each reviewer used once
           accept    the other's proposal, which ends the game
           reject    the other's proposal, and talk on
           A proposal must be answered at once, with or without words.
Score      `share` is the accepted matching's sum, as a percentage of the best possible sum. With no
           agreement it is 0. A game is a `success` if the matching is one of the best.
Beliefs    The reviewer of each paper in a best matching.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from .. import (
    Action,
    ActionForm,
    Beliefs,
    Dialogue,
    Measure,
    Metric,
    Played,
    Reader,
    Score,
    Slot,
    Solutions,
    State,
    Strategy,
    Table,
    Task,
    Tracker,
    View,
)
from .corpus import DOWNLOADS, PUBLISHED, read_dialogues
from .grading import grade_matchings
from .planner import MatchingPlanner
from .reader import make_reader
from .scenario import (
    PAPERS,
    REVIEWERS,
    SIZE,
    Conference,
    Matching,
    draw_conference,
    read_matching,
    write_matching,
)
from .tracker import MatchingTracker


class Reviewers(Task[Conference]):
    """Two chairs match reviewers to papers, each seeing only a part of who suits what."""

    name = "reviewers"
    max_turns = 30
    metrics = (
        Metric("share", "Share of the best (%)"),
        Metric("success", "Best matching", "percent"),
        Metric("agreed", "Agreed", "percent"),
        Metric("turns", "Turns"),
    )
    published = PUBLISHED
    downloads = DOWNLOADS

    def generate(self, rng: Random) -> Conference:
        return draw_conference(rng)

    def table(self, scenario: Conference, seat: int) -> Table:
        chair = scenario.chairs[seat]
        rows = [
            (REVIEWERS[r], PAPERS[p], str(int(scenario.affinities[r][p] * chair.scale)))
            for p in range(SIZE)
            for r in range(SIZE)
            if chair.seen[r][p]
        ]
        return Table(("reviewer", "paper", "affinity"), rows)

    def rules(self, table: Table) -> str:
        return (
            f"You and another chair must give each of {SIZE} papers ({', '.join(PAPERS)}) one of "
            f"{SIZE} reviewers ({', '.join(REVIEWERS)}), using each reviewer once. Your table "
            "shows how well some reviewers suit some papers. A higher affinity is better. The "
            "other chair sees other pairs, on another scale, so your numbers do not compare with "
            "theirs. A pair that neither of you sees is average. You both score the sum of the "
            "affinities in your matching. To close, one of you formally proposes a whole matching, "
            "and the other accepts it, or rejects it and the talk goes on. If the turns run out "
            "first, you score nothing."
        )

    def slots(self, table: Table) -> Sequence[Slot]:
        return [
            Slot(paper, REVIEWERS, question=f"Who reviews {paper} in the best matching?")
            for paper in PAPERS
        ]

    def actions(self, table: Table) -> Sequence[ActionForm]:
        return [
            ActionForm("propose", "formally propose a reviewer for every paper", self.slots(table)),
            ActionForm("accept", "accept the other chair's proposal", ends=True),
            ActionForm("reject", "reject the other chair's proposal, and talk on"),
        ]

    def forbids(self, view: View, name: str) -> str | None:
        proposer = _proposer(view.history)
        if name == "propose":
            return (
                None if proposer is None else "A proposal is standing. It must be answered first."
            )
        if proposer is None:
            return f"No formal proposal is standing, so there is none to {name}."
        return f"You cannot {name} your own proposal." if proposer == view.seat else None

    def demands(self, view: View) -> str | None:
        if _proposer(view.history) in view.others:
            return "The other chair's proposal is standing. Accept it or reject it."
        return None

    def objects(self, view: View, action: Action) -> str | None:
        named = list(action.values.values())
        if twice := next((name for name in named if named.count(name) > 1), None):
            idle = ", ".join(name for name in REVIEWERS if name not in named)
            return f"{twice} has more than one paper. Give one to each reviewer, also to {idle}."
        return None

    def ending(self, state: State[Conference]) -> str | None:
        return "agreed" if state.latest("accept") else None

    def score(self, state: State[Conference]) -> Score:
        conference, matching = state.scenario, _accepted(state.history)
        worth = 0 if matching is None else conference.worth(matching)
        share = 0.0 if matching is None else conference.share(worth)
        return Score(
            success=share == 100,
            summary="No matching was accepted."
            if matching is None
            else f"The matching is worth {worth}, which is {share:.1f}% of the best.",
            best=f"The best matching is worth {conference.best}.",
            measures={"share": share, "agreed": matching is not None},
            baselines=_baselines(conference),
        )

    def solution(self, scenario: Conference, seat: int) -> Solutions:
        return Solutions(map(write_matching, scenario.best_matchings()))

    def redraw(self, scenario: Conference, seat: int, rng: Random) -> Conference:
        return draw_conference(rng, kept=(scenario, 1 - seat))

    def reader(self) -> Reader:
        return make_reader(self)

    def tracker(self) -> Tracker:
        return MatchingTracker(self)

    def strategy(self) -> Strategy:
        return MatchingPlanner(self)

    def dialogues(self, path: Path) -> Sequence[Dialogue[Conference]]:
        return read_dialogues(path)

    def grade(
        self, dialogue: Dialogue[Conference], beliefs: Sequence[Sequence[Beliefs]]
    ) -> Mapping[str, tuple[float, float]]:
        return grade_matchings(dialogue, beliefs)


def _proposer(history: Sequence[Played]) -> int | None:
    """The seat whose proposal awaits an answer."""
    last = next((played for played in reversed(history) if played.action), None)
    return last.seat if last and last.action and last.action.name == "propose" else None


def _accepted(history: Sequence[Played]) -> Matching | None:
    proposals: dict[int, Matching] = {}
    for played in history:
        if played.action and played.action.name == "propose":
            proposals[played.seat] = read_matching(played.action.values)
        elif played.action and played.action.name == "accept":
            return proposals.get(1 - played.seat)
    return None


def _baselines(conference: Conference) -> dict[str, Mapping[str, Measure]]:
    rng = Random(0)
    alone = sum(conference.alone(seat, rng, tries=32) for seat in range(2)) / 2
    at_random = sum(map(sum, conference.affinities)) / SIZE
    return {
        "A random matching": {"share": conference.share(at_random)},
        "No talk: one chair alone": {"share": conference.share(alone)},
    }
