"""The general planner's hooks for reviewer matching: rate three pairs a turn, and then propose."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from random import Random

import numpy as np

from .. import Action, Belief, Beliefs, Claim, GeneralPlanner, Heard, Move, View
from ..english import SURE, answer, any_of, asks_for_gaps, clauses
from .scenario import (
    PAPERS,
    REVIEWERS,
    SIZE,
    TOP,
    UNSEEN,
    Grid,
    Matching,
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
_OBLIGING = 0.85
"""It proposes this share of the best that it can see, if the other chair wishes it."""
_BONUSES = (2 * TOP, TOP / 2, TOP / 4)
_LOW = any_of(r"(?<!good or )(?:bad|worst|worse|(?:weak|low|poor)(?:er|est)?|terrible|awful|avoid)")
_WISHES = {"proposes": 1, "accepts": 1, "refuses": -1}
_REMARKS = {
    "differ": ("I could not fit in all that you asked for.",),
    "propose": ("Here is the best matching that I can see.", "This is my proposal."),
    "accept": ("Agreed.", "That works for me."),
}
_NO_GAPS = "No paper is wholly blank in my table."
_PHRASES = {
    "lacks paper reviewer": ("I have no score for {reviewer} on {paper}.",),
    "lacks paper": ("I have no scores for {paper}.",),
    "lacks reviewer": ("I have no scores for {reviewer}.",),
    "asks paper reviewer ?affinity": ("How good is {reviewer} for {paper}?",),
    "asks paper ?affinity": ("Who is good for {paper}?",),
    "asks reviewer ?affinity": ("What is {reviewer} good or bad for?",),
}


class MatchingPlanner(GeneralPlanner):
    """It rates its highest pairs, and first of all those that the other chair has wrong."""

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        action = self.act(view, beliefs, rng)
        if not (action and action.name in _REMARKS and view.may_speak):
            move = super().move(view, beliefs, rng)
            verdict = self._verdict(view, beliefs) if move.utterance and not action else ""
            return replace(move, utterance=self._put_first(verdict, move.utterance))
        # Where its proposal goes against the other chair's wish, it says what it sees instead.
        own, offer = own_affinities(view.table), _held(Belief.of(action.values))
        denied = (
            np.argwhere((self._wishes(view) > 0) & (offer == 0)).tolist() if offer.any() else []
        )
        causes = [p for r, c in denied for p in own if offer[p] and (p[0] == r or p[1] == c)]
        pairs = dict.fromkeys([*(p for r, c in denied if (p := (r, c)) in own), *causes])
        reasons = [_rating(pair, own[pair]) for pair in pairs][:_PAIRS_AT_ONCE]
        opening = rng.choice(_REMARKS["differ" if denied else action.name])
        return Move(self._worded(view, [opening], reasons, rng) if reasons else opening, action)

    def act(self, view: View, beliefs: Beliefs, rng: Random) -> Action | None:
        grid, best = self._outlook(view, beliefs)
        actions = [played.action for played in view.history if played.action]
        hurried = view.max_turns is not None and view.turns >= view.max_turns - 2
        if "accept" in view.legal:
            offered, ideal = (
                grid[m, range(SIZE)].sum() for m in (read_matching(actions[-1].values), best)
            )
            fair = offered >= ideal * (_GOOD_ENOUGH - 0.02 * actions.count(Action("reject")))
            return Action("accept" if fair or hurried else "reject")
        # After a bare rejection it talks on, rather than offer the same again.
        offer = Action("propose", write_matching(_obliging(grid, best, self._wishes(view))))
        due = view.turns >= _TALK and not (offer in actions and view.history[-1].action)
        due = (due or self._is_invited(view)) and not self._questions(view)
        due = due and not self._doubts(view)
        return offer if (due or hurried) and "propose" in view.legal else None

    def tell(self, view: View, beliefs: Beliefs, rng: Random) -> list[Claim]:
        own, heard = own_affinities(view.table), self.heard(view)
        told = {pair for one in heard if one.claim.kind == "rates" for pair in pairs_in(one.claim)}
        picture = beliefs.second.get(1 - view.seat)
        gaps = _held(beliefs.first) - _held(picture) if picture else _held(None)

        def worth(pair: Pair) -> float:
            news = own[pair] - UNSEEN
            return float(news + _GAP * max(0, gaps[pair] * news))

        highest, answers = sorted(own, key=lambda pair: -own[pair]), []
        for about, lowest in self._questions(view):
            asked = [pair for pair in highest if about.items() <= _row(pair).items()]
            asked = asked[::-1] if lowest else asked
            answers.append([_rating(pair, own[pair]) for pair in asked] or [Claim("lacks", about)])
        # Every question gets one answer before any gets two, and then it warns of poor wishes.
        claims = [claim for round_ in zip_longest(*answers) for claim in round_ if claim]
        wishes = self._wishes(view)
        claims += [
            _rating(p, own[p]) for p in own if wishes[p] > 0 > own[p] - UNSEEN and p not in told
        ]
        ranked = sorted(own, key=lambda pair: (pair in told, -worth(pair)))
        claims += [_rating(pair, own[pair]) for pair in ranked]
        return list(dict.fromkeys(claims))[:_PAIRS_AT_ONCE]

    def answer(self, view: View, question: Claim) -> list[Claim]:
        return []  # `tell` answers, so that an utterance never has more than three pairs.

    def ask(self, view: View, beliefs: Beliefs, rng: Random) -> list[Claim]:
        """It asks only a chair who has had a turn, and has not yet named a pair."""
        return [] if self._has_told(view) or not view.turns else [Claim("asks")]

    def phrase(self, claim: Claim) -> Sequence[str]:
        key = " ".join((claim.kind, *sorted(claim.values), *(f"?{c}" for c in claim.columns)))
        return [one.format_map(claim.values) for one in _PHRASES.get(key, ())]

    def _put_back(self, view: View, question: Claim) -> list[Claim]:
        """It asks how good a pair is, or for the other half of one."""
        named = {c: v for c, v in question.values.items() if c in ("reviewer", "paper")}
        return [Claim("asks", named, ("affinity",))] if named else []

    def _can_be_asked(self, view: View, rng: Random) -> str:
        return "You can ask about any reviewer or paper or for a proposal."

    def _reactions(
        self, view: View, beliefs: Beliefs, latest: Sequence[Heard], questions: Sequence[Claim]
    ) -> list[Claim]:
        return []  # `_verdict` answers a suggestion.

    def _outlook(self, view: View, beliefs: Beliefs) -> tuple[Grid, Matching]:
        """What it expects of each pair, and the matching that it holds to be best."""
        # Where its belief is silent it goes by what it was told, and with no belief by its table.
        grid = expected_grid(view.table, view.seat, self.heard(view) if beliefs.first else [])
        return grid, best_matching(grid + TOP * SIZE * _held(beliefs.first))

    def _verdict(self, view: View, beliefs: Beliefs) -> str:
        """Says whether its proposal would now grant the last wishes, or where its table is bare."""
        latest = [claim for claim in self._just_said(view) if claim.words]
        if any(c.kind == "asks" and not c.values and asks_for_gaps(c.words) for c in latest):
            own = {paper for _, paper in own_affinities(view.table)}
            gaps = [name for at, name in enumerate(PAPERS) if at not in own]
            return f"I have no scores for {' or '.join(gaps)}." if gaps else _NO_GAPS
        wishes = [c for c in latest if c.kind in _WISHES and len(c.values) < SIZE]
        wishes += [c for c in latest if c.kind == "proposes"]
        pairs = [(pair, c.kind != "refuses") for c in wishes for pair in pairs_in(c)]
        if not pairs:
            return ""
        matching = _obliging(*self._outlook(view, beliefs), self._wishes(view))
        fits = all((matching[paper] == one) == wanted for (one, paper), wanted in pairs)
        return "I can fit that in." if fits else "I may not manage to fit that in."

    def _just_said(self, view: View) -> list[Claim]:
        return [one.claim for one in self.heard(view) if one.move == len(view.history) - 1]

    def _is_invited(self, view: View) -> bool:
        """Whether the other chair asks for a proposal, spells one out, or has no more to tell."""
        latest = [claim for claim in self._just_said(view) if claim.words]
        named = {paper for claim in latest if claim.kind == "proposes" for paper in claim.values}
        asked = any(claim.columns == PAPERS and claim.confidence > 0.5 for claim in latest)
        last = view.history[-1] if self._has_told(view) and not latest else None
        done = bool(last and not last.action and answer(last.utterance, offer=True).yes)
        return asked or done or len(named) >= SIZE - 1

    def _has_told(self, view: View) -> bool:
        return any(pairs_in(one.claim) for one in self.heard(view) if one.seat != view.seat)

    def _wishes(self, view: View) -> Grid:
        """1 for each pair that the other chair has asked for in words, and -1 if against.

        Beside a rejection, to name a pair is to ask for it, unless it is called poor.
        """
        wishes = _held(None)
        for one in self.heard(view):
            claim, rejects = one.claim, view.history[one.move].action == Action("reject")
            # A no to a whole matching is no wish about any one pair.
            sign = _WISHES.get(claim.kind, 0) * (
                claim.kind == "proposes" or len(claim.values) < SIZE
            )
            if claim.kind == "rates" and rejects and claim.grade is not None:
                sign = -1 if claim.grade < 0.5 else int(claim.confidence < SURE)
            for pair in pairs_in(claim) if sign and claim.words and one.seat != view.seat else ():
                if sign > 0:  # A new wish for a reviewer or a paper replaces the old.
                    for line in (wishes[pair[0]], wishes[:, pair[1]]):
                        np.minimum(line, 0, out=line)
                wishes[pair] = sign
        return wishes

    def _questions(self, view: View) -> list[tuple[dict[str, str], bool]]:
        """The reviewer and paper that each new question names, and whether it seeks poor pairs."""
        questions = []
        for claim in self._just_said(view):
            if claim.kind != "asks" or claim.columns == PAPERS:
                continue
            about = {c: v for c, v in claim.values.items() if c in ("reviewer", "paper")}
            lowest = any(_LOW.search(clause.text) for clause in clauses(claim.words))
            papers = [{"paper": name} for name in claim.columns if name in PAPERS]
            questions += [(one, lowest) for one in papers or [about] if one or lowest]
        return questions


def _obliging(grid: Grid, best: Matching, wishes: Grid) -> Matching:
    """The matching that grants as many wishes as it can without losing much against the best."""
    least = _OBLIGING * grid[best, range(SIZE)].sum()
    kept = grid + _held(Belief.of(write_matching(best)))
    options = (best_matching(kept + bonus * wishes) for bonus in _BONUSES if wishes.any())
    return next((one for one in options if grid[one, range(SIZE)].sum() >= least), best)


def _row(pair: Pair) -> dict[str, str]:
    return {"reviewer": REVIEWERS[pair[0]], "paper": PAPERS[pair[1]]}


def _rating(pair: Pair, affinity: float) -> Claim:
    return Claim("rates", _row(pair), ("affinity",), grade=round(4 * affinity / TOP) / 4)


def _held(belief: Belief | None) -> Grid:
    """1 for each pair in a belief, and 0 for the others."""
    values = belief.values if belief else {}
    return np.array([[values.get(p) == r for p in PAPERS] for r in REVIEWERS], dtype=float)
