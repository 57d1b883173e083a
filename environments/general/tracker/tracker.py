"""The `bayes` mind of any task that has none of its own."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from math import prod
from random import Random
from typing import Any

from ... import contract
from ...beliefs import Belief, Beliefs, Level, Quote
from ...table import Table
from ...task import Task
from ...view import View
from ...world import World
from ..evidence import Heard, as_evidence, heard_by, heard_claims, hears, is_certain, likelihood
from ..reader import reader_of
from .estimates import Weighted, belief_from, held
from .playthroughs import imagined_games
from .pool import Fit, Imagined
from .space import space_of

NOTHING_FITS = "nothing fits"
"""A key of `Beliefs.posteriors["evidence"]`: no scenario explains what was said last."""
_SAMPLE_TRUST = 0.93
_STATED_BELIEF = 0.85
"""How far a seat's own word on what it believes outweighs our reckoning of it."""
_GAMES, _THEIR_VIEWS, _THEIR_GAMES = 150, 4, 40
_MOVES_BACK = 12
_MOMENTS_KEPT = 128


class GeneralTracker:
    """Beliefs of both orders, for any task with a `solution`.

    It imagines the scenarios that would give this seat its own table, weighs each by what was said
    and perceived, and reads off the solution. In each of them it then works out what every other
    seat would infer. A task too large for that returns a subclass from `tracker()`, with `imagine`
    and, for a quick second order, `conclude`.
    """

    samples = 100
    """How many scenarios `imagine` is asked for."""

    def __init__(self, task: Task[Any]) -> None:
        self.task = task
        self.reader = reader_of(task)
        self.space = space_of(task)
        # Quotes compare each moment with the one before, so a game asks for the same ones again.
        self._inference = lru_cache(maxsize=_MOMENTS_KEPT)(
            lambda key: _Inference(self, key.view, self.heard(key.view))
        )

    def imagine(self, view: View, heard: Sequence[Heard], rng: Random) -> Any:
        """A hook: a random scenario that fits the view and, as far as it can, the claims."""
        raise NotImplementedError

    def conclude(self, table: Table, seat: int, heard: Sequence[Heard]) -> Mapping[str, str | None]:
        """A hook: what a seat with this table believes, once it has heard these claims."""
        raise NotImplementedError

    def heard(self, view: View) -> list[Heard]:
        """A hook: the claims that still stand, oldest first, this seat's own among them."""
        return heard_claims(self.reader, view)

    def has_hook(self, name: str) -> bool:
        return getattr(type(self), name) is not getattr(GeneralTracker, name)

    def beliefs(self, view: View, level: Level) -> Beliefs:
        heard = self.heard(view)
        abouts = [view.seat] * level.has_first + list(view.others) * level.has_second
        if not self.has_hook("imagine") and self.space.method == "last seen":
            found = {seat: self.space.last_seen.belief(view, heard, seat) for seat in abouts}
            return Beliefs(found.pop(view.seat, None), found)

        @cache
        def at(moves: int) -> "_Inference":
            past = replace(view, history=view.history[:moves], legal=(), must_act=False)
            return self._inference(_ByText(repr(past), past))

        found = {seat: _with_quotes(view, seat, at) for seat in abouts}
        now = at(len(view.history))
        remark = {"evidence": {NOTHING_FITS: 1.0}} if abouts and now.nothing_fits() else {}
        return Beliefs(found.pop(view.seat, None), found, remark)

    def fit(self, view: View, heard: Sequence[Heard]) -> Fit:
        """The scenarios that fit this seat's table and what it has heard, with their weights."""
        evidence = as_evidence(heard, view.seat)
        if not self.has_hook("imagine"):
            fit = self.space.fit(view.opening_table or view.table, view.seat, evidence)
            return replace(fit, worlds=_given_feedback(self.task, view, fit.worlds))
        # The same draws at every turn, so that beliefs move with the evidence alone.
        rngs = (Random(f"{view.seat}/{number}") for number in range(self.samples))
        worlds = [Imagined.of(self.task, self.imagine(view, heard, rng)) for rng in rngs]
        return Fit([(world, _weight(world, evidence)) for world in worlds])


@dataclass(frozen=True)
class _ByText:
    """A view as the key of a cache. Its actions hold dicts, so it has no hash of its own."""

    text: str
    view: View = field(compare=False)


