"""The general planner's hooks for reviewer matching: rate three pairs a turn, and then propose."""

from random import Random

import numpy as np

from .. import Action, Belief, Beliefs, Claim, GeneralPlanner, Move, View
from .scenario import (
    PAPERS,
    REVIEWERS,
    SIZE,
    TOP,
    UNSEEN,
    Grid,
    Pair,
    best_matching,
    read_matching,
    write_matching,
)
from .tracker import expected_grid, own_affinities, pairs_in

_PAIRS_AT_ONCE = 3
_TALK = 6
"""The turns after which it proposes."""
_GOOD_ENOUGH = 0.95
"""It accepts this share of the best that it can see, and a little less after each rejection."""
_GAP = 2
"""How much more a pair is worth telling if that would move the other chair towards this belief."""
_REMARKS = {
    "propose": ("Here is the best matching that I can see.", "This is my proposal."),
    "accept": ("Agreed.", "That works for me."),
}


class MatchingPlanner(GeneralPlanner):
    """It rates its highest pairs, and first of all those that the other chair has wrong."""

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        action = self.act(view, beliefs, rng)
        if action and action.name in _REMARKS and view.may_speak:
            return Move(rng.choice(_REMARKS[action.name]), action)
        return super().move(view, beliefs, rng)

    def act(self, view: View, beliefs: Beliefs, rng: Random) -> Action | None:
        # Where its belief is silent it goes by what it was told, and with no belief by its table.
        grid = expected_grid(view.table, view.seat, self.heard(view) if beliefs.first else [])
        best = best_matching(grid + TOP * SIZE * _held(beliefs.first))
        actions = [played.action for played in view.history if played.action]
        hurried = view.max_turns is not None and view.turns >= view.max_turns - 2
        if "accept" in view.legal:
            offered, ideal = (
                grid[m, range(SIZE)].sum() for m in (read_matching(actions[-1].values), best)
            )
            fair = offered >= ideal * (_GOOD_ENOUGH - 0.02 * actions.count(Action("reject")))
            return Action("accept" if fair or hurried else "reject")
        # After a bare rejection it talks on, rather than offer the same again.
        offer = Action("propose", write_matching(best))
        due = view.turns >= _TALK and not (offer in actions and view.history[-1].action)
        due = due and not self._questions(view)
        return offer if (due or hurried) and "propose" in view.legal else None

    def tell(self, view: View, beliefs: Beliefs, rng: Random) -> list[Claim]:
        own, heard = own_affinities(view.table), self.heard(view)
        told = {pair for one in heard if one.claim.kind == "rates" for pair in pairs_in(one.claim)}
        picture = beliefs.second.get(1 - view.seat)
        gaps = _held(beliefs.first) - _held(picture) if picture else _held(None)

        def worth(pair: Pair) -> float:
            news = own[pair] - UNSEEN
            return float(news + _GAP * max(0, gaps[pair] * news))

        claims = []
        for about in self._questions(view):
            asked = [
                p for p in sorted(own, key=lambda p: -own[p]) if about.items() <= _row(p).items()
            ]
            claims += [_rating(pair, own[pair]) for pair in asked] or [Claim("lacks", about)]
        ranked = sorted(own, key=lambda pair: (pair in told, -worth(pair)))
        claims += [_rating(pair, own[pair]) for pair in ranked]
        return list(dict.fromkeys(claims))[:_PAIRS_AT_ONCE]

    def answer(self, view: View, question: Claim) -> list[Claim]:
        return []  # `tell` answers, so that an utterance never has more than three pairs.

    def ask(self, view: View, beliefs: Beliefs, rng: Random) -> list[Claim]:
        """It asks only a chair who has had a turn, and has not yet named a pair."""
        told = any(pairs_in(one.claim) for one in self.heard(view) if one.seat != view.seat)
        return [] if told or not view.turns else [Claim("asks")]

    def _questions(self, view: View) -> list[dict[str, str]]:
        """The reviewer, the paper or both of each question that was just asked."""
        latest = (one.claim for one in self.heard(view) if one.move == len(view.history) - 1)
        questions = []
        for claim in (claim for claim in latest if claim.kind == "asks"):
            about = {c: v for c, v in claim.values.items() if c in ("reviewer", "paper")}
            questions += [{"paper": name} for name in claim.columns if name in PAPERS] or [about]
        return [about for about in questions if about]


def _row(pair: Pair) -> dict[str, str]:
    return {"reviewer": REVIEWERS[pair[0]], "paper": PAPERS[pair[1]]}


def _rating(pair: Pair, affinity: float) -> Claim:
    return Claim("rates", _row(pair), ("affinity",), grade=round(4 * affinity / TOP) / 4)


def _held(belief: Belief | None) -> Grid:
    """1 for each pair in a belief, and 0 for the others."""
    values = belief.values if belief else {}
    return np.array([[values.get(p) == r for p in PAPERS] for r in REVIEWERS], dtype=float)
