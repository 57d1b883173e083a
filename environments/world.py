"""Tasks whose world changes, and whose players each perceive only a part of what happens."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce

from . import contract
from .corpus import Dialogue, ScenarioT
from .errors import IllegalMove, InputError
from .history import Knowledge, Perceived, Played
from .moves import Move
from .scores import Score
from .table import Table
from .task import TURN_LIMIT, State, Task, checked_move
from .view import View

_MOVES_FOR_EACH_TURN = 5


@dataclass(frozen=True, slots=True)
class Perception:
    """What one seat perceives of one move. `World.perceive` returns it.

    For example, `Perception("The key is in the box.", rows=[["key", "box"]], witnesses=[1])`.
    A seat never hears a whisper to others or sees another's hidden action, whatever this says.
    """

    note: str = ""
    """What the seat notices, in a sentence. A change to its table needs one, or a visible move."""
    rows: Sequence[Sequence[object]] = ()
    """Rows for its table. Each replaces the row with the same first cell, or else is added."""
    table: Table | None = None
    """A whole new table, where `rows` will not do."""
    words: bool = True
    """Whether it hears the utterance."""
    action: bool = True
    """Whether it sees the action."""
    witnesses: Iterable[int] | None = None
    """The seats that this one knows to have perceived the same."""


@dataclass(frozen=True)
class WorldState(State[ScenarioT]):
    """The state of a `World`, which works out the present world from the history."""

    first: tuple[int, ...] = ()
    """Who makes the first move."""
    change: Callable[[ScenarioT, Played], ScenarioT] = field(
        kw_only=True, compare=False, repr=False
    )

    @cached_property
    def world(self) -> ScenarioT:
        return reduce(self.change, self.history, self.scenario)

    @property
    def floor(self) -> tuple[int, ...]:
        """The seats that are yet to move in this round, which is most often one."""
        return (self.history[-1].floor if self.history else self.first) or (super().seat,)

    @property
    def seat(self) -> int:
        return self.floor[0]

    def then(self, played: Played, world: ScenarioT) -> "WorldState[ScenarioT]":
        """The state after a move whose effect is known already."""
        after = replace(self, history=(*self.history, played))
        vars(after)["world"] = world
        return after


class World(Task[ScenarioT]):
    """A task in which moves change the world, and seats can miss what happens.

    The scenario is the world before the first move, and `table` is what a seat knows then. From
    there on, a seat learns only what `perceive` gives it. `solution` is asked about the world of
    each moment, and `state.world` is the present one. Every hook here is optional.

    A seat may always pass or act without a word, unless `demands` says otherwise. It may speak
    until it has made or heard `max_turns` utterances, so the limit tells it nothing that it missed.
    """

    whispers: bool = False
    """Whether an utterance may be addressed to some seats only."""
    fixed_roles: bool = False
    """Whether the seats have different goals, so that a grid must not rotate players by default."""
    max_words: int | None = None
    """The most words in one utterance."""
    max_moves: int | None = None
    """The most moves in a game, silent ones too. By default, five for each turn and each seat."""

    def change(self, world: ScenarioT, played: Played) -> ScenarioT:
        """The world after a move, with anything that happens by itself. Return a new value."""
        return world

    def perceive(
        self, before: ScenarioT, played: Played, after: ScenarioT, seat: int
    ) -> Perception | None:
        """What `seat` perceives of a move. With None it cannot tell that anybody moved.

        A seat always knows its own words and action. By default everybody perceives everything.
        """
        return Perception(witnesses=(*played.to, played.seat) if played.to else range(self.seats))

    def next_seat(self, state: State[ScenarioT]) -> int | Iterable[int]:
        """Who moves next, from the first move on. Several seats choose at the same time.

        By default the seats take turns. After an action that keeps the floor, this is not asked.
        """
        return (state.history[-1].seat + 1) % self.seats if state.history else state.opener

    def silences(self, view: View) -> str | None:
        """Why this seat may not speak now, or None if it may."""
        return None

    def objects_to_words(self, view: View, utterance: str) -> str | None:
        """Why this utterance is against the rules, or None if it is allowed."""
        return None

    # Turn-taking, the same for every world

    def start(
        self, scenario: ScenarioT, max_turns: int | None = None, opener: int = 0
    ) -> WorldState[ScenarioT]:
        state = _opening(self, scenario, self.max_turns if max_turns is None else max_turns, opener)
        return replace(state, first=_next_seats(self, state))

    def recorded(self, dialogue: Dialogue[ScenarioT]) -> WorldState[ScenarioT]:
        """The end of a recorded dialogue. Where it does not say who saw what, the task does."""
        opener = dialogue.history[0].seat if dialogue.history else 0
        state = _opening(self, dialogue.scenario, None, opener)
        if all(played.perceived for played in dialogue.history):
            return replace(state, history=dialogue.history)
        for played in dialogue.history:
            state = _after(self, state, played)
        return state

    def view(self, state: State[ScenarioT], seat: int) -> View:
        view = super().view(state, seat)
        reason = contract.reason("silences", self.silences(view))
        return replace(view, silenced=reason) if reason else view

    def step(self, state: State[ScenarioT], move: Move) -> WorldState[ScenarioT]:
        assert isinstance(state, WorldState), "The state of a World comes from its start()."
        if state.reason:
            raise IllegalMove("The game is over.")
        view = self.view(state, state.seat)
        played = checked_move(self, view, move)
        if played.utterance:
            objection = self.objects_to_words(view, played.utterance)
            if reason := contract.reason("objects_to_words", objection):
                raise IllegalMove(reason)
        after = _after(self, state, played)
        played, waiting = after.history[-1], state.floor[1:]
        if waiting:
            return state.then(replace(played, floor=waiting, pending=True), after.world)
        if reason := contract.reason("ending", self.ending(after)):
            return replace(after, reason=reason)
        in_round = bool(state.history and state.history[-1].pending)
        keeps = played.action and view.form(played.action.name).keeps_floor and not in_round
        floor = (played.seat,) if keeps else _next_seats(self, after)
        after = state.then(replace(played, floor=floor), after.world)
        return replace(after, reason=TURN_LIMIT) if _is_exhausted(self, after) else after

    def failure(self, state: State[ScenarioT]) -> Score:
        """The score when a player forfeits: by default, as if nobody had ever moved."""
        return self.score(replace(state, history=()))


def move_limit(task: World[ScenarioT], max_turns: int | None) -> int:
    """The most moves that a game can have."""
    turns = max(max_turns or 0, task.max_turns)
    return task.max_moves or _MOVES_FOR_EACH_TURN * (turns + task.seats)


def _opening(
    task: World[ScenarioT], scenario: ScenarioT, max_turns: int | None, opener: int
) -> WorldState[ScenarioT]:
    def change(world: ScenarioT, played: Played) -> ScenarioT:
        changed = task.change(world, played)
        if changed is None:
            raise InputError("The task's change() returned None. It must return the new world.")
        return changed

    views = tuple(
        replace(view, changing=True, whispers=bool(task.whispers), max_words=task.max_words)
        for view in task._openings(scenario, max_turns)
    )
    return WorldState(scenario, views, opener=opener, change=change)


def _next_seats(task: World[ScenarioT], state: State[ScenarioT]) -> tuple[int, ...]:
    given = task.next_seat(state)
    seats = tuple(given) if isinstance(given, Iterable) else (given,)
    if not seats or len(set(seats)) < len(seats) or not set(seats) <= set(range(task.seats)):
        raise InputError(
            f"The task's next_seat() returned {contract.brief(given)}. It must return a seat "
            f"from 0 to {task.seats - 1}, or a list of different ones."
        )
    return seats


def _after(
    task: World[ScenarioT], state: WorldState[ScenarioT], played: Played
) -> WorldState[ScenarioT]:
    """The state after a legal move, with each seat's part of that move."""
    world = state.change(state.world, played)
    told = played.action and contract.reason("feedback", task.feedback(state.then(played, world)))
    played = replace(played, feedback=told or played.feedback)
    parts = tuple(_part(task, state, played, world, seat) for seat in range(task.seats))
    return state.then(replace(played, perceived=parts), world)


