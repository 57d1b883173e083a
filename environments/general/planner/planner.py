"""The `planner` speaker of any cooperative task that has none of its own."""

import re
from collections.abc import Sequence
from functools import cached_property
from math import ceil
from random import Random
from typing import Any

from ...beliefs import Belief, Beliefs
from ...claims import Claim
from ...moves import Action, Move
from ...sightings import last_sightings
from ...task import MAX_UTTERANCE, Task, count_words
from ...view import View
from ...world import World
from ..evidence import ABOUT_SOLUTION, Heard, hears, is_certain
from ..reader import GeneralReader
from ..tracker import NOTHING_FITS, GeneralTracker
from ..tracker.estimates import belief_from
from ..wording import word
from . import acting
from .conversation import (
    asks_belief,
    can_wait,
    chance_of,
    each_once,
    hearsay,
    is_exhaustive,
    is_floated,
    is_news,
    is_sure,
    just_heard,
    row_claim,
    said_again,
    settled,
)
from .doubts import Doubts, doubts_in
from .listeners import ListenersReader
from .places import up_to_date, worth_of_sighting
from .questions import best_question
from .remarks import opening_remark, put_first, remark

_ROWS_AT_ONCE = 3
_FAMILIAR = 0.3
"""What a row is still worth when the others are sure to have it too."""


