"""The contract that every task keeps, and the rules of turn-taking that all tasks share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from operator import attrgetter
from pathlib import Path
from random import Random
from typing import ClassVar, Generic, cast

from . import contract
from .beliefs import Beliefs, Reader, Strategy, Tracker
from .corpus import Dialogue, Download, ScenarioT
from .curriculum import Curriculum
from .errors import IllegalMove, InputError, unknown_name
from .history import Played, count_utterances
from .moves import Action, ActionForm, Move
from .scores import Metric, Published, Score
from .slots import Slot
from .table import Table
from .view import View

NAMES = ("Alice", "Bob", "Carol", "Dave", "Erin", "Frank")
MAX_UTTERANCE = 4000
TURN_LIMIT = "turn_limit"
# A word of a budget: a number, or up to 20 letters. In Chinese and Japanese, each character is one.
_WORD = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]|\d{1,9}(?:[.,:]\d{1,3}\b)?(?:[ap]m|st|nd|rd|th)?"
    r"|(?:[A-Z]{2,20}(?![a-z])|[^\W\d_][^\W\d_A-Z\u3040-\u9fff]{0,19})(?:['’][a-z]{1,2}\b)?"
)


@dataclass(frozen=True)
class State(Generic[ScenarioT]):
    """One playthrough so far. Only the task and the referee ever hold one."""

    scenario: ScenarioT
    openings: tuple[View, ...]
    """Each seat's view before the first move."""
    history: tuple[Played, ...] = ()
    opener: int = 0
    reason: str | None = None
    """Why the game ended, or None while it goes on."""

    @property
    def world(self) -> ScenarioT:
        """The scenario as it is now. Only in a `World` does it change."""
        return self.scenario

    @property
    def seat(self) -> int:
        """The seat that has the floor."""
        return (self.opener + len(self.history)) % len(self.openings)

    @property
    def turns(self) -> int:
        """The utterances so far."""
        return count_utterances(self.history)

    def latest(self, name: str) -> dict[int, Mapping[str, str]]:
        """The values of each seat's last action called `name`, for the seats that made one."""
        names = [form.name for view in self.openings for form in view.actions]
        # An action may be missing from some scenarios, but a near miss is a typing error.
        if name not in names and get_close_matches(name.lower(), names, cutoff=0.85):
            raise unknown_name("action in state.latest():", name, sorted(set(names)))
        acted = filter(attrgetter("action"), self.history)
        return {p.seat: p.action.values for p in acted if p.action and p.action.name == name}