def _part(
    task: World[ScenarioT], state: State[ScenarioT], played: Played, after: ScenarioT, seat: int
) -> Perceived | None:
    given = task.perceive(state.world, played, after, seat)
    own = seat == played.seat
    if given is None and not own:
        return None
    given = Perception() if given is None else contract.returned("perceive", given, Perception)
    hears = own or (given.words and (not played.to or seat in played.to))
    sees = own or (given.action and not played.hidden)
    words, action = bool(hears and played.utterance), bool(sees and played.action)
    note = " ".join(f"{given.note or ''} {played.feedback if own else ''}".split())
    known = _latest_table(state, seat)
    table, rows = _updated(known, given)
    if not (own or words or action or note or rows or table != known):
        return None
    knowledge = None
    if table != known:
        rules = contract.returned("rules", task.rules(table), str)
        slots = contract.slots(task.slots(table))
        actions = contract.actions(task.actions(table), table)
        knowledge = Knowledge(table, rules, slots, actions)
    witnesses = None if given.witnesses is None else tuple(sorted(set(given.witnesses) - {seat}))
    if not set(witnesses or ()) <= set(range(task.seats)):
        raise InputError(f"A Perception's witnesses must be seats, not {witnesses}.")
    return Perceived(words, action, note, rows, witnesses, knowledge)


def _latest_table(state: State[ScenarioT], seat: int) -> Table:
    for played in reversed(state.history):
        if played.perceived and (part := played.perceived[seat]) and part.knowledge:
            return part.knowledge.table
    return state.openings[seat].table


def _updated(known: Table, given: Perception) -> tuple[Table, tuple[tuple[str, ...], ...]]:
    """The table after a perception, and the rows that were perceived."""
    if given.table is None and not given.rows:
        return known, ()
    table = known if given.table is None else contract.returned("perceive", given.table, Table)
    seen = Table(table.columns, given.rows).rows  # type: ignore[arg-type]
    rows = list(table.rows)
    for row in seen:
        place = next((at for at, old in enumerate(rows) if old[0] == row[0]), len(rows))
        rows[place : place + 1] = [row]
    perceived = tuple(tuple(row) for row in rows if row in seen or row not in known.rows)
    return replace(table, rows=rows), perceived


def _is_exhausted(task: World[ScenarioT], state: WorldState[ScenarioT]) -> bool:
    """Whether the moves are used up, or the turns are and everybody has passed since."""
    limit = state.openings[0].max_turns
    if len(state.history) >= move_limit(task, limit):
        return True
    last = state.history[-task.seats :]
    if limit is None or state.turns < limit or any(p.utterance or p.action for p in last):
        return False
    views = [task.view(state, seat) for seat in state.floor]
    return all(view.turns >= limit and not view.must_act for view in views)