class GeneralPlanner:
    """It answers what it was asked, tells what the others most need, and acts once it is sure.

    A task may return a subclass from `strategy()` that replaces any of `act`, `answer`, `tell`,
    `worth`, `ask` and `phrase`. Beliefs may come from any mind, and so may be absent or wrong.
    """

    def __init__(self, task: Task[Any]) -> None:
        self.task = task
        own = task.tracker()
        self.tracker = own if isinstance(own, GeneralTracker) else GeneralTracker(task)
        self.reader, self._space = self.tracker.reader, self.tracker.space

    def move(self, view: View, beliefs: Beliefs, rng: Random) -> Move:
        action = self.act(view, beliefs, rng)
        # What it would say of the world could be untrue once its own action has changed it.
        changes = (
            action and action.name not in acting.winning_actions(self.task)
            if self._is_changing
            else False
        )
        if changes or not view.may_speak:
            return Move("", action)
        heard = self.heard(view)
        latest = just_heard(view, heard)
        questions = [
            h.claim for h in latest if h.claim.kind == "asks" and h.claim.to in (None, view.seat)
        ]
        answers = [
            claim for q in questions if not asks_belief(view, q) for claim in self.answer(view, q)
        ]
        claims = [up_to_date(view, beliefs, c) for c in answers] if self._by_sight else answers
        claims += said_again(view, heard)
        claims += (reactions := self._reactions(view, beliefs, latest, questions))
        told = self.tell(view, beliefs, rng)
        if not told and any(not (q.values or q.columns) for q in questions) and not self._by_sight:
            told = self.answer(view, Claim("asks", columns=tuple(view.table.columns)))
        doubts = self._doubts(view, NOTHING_FITS in beliefs.posteriors.get("evidence", {}))
        misfit = doubts.remark == "misfit"
        # Where words are short, the question back comes before what nobody asked for.
        first = view.max_words and not self._by_sight
        claims += [*doubts.questions, *told] if first else [*told, *doubts.questions]
        if doubts and can_wait(view):
            # It may have misread, so it takes no step before it has the answer.
            action = None
            claims = [claim for claim in claims if not (misfit and claim.kind in ABOUT_SOLUTION)]
        # While the others are telling what they know, it has no need to ask.
        flowing = any(map(is_news, latest)) and (claims or view.changing)
        if not (flowing or any(claim.kind == "asks" for claim in claims)):
            claims += self.ask(view, beliefs, rng)
        kind = doubts.remark or opening_remark(view, beliefs, questions)
        if is_floated(latest) and not (
            reactions or view.changing or self.tracker.has_hook("imagine")
        ):
            kind = kind or ("unsure" if not self._proposal(view, beliefs) else None)
        if view.changing and not claims:  # Small talk is not worth a turn that it may pass.
            kind = kind if doubts or kind in ("misfit", "unsure") else None
            kind = kind or ("no_news" if questions else None)
        elif (
            not claims
            and not action
            and any(p.seat == view.seat and p.action for p in view.history)
        ):
            kind = kind or "waiting"
        elif not claims:
            claims = self._last_word(view, beliefs)
        opening = [remark(kind, rng)] if kind else []
        if kind in ("question_not_understood", "question_guessed"):
            opening.append(self._can_be_asked(view, rng))
        words = self._worded(view, opening, each_once(claims), rng)
        return Move(words or ("" if view.changing else remark("listening", rng)), action)

    _put_first = staticmethod(put_first)

    def heard(self, view: View) -> list[Heard]:
        """The claims that still stand, this seat's own among them."""
        return self.tracker.heard(view)

    def phrase(self, claim: Claim) -> Sequence[str]:
        """A hook: the task's own sentences for a claim. One is used if it reads back rightly."""
        return ()

    def act(self, view: View, beliefs: Beliefs, rng: Random) -> Action | None:
        """A hook: this move's action. It waits until it is sure, or talk can bring no more."""
        task, heard = self.task, self.heard(view)
        last_chance = not (view.may_speak or view.silenced) or self._talk_is_over(view, heard)
        belief = beliefs.first
        if not (belief and belief.slots):
            own = self._from_table(view).slots if last_chance or view.must_act else {}
            belief = Belief({**own, **hearsay(heard).slots})
        scenario = None
        if acting.plain_actions(task, view):
            worlds = [world for world, _ in self.tracker.fit(view, heard).worlds]
            likeliest = max(
                worlds, key=lambda w: chance_of(belief, w.solutions[view.seat]), default=None
            )
            scenario = likeliest and likeliest.scenario
        return acting.choose_action(task, view, belief, scenario, last_chance, rng)

    def answer(self, view: View, question: Claim) -> list[Claim]:
        """A hook: the answer to a question about this seat's table."""
        values = {c: v for c, v in question.values.items() if c in view.table.columns}
        if not values and not set(question.columns) & set(view.table.columns):
            return []
        rows = sorted(view.table.matching(values), key=_highest_first)
        # To "is the cat red?", its real colour says more than a no.
        keys = {k for column in values for k in self._english.lexicon(view).schema.keys(column)}
        if not rows and keys and keys < values.keys():
            rows = list(view.table.matching({key: values[key] for key in keys}))
        told = [row_claim(view, row) for row in rows[: 2 * _ROWS_AT_ONCE]]
        return told or [Claim("lacks", values)]

    def tell(self, view: View, beliefs: Beliefs, rng: Random) -> list[Claim]:
        """A hook: what to say unasked. It tells the worthiest rows, and its belief once sure."""
        own = [
            h.claim
            for h in self.heard(view)
            if h.seat == view.seat and all(hears(view.history[h.move], s) for s in view.others)
        ]
        sighted = self._by_sight
        if not sighted and self._space.shared_solution and settled(view, beliefs):
            untold = []
        else:
            distinct = dict.fromkeys(view.table.rows)
            untold = [row for row in distinct if sighted or row_claim(view, row) not in own]
        worth = {row: self.worth(view, beliefs, row) for row in untold}
        rows = sorted((row for row in untold if worth[row] > 0), key=lambda row: -worth[row])
        left = ceil(((view.max_turns or 10**6) - view.turns) / len(view.names))
        count = max(_ROWS_AT_ONCE, ceil(len(rows) / max(1, left - 1)))
        count += len(rows) == count + 1
        claims = [row_claim(view, row) for row in rows[:count]]
        if sighted:
            return claims
        finished = len(untold) <= count and not any(claim.kind == "completes" for claim in own)
        if finished and self._sizes_vary(view.seat) and not settled(view, beliefs):
            claims.append(Claim("completes"))
        if (proposal := self._proposal(view, beliefs)) and not any(
            claim.kind in ("proposes", "accepts") and claim.values == proposal.values
            for claim in own
        ):
            claims.append(proposal)
        return claims

    def worth(self, view: View, beliefs: Beliefs, row: Sequence[str]) -> float:
        """A hook: how much telling a row would help. At 0 or less it is not told."""
        if self._by_sight:
            return worth_of_sighting(view, beliefs, self.heard(view), row)
        if self.tracker.has_hook("imagine"):
            return 1.0
        worth = 0.01 + self._space.pool.relevance(view.seat, row)
        if beliefs.first and set(row) & set(beliefs.first.values.values()):
            return 2 * worth
        if beliefs.second and (worlds := self.tracker.fit(view, self.heard(view)).worlds):
            news = sum(
                w for one, w in worlds if any(row not in one.tables[s].rows for s in view.others)
            )
            worth *= _FAMILIAR + news / sum(weight for _, weight in worlds)
        return worth

    def ask(self, view: View, beliefs: Beliefs, rng: Random) -> list[Claim]:
        """A hook: a question. It asks only while it is unsure."""
        heard = self.heard(view)
        if self._by_sight or (beliefs.first and is_sure(beliefs.first, list(beliefs.first.slots))):
            return []
        asked = [h.claim for h in heard if h.seat == view.seat and h.claim.kind == "asks"]
        finished = {h.seat for h in heard if h.claim == Claim("completes", count=h.claim.count)}
        if finished >= set(view.others) or self._talk_is_over(view, heard):
            return []
        if Claim("asks") not in asked:
            return [Claim("asks")]
        schema = self._english.lexicon(view).schema
        return [best_question(view, schema, self.tracker.fit(view, heard).worlds, asked)]

    @cached_property
    def _english(self) -> GeneralReader:
        return self.reader if isinstance(self.reader, GeneralReader) else GeneralReader(self.task)

    @cached_property
    def _by_sight(self) -> bool:
        return not self.tracker.has_hook("imagine") and self._space.method == "last seen"

    @cached_property
    def _is_changing(self) -> bool:
        return not self.tracker.has_hook("imagine") and self._space.method != "scenarios"

    def _from_table(self, view: View) -> Belief:
        """What the seat's table says alone, for a planner that has no mind to add the talk."""
        if self._by_sight:
            return Belief.of({n: seen.value for n, seen in last_sightings(view, view.seat).items()})
        worlds = self.tracker.fit(view, []).worlds
        return belief_from(view.slots, [(one.solutions[view.seat], w) for one, w in worlds])

    def _sizes_vary(self, seat: int) -> bool:
        """Where tables differ in length, "that is all" is news."""
        return len({len(world.tables[seat].rows) for world in self._space.examples}) > 1

    def _proposal(self, view: View, beliefs: Beliefs) -> Claim | None:
        first = beliefs.first
        if not (
            first and self._space.shared_solution and is_sure(first, [s.name for s in view.slots])
        ):
            return None
        values = {name: value for name, value in first.values.items() if value}
        agreed = any(
            h.claim.kind == "proposes" and h.claim.values == values and h.claim.words
            for h in just_heard(view, self.heard(view))
        )
        return Claim("accepts" if agreed else "proposes", values)

    def _reactions(
        self, view: View, beliefs: Beliefs, latest: Sequence[Heard], questions: Sequence[Claim]
    ) -> list[Claim]:
        """Its answer to a proposal, and to being asked what it believes."""
        first, claims = beliefs.first, []
        if not first or not self._space.shared_solution:
            return []
        held = {name: value for name, value in first.values.items() if value}
        for proposal in (h.claim for h in latest if h.claim.kind == "proposes" and h.claim.words):
            chance = chance_of(first, proposal.values)
            if chance < 0.005 and is_exhaustive(first, proposal):
                claims.append(Claim("refuses", proposal.values))
            elif is_sure(first, list(proposal.values)) and chance > 0.5:
                claims.append(Claim("accepts", proposal.values))
        wanted = {name for question in questions for name in question.columns}
        if values := {n: v for n, v in held.items() if n in wanted and is_sure(first, [n])}:
            claims.append(Claim("proposes", values))
        return claims

    def _doubts(self, view: View, misfit: bool = False) -> Doubts:
        return doubts_in(view, self.tracker, self._english.lexicon(view), self._put_back, misfit)

    def _put_back(self, view: View, question: Claim) -> list[Claim]:
        """A doubt as the question that is worth asking in this task, if one is."""
        return [question]

    def _can_be_asked(self, view: View, rng: Random) -> str:
        return remark("can_be_asked_where" if self._by_sight else "can_be_asked", rng)

    def _last_word(self, view: View, beliefs: Beliefs) -> list[Claim]:
        """What to say when nothing is new, since a turn needs words."""
        if proposal := self._proposal(view, beliefs):
            return [proposal]
        said = [h.claim for h in self.heard(view) if h.seat == view.seat]
        untold = [claim for row in view.table.rows if (claim := row_claim(view, row)) not in said]
        return untold[:_ROWS_AT_ONCE] or [Claim("completes")]

    def _talk_is_over(self, view: View, heard: Sequence[Heard]) -> bool:
        """Everybody has told all; or, in a world, this seat has waited and heard nothing new."""
        finished = {h.seat for h in heard if h.claim.kind == "completes" and not h.claim.values}
        if len(finished) == len(view.names) or self._all_is_known(view, heard):
            return True
        own = [at for at, p in enumerate(view.history) if p.seat == view.seat and not p.event]
        if self._by_sight:
            return bool(own) or any(h.seat != view.seat for h in heard)
        quiet = bool(own) and not any(is_certain(h.claim) and h.move >= own[-1] for h in heard)
        return view.changing and quiet and len(own) > 1

    def _all_is_known(self, view: View, heard: Sequence[Heard]) -> bool:
        """Everybody has spoken, this seat has told its rows, and the other tables are settled."""
        if self.tracker.has_hook("imagine") or self._is_changing or not self._space.pool.complete:
            return False
        said = [h.claim for h in heard if h.seat == view.seat]
        return (
            len({h.seat for h in heard}) == len(view.names)
            and all(row_claim(view, row) in said for row in view.table.rows)
            and len({world.tables for world, _ in self.tracker.fit(view, heard).worlds}) == 1
        )

    def _worded(
        self, view: View, opening: Sequence[str], claims: Sequence[Claim], rng: Random
    ) -> str:
        """As many of the claims as the rules allow, in their order. An answer keeps its opening."""
        asked = any(asks_belief(view, h.claim) for h in just_heard(view, self.heard(view)))
        least = int(bool(opening) and (asked or (len(opening) > 1 and not self._by_sight)))
        seed, reader = rng.random(), self._english
        if claims and not (self.tracker.has_hook("imagine") or self._by_sight):
            for world, _ in self.tracker.fit(view, self.heard(view)).worlds[:1]:
                reader = ListenersReader(self.task, reader, world.tables)
        heard = {h.seat for h in self.heard(view) if h.claim.kind in ("has", "rates")}

        def phrase(claim: Claim) -> Sequence[str]:
            goes_on = claim == Claim("asks") and heard >= set(view.others)
            return self.phrase(claim) or ("What else do you have?",) * goes_on

        for size in range(len(claims), -1, -1):
            sentences = word(claims[:size], view, Random(seed), reader, phrase) if size else ""
            for kept in range(len(opening), least - 1, -1):
                words = " ".join([*opening[:kept], sentences]).strip()
                if words and self._allows(view, words):
                    return words
        return ""

    def _allows(self, view: View, words: str) -> bool:
        if len(words) > MAX_UTTERANCE or count_words(words) > (view.max_words or MAX_UTTERANCE):
            return False
        return not (isinstance(self.task, World) and self.task.objects_to_words(view, words))


def _highest_first(row: Sequence[str]) -> float:
    return -float(row[-1]) if re.fullmatch(r"-?\d+(\.\d+)?", row[-1]) else 0.0