class _Inference:
    """One seat's reckoning at one moment."""

    def __init__(self, tracker: GeneralTracker, view: View, heard: list[Heard]) -> None:
        self._tracker, self._task, self._space = tracker, tracker.task, tracker.space
        self._view, self.heard = view, heard
        self._evidence = as_evidence(heard, view.seat)
        self._plays = not tracker.has_hook("imagine") and self._space.method == "playthroughs"
        self._fit = tracker.fit(view, [] if self._plays else heard)
        self._games = self._games_of(view, self._fit, _GAMES) if self._plays else []
        self.belief = cache(self._belief)
        self.is_sampled = self._fit.sampled

    def nothing_fits(self) -> bool:
        if not (self._games if self._plays else self._fit.worlds):
            return True
        last = self._evidence[-1].move if self._evidence else None
        return any(self._evidence[place].move == last for place in self._fit.misfits)

    def _belief(self, about: int) -> Belief:
        view, tracker = self._view, self._tracker
        if about != view.seat:
            slots = {slot.name: slot for slot in view.slots}
            theirs = [
                ({n: v and slots[n].mirror(v) for n, v in values.items() if n in slots}, weight)
                for values, weight in self._with_stated(about, self._held_by(about))
            ]
            return belief_from(view.slots, theirs)
        if self._plays:
            return belief_from(view.slots, self._solutions(self._games, about))
        solutions = [(world.solutions[about], weight) for world, weight in self._fit.worlds]
        doubtful = self._fit.sampled and not self._all_told()
        belief = belief_from(view.slots, solutions, _SAMPLE_TRUST if doubtful else 1.0)
        if not tracker.has_hook("conclude"):
            return belief
        values = tracker.conclude(view.table, about, heard_by(view, self.heard, about))
        return Belief({n: replace(e, value=values.get(n)) for n, e in belief.slots.items()})

    def _held_by(self, seat: int) -> Weighted:
        """What `seat` would hold in each imagined scenario, from its table and what it heard."""
        view, tracker, space = self._view, self._tracker, self._space
        if self._plays:
            return self._held_in_games(seat)
        theirs = heard_by(view, self.heard, seat)
        tables: Counter[Table] = Counter()
        for world, weight in self._fit.worlds:
            tables[world.tables[seat]] += weight  # type: ignore[assignment]
        if tracker.has_hook("conclude"):
            return [(tracker.conclude(table, seat, theirs), w) for table, w in tables.items()]
        its = as_evidence(theirs, seat)
        if tracker.has_hook("imagine"):
            return self._held_when_imagining(seat, tables, theirs)
        if self._fit.sampled:
            fits = space.search.fits_of(seat, view.table, view.seat, self._evidence, its)
            return [(held((one.solutions[seat], 1.0) for one in fit), 1.0) for fit in fits]
        solutions = space.pool.solutions_by_table(seat, set(tables), its)
        return [(held(solutions[table]), weight) for table, weight in tables.items()]

    def _held_when_imagining(
        self, seat: int, tables: Counter[Table], theirs: list[Heard]
    ) -> Weighted:
        for world, weight in sorted(self._fit.worlds, key=lambda one: -one[1])[:_THEIR_VIEWS]:
            opening = self._task.start(world.scenario, self._view.max_turns).openings[seat]
            worlds = self._tracker.fit(opening, theirs).worlds
            yield held((one.solutions[seat], w) for one, w in worlds), weight

    def _held_in_games(self, seat: int) -> Weighted:
        views, weights = {}, Counter[str]()
        for state, weight in self._games:
            view = self._task.view(state, seat)
            views[key := repr((view.table, view.history))] = view
            weights[key] += weight  # type: ignore[assignment]
        for key, weight in weights.most_common(_THEIR_VIEWS):
            games = self._games_of(views[key], self._tracker.fit(views[key], []), _THEIR_GAMES)
            yield held(self._solutions(games, seat)), weight

    def _games_of(self, view: View, start: Fit, most: int) -> list[tuple[Any, float]]:
        assert isinstance(self._task, World)
        evidence = as_evidence(self._tracker.heard(view), view.seat)
        games = imagined_games(self._task, view, start.worlds, evidence, most)
        opinions = [h for h in evidence if h.claim.kind in ("proposes", "refuses")]
        return [
            (state, weight * prod(likelihood(h.claim, view.table, truth) for h in opinions))
            for (state, weight), (truth, _) in zip(
                games, self._solutions(games, view.seat), strict=True
            )
        ]

    def _solutions(
        self, games: list[tuple[Any, float]], seat: int
    ) -> list[tuple[dict[str, str], float]]:
        return [(contract.solution(self._task.solution(s.world, seat)) or {}, w) for s, w in games]

    def _with_stated(self, seat: int, reckoned: Weighted) -> Weighted:
        """A seat that has said what it believes, and has been told nothing since, believes that."""
        stated, confidence = dict[str, str](), 1.0
        for one in self.heard:
            if one.seat == seat and one.claim.kind in ("proposes", "accepts"):
                stated, confidence = stated | dict(one.claim.values), one.claim.confidence
            elif one.seat != seat and one.claim.kind in ("has", "lacks", "rates", "refuses"):
                stated = {}
        reckoned, share = list(reckoned), _STATED_BELIEF * confidence if stated else 0.0
        kept = [(values, weight * (1 - share)) for values, weight in reckoned]
        return kept + [
            ({**values, **stated}, weight * share) for values, weight in reckoned if share
        ]

    def _all_told(self) -> bool:
        """Whether the other seats' tables are known in full, so that a sample misses nothing."""
        told = {
            (h.seat, frozenset(h.claim.values.items()))
            for h in self._evidence
            if is_certain(h.claim)
        }
        tables = self._fit.worlds[0][0].tables if self._fit.worlds else ()
        return all(
            (seat, frozenset((c, v) for c, v in zip(table.columns, row, strict=True) if v)) in told
            for seat, table in enumerate(tables)
            for row in table.rows
            if seat != self._view.seat
        )