class Task(ABC, Generic[ScenarioT]):
    """The rules of a dialogue game.

    Write the abstract methods; everything else is optional. A scenario is an immutable value,
    usually a frozen dataclass of tuples, strings and numbers. A task keeps no state between calls.
    To give it options, make it a frozen dataclass: each field becomes `--option NAME=VALUE`.

    Hooks that take a table or a view speak to a seat, and so cannot leak. Hooks that take a
    scenario or a state see everything.
    """

    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when rules, scenarios or scores change, so that old and new games never mix."""
    player_version: ClassVar[int] = 1
    """Raise it when the task's planner or `bayes` mind changes. Only their games are kept apart."""
    seats: int = 2
    max_turns: int = 20
    metrics: ClassVar[Sequence[Metric]] = ()
    """By default `success` and each true-or-false measure is a percentage, and others a mean."""
    published: ClassVar[Sequence[Published]] = ()
    downloads: ClassVar[Sequence[Download]] = ()
    questions: ClassVar[Mapping[str, str]] = {
        "cooperative": "How cooperative was your partner?",
        "informative": "How informative were your partner's messages?",
        "enjoyment": "How much did you enjoy the game?",
    }
    """What a study asks its participants after each game, unless its file has questions."""

    # What every task says

    @abstractmethod
    def generate(self, rng: Random) -> ScenarioT:
        """A new scenario. All chance must come from `rng`."""

    @abstractmethod
    def table(self, scenario: ScenarioT, seat: int) -> Table:
        """All that `seat` knows of the scenario."""

    @abstractmethod
    def rules(self, table: Table) -> str:
        """The goal and the rules, addressed to the player who holds `table`."""

    @abstractmethod
    def slots(self, table: Table) -> Sequence[Slot]:
        """The parts of the solution, about which players hold beliefs."""

    @abstractmethod
    def actions(self, table: Table) -> Sequence[ActionForm]:
        """Every formal action of the game."""

    @abstractmethod
    def ending(self, state: State[ScenarioT]) -> str | None:
        """One word for why the last move ended the game, or None if the game goes on."""

    @abstractmethod
    def score(self, state: State[ScenarioT]) -> Score:
        """The result of a game that is over, be it by its `ending` or by the turn limit."""

    # Finer rules

    def forbids(self, view: View, name: str) -> str | None:
        """Why the action called `name` is not allowed now, or None if it is."""
        return None

    def demands(self, view: View) -> str | None:
        """Why this move must include an action, or None if talk alone will do."""
        return None

    def objects(self, view: View, action: Action) -> str | None:
        """Why values that fit the action's form are illegal all the same, or None."""
        return None

    def feedback(self, state: State[ScenarioT]) -> str:
        """What the seat that has just acted learns from its action. No other seat hears it."""
        return ""

    def failure(self, state: State[ScenarioT]) -> Score:
        """The score when a player forfeits: by default, as if nobody had ever acted."""
        talk = tuple(Played(played.seat, played.utterance) for played in state.history)
        return self.score(replace(state, history=talk))

    # For the checker and the views

    def solution(self, scenario: ScenarioT, seat: int) -> Mapping[str, str] | None:
        """The true or best value of each slot, as `seat` would write it.

        Where several answers are equally good, return them all as `Solutions`.
        """
        return None

    def unit_points(self, table: Table) -> Mapping[str, float]:
        """What one thing of each share slot is worth to the holder of `table`, for a split form."""
        return {}

    def redraw(self, scenario: ScenarioT, seat: int, rng: Random) -> ScenarioT | None:
        """A valid scenario with a new secret for `seat`, and all else kept. It tests privacy."""
        return None

    # Model-free play

    def reader(self) -> Reader | None:
        return None

    def tracker(self) -> Tracker | None:
        return None

    def strategy(self) -> Strategy | None:
        return None

    def curriculum(self) -> Curriculum[ScenarioT] | None:
        """What an encoder can learn to read from this task's dialogues. Not yet for plug-ins."""
        return None

    def prompts(self) -> Path | None:
        """A folder of templates that replace the general ones of the same name."""
        return None

    # Corpora

    def dialogues(self, path: Path) -> Sequence[Dialogue[ScenarioT]]:
        """The recorded dialogues of a corpus file. Raises `InputError` for a bad file."""
        raise InputError(f"The task '{self.name}' has no corpus reader, so it cannot read {path}.")

    def scenarios(self, path: Path) -> Sequence[ScenarioT]:
        """The scenarios of a corpus file."""
        return [dialogue.scenario for dialogue in self.dialogues(path)]

    def grade(
        self, dialogue: Dialogue[ScenarioT], beliefs: Sequence[Sequence[Beliefs]]
    ) -> Mapping[str, tuple[float, float]]:
        """Marks for a mind, where `beliefs[n][seat]` was held just after utterance `n + 1`.

        Each mark is a numerator and a denominator, which are summed apart over a corpus.
        """
        return {}

    # Turn-taking, the same for every task

    def start(
        self, scenario: ScenarioT, max_turns: int | None = None, opener: int = 0
    ) -> State[ScenarioT]:
        """The state before the first move, with the task's own turn limit unless one is given."""
        openings = self._openings(scenario, self.max_turns if max_turns is None else max_turns)
        if any(form.keeps_floor for view in openings for form in view.actions):
            raise InputError("An action can keep the floor only in a World. Subclass World.")
        return State(scenario, openings, opener=opener)

    def recorded(self, dialogue: Dialogue[ScenarioT]) -> State[ScenarioT]:
        """The state at the end of a recorded dialogue, which had no turn limit."""
        return State(dialogue.scenario, self._openings(dialogue.scenario, None), dialogue.history)

    def view(self, state: State[ScenarioT], seat: int) -> View:
        """All that `seat` may know now."""
        # The state keeps the last view, which the next step needs too. It also keeps what each
        # seat has seen, so that a move late in a long game costs no more than an early one.
        kept = vars(state)
        task, view = kept.get("_last_view", (None, None))
        if task is not self or view.seat != seat:
            seen = kept.get("_seen", {})
            view = current_view(self, state.openings[seat], state.history, seen.get(seat, ()))
            kept["_last_view"], kept["_seen"] = (self, view), {**seen, seat: view.history}
        return cast(View, view)

    def step(self, state: State[ScenarioT], move: Move) -> State[ScenarioT]:
        """The state after the seat with the floor makes `move`. Raises `IllegalMove`."""
        if state.reason:
            raise IllegalMove("The game is over.")
        view = self.view(state, state.seat)
        played = checked_move(self, view, move)
        after = replace(state, history=(*state.history, played))
        if played.action and (feedback := contract.reason("feedback", self.feedback(after))):
            after = replace(state, history=(*state.history, replace(played, feedback=feedback)))
        vars(after)["_seen"] = vars(state).get("_seen", {})
        if reason := contract.reason("ending", self.ending(after)):
            return replace(after, reason=reason)
        if not played.utterance and view.must_speak:
            raise IllegalMove("Your last move was silent too. Say something with this one.")
        if not view.may_speak and not any(p.utterance for p in after.history[-len(view.names) :]):
            return replace(after, reason=TURN_LIMIT)
        return after

    def _openings(self, scenario: ScenarioT, max_turns: int | None) -> tuple[View, ...]:
        seats = range(self.seats)
        tables = [contract.returned("table", self.table(scenario, s), Table) for s in seats]
        return tuple(opening_view(self, table, s, max_turns) for s, table in enumerate(tables))