def _with_quotes(view: View, about: int, at: Callable[[int], _Inference]) -> Belief:
    """The present belief, where each slot quotes the claims that last moved it."""
    moves = len(view.history)
    estimates = dict(at(moves).belief(about).slots)
    unexplained = set(estimates)
    telling = ("has", "lacks", "rates", "completes", "proposes", "accepts", "refuses")
    said = [h for h in at(moves).heard if h.claim.kind in telling and h.claim.words]
    said = [h for h in said if about != view.seat or h.seat != about]
    if about != view.seat and at(moves).is_sampled:
        # Two samples differ by chance, so comparing them would credit words at random.
        told = [h for h in said if hears(view.history[h.move], about) and h.move == said[-1].move]
        quotes = tuple(dict.fromkeys(Quote(h.move, h.claim.words) for h in told))
        return Belief(
            {n: replace(e, because=quotes if e.value else ()) for n, e in estimates.items()}
        )
    for move in sorted({h.move for h in said}, reverse=True)[:_MOVES_BACK]:
        if not unexplained:
            break
        before, after = at(move).belief(about).slots, at(move + 1).belief(about).slots
        quotes = tuple(dict.fromkeys(Quote(move, h.claim.words) for h in said if h.move == move))
        for name in unexplained & before.keys() & after.keys():
            # A value that is held is explained by what made it so, and any other by what moved it.
            old, new = before[name], after[name]
            moved = any(
                abs(p - old.probabilities.get(v, 0)) > 0.05 for v, p in new.probabilities.items()
            )
            if old.value != new.value or (estimates[name].value is None and moved):
                estimates[name] = replace(estimates[name], because=quotes)
                unexplained = unexplained - {name}
    return Belief(estimates)


def _weight(world: Imagined, evidence: Sequence[Heard]) -> float:
    """For a scenario from `imagine`, which has taken account of any ratings."""
    return prod(
        max(likelihood(h.claim, world.tables[h.seat], world.solutions[h.seat]), 1e-3)
        for h in evidence
        if h.claim.kind != "rates"
    )


def _given_feedback(
    task: Task[Any], view: View, worlds: Sequence[tuple[Imagined, float]]
) -> Sequence[tuple[Imagined, float]]:
    """The scenarios in which this seat's actions would have had the feedback that they had."""
    told = [at for at, played in enumerate(view.history) if played.feedback and played.action]
    if not told or view.changing:
        return worlds

    @cache
    def fits(place: int) -> bool:
        start = task.start(worlds[place][0].scenario)
        states = [replace(start, history=view.history[: at + 1]) for at in told]
        return all(task.feedback(state) == state.history[-1].feedback for state in states)

    return [world for place, world in enumerate(worlds) if fits(place)] or worlds