def opening_view(task: Task[ScenarioT], table: Table, seat: int, max_turns: int | None) -> View:
    """The view before the first move, of the seat that holds `table`."""
    return View(
        seat=seat,
        names=tuple(NAMES[s] if s < len(NAMES) else f"Player{s + 1}" for s in range(task.seats)),
        rules=contract.returned("rules", task.rules(table), str),
        table=table,
        slots=contract.slots(task.slots(table)),
        actions=contract.actions(task.actions(table), table),
        max_turns=max_turns,
    )


def current_view(
    task: Task[ScenarioT], opening: View, history: Sequence[Played], seen: tuple[Played, ...] = ()
) -> View:
    """A seat's view after the moves in `history`, with the actions that are legal now."""
    view, legal = opening.after(history, seen), []
    for form in view.actions:
        if reason := task.forbids(view, form.name):
            contract.reason("forbids", reason)
        else:
            legal.append(form.name)
    must_act = bool(contract.reason("demands", task.demands(view)))
    # The view is new, and finishing it in place is much quicker than copying it.
    object.__setattr__(view, "legal", tuple(legal))
    object.__setattr__(view, "must_act", must_act)
    return view


def checked_move(task: Task[ScenarioT], view: View, move: Move) -> Played:
    """The move in its stored form. Raises `IllegalMove`, for reasons that the view alone gives."""
    # One line of valid Unicode, so that no utterance can pose as a line of another seat's.
    utterance = " ".join(move.utterance.split()).encode(errors="replace").decode()
    to = _addressees(view, move.to) if utterance and move.to else ()
    _require_speakable(view, utterance)
    if move.action is None:
        if view.must_act and (view.may_speak or view.changing):
            raise IllegalMove(task.demands(view))
        if not (utterance or view.changing) and view.may_speak:
            raise IllegalMove("A move needs an utterance or an action.")
        return Played(view.seat, utterance, to=to)
    names = [form.name for form in view.actions]
    if move.action.name not in names:
        raise IllegalMove(f"No action '{move.action.name}'. There are: {', '.join(names)}.")
    if reason := task.forbids(view, move.action.name):
        raise IllegalMove(reason)
    form = view.form(move.action.name)
    action = form.fill(move.action.values)
    if reason := contract.reason("objects", task.objects(view, action)):
        raise IllegalMove(reason)
    return Played(view.seat, utterance, action, form.hidden, to=to)


def count_words(utterance: str) -> int:
    """The words that count against a budget. Joining them up, by any means, saves none."""
    return len(_WORD.findall(utterance))


def _require_speakable(view: View, utterance: str) -> None:
    if len(utterance) > MAX_UTTERANCE:
        raise IllegalMove(f"An utterance may have at most {MAX_UTTERANCE} characters.")
    if utterance and not view.may_speak:
        raise IllegalMove(view.silenced or "The turns have run out. Act without a word, or pass.")
    if view.max_words is not None and (words := count_words(utterance)) > view.max_words:
        raise IllegalMove(f"That is {words} words, and the limit is {view.max_words}. Say less.")


def _addressees(view: View, to: Sequence[int]) -> tuple[int, ...]:
    if to and not view.whispers:
        raise IllegalMove("This game has no whispers. Speak to everybody.")
    if not set(to) <= set(view.others):
        others = ", ".join(view.names[seat] for seat in view.others)
        raise IllegalMove(f"A whisper can only go to other players: {others}.")
    return tuple(sorted(set(to)))
