"""A stored game move by move, with every seat's values in one spelling that all can share."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from minddial.agents.prompting.transcript import action_words
from minddial.environments import Belief, Played, Slot
from minddial.environments.slots import fold

from .belief_marks import closest
from .current_beliefs import Change, CurrentBeliefs, Key
from .events import Believed, Called, Moved, Refused, Truth
from .game import Game


@dataclass(frozen=True, slots=True)
class Guess:
    """An estimate in the shared spelling, in which equal values are equal strings."""

    value: str | None
    probabilities: Mapping[str, float]


@dataclass(frozen=True, slots=True)
class TimelineStep:
    """The beliefs as one move was made. Only the moving seat's are fresh."""

    seat: int
    turn: int
    """The utterances so far, with this one."""
    played: Played | None = None
    """None for a last try that never became a move."""
    action: str = ""
    beliefs: Mapping[Key, Mapping[str, Guess]] = field(default_factory=dict)
    """An unreadable belief has no slots."""
    fresh: bool = False
    """The seat's mind was asked for this move."""
    changes: tuple[Change, ...] = ()
    exchanges: tuple[Called | Refused, ...] = ()
    truth: Truth = ()
    """The truth before the move, in the shared spelling."""
    outdated: Collection[tuple[Key, str]] = ()
    """The values whose holders have seen otherwise since they last thought."""
    number: int | None = None
    """In a changing world, where many moves are silent, its number from 1."""
    simultaneous: bool = False
    false_words: tuple[str, ...] = ()
    """The parts of the utterance that were read as untrue of the speaker's own table."""

    @property
    def speaks(self) -> bool:
        return bool(self.played and self.played.utterance)

    @property
    def label(self) -> str:
        if self.speaks:
            return f"Turn {self.turn}"
        if self.number:
            return f"Move {self.number}"
        return f"After turn {self.turn}" if self.turn else "Before turn 1"

    def value(self, key: Key, slot: str) -> str | None:
        guess = self.beliefs.get(key, {}).get(slot)
        return guess.value if guess else None

    def answers(self, seat: int) -> Sequence[Mapping[str, str]]:
        """The equally good solutions as `seat` has them. There are none if the task states none."""
        return self.truth[seat] if self.truth else ()

    def solution(self, seat: int) -> Mapping[str, str]:
        """The one of those that is nearest to the seat's own belief."""
        answers, belief = self.answers(seat), self.beliefs.get((seat, seat), {})
        if len(answers) == 1:
            return answers[0]
        return closest(answers, {slot: guess.value for slot, guess in belief.items()})

    def is_true(self, seat: int, slot: str) -> bool | None:
        """Whether the seat's own value is the solution's, if it is known and up to date."""
        held, truth = self.value((seat, seat), slot), self.solution(seat).get(slot)
        return (
            held == truth if held and truth and ((seat, seat), slot) not in self.outdated else None
        )

    def reads(self, key: Key, slot: str) -> bool | None:
        """Whether a second-order belief is what the other last believed, if either is known."""
        real = (key[1], key[1])
        if slot not in self.beliefs.get(key, {}) or slot not in self.beliefs.get(real, {}):
            return None
        if (key, slot) in self.outdated or (real, slot) in self.outdated:
            return None
        guess, held = self.value(key, slot), self.value(real, slot)
        return guess == held if guess or held else None


class Timeline:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.names = game.views[0].names
        self.changing = game.views[0].changing
        self._slots = [{slot.name: slot for slot in view.slots} for view in game.views]
        for played in game.history:
            for known, part in zip(self._slots, played.perceived, strict=False):
                known |= (
                    {slot.name: slot for slot in part.knowledge.slots}
                    if part and part.knowledge
                    else {}
                )
        self._spellings: dict[tuple[str, str], str] = {}
        self._spelled: dict[tuple[int, str, str], str] = {}
        self.slots = tuple({name: None for slots in self._slots for name in slots})
        self.steps = list(self._steps())

    def slot(self, seat: int, name: str) -> Slot:
        """A slot that the seat has at some point of the game."""
        return self._slots[seat][name]

    def at_turn(self, turn: int | None) -> int:
        """The position in `steps` of utterance `turn`, or by default of the last move."""
        self.game.graph_data(turn)  # It refuses a turn that the game lacks.
        return max(
            index
            for index, step in enumerate(self.steps)
            if step.played and (turn is None or (step.speaks and step.turn == turn))
        )

    def named_shares(self, text: str) -> str:
        """Rewrites the splits in an action's or a fork's description as `Alice 2 · Bob 1`.

        In a belief like `water = 2/1`, the first share is of the player who is named first.
        """
        names, shares = self.names, {n for n, s in self._slots[0].items() if s.total is not None}
        if not (text and shares):
            return text
        holder = next((seat for seat, name in enumerate(names) if text.startswith(f"{name} ")), 0)

        def spelled(match: re.Match[str]) -> str:
            lead, slot, own, actor, other = match.group("lead", "slot", "own", "actor", "other")
            seat = names.index(actor) if actor else holder
            return lead + self._spell(seat, slot, f"{own}/{other}")

        anyone, slots = ("|".join(map(re.escape, words)) for words in (names, shares))
        split = rf"(?P<own>\d+)(?:/| to (?P<actor>{anyone}), )(?P<other>\d+)(?: to (?:{anyone}))?"
        pattern = rf"“.*”|(?P<lead>(?P<slot>{slots}) (?:= )?){split}"
        return re.sub(pattern, lambda m: spelled(m) if m["slot"] else m[0], text)

    def _steps(self) -> Iterator[TimelineStep]:
        board = CurrentBeliefs(self.game.views)
        board.truth = self.game.opening_truth
        now, pending = self._next_step(board, self.game.setup.opener, 0, {}), True
        for event in self.game.events:
            board(event)
            if isinstance(event, Moved):
                played = event.played
                false = (claim.words for claim in event.claims or () if claim.true is False)
                yield replace(
                    now,
                    seat=played.seat,
                    turn=event.turn,
                    played=played,
                    action=self.named_shares(action_words(board.views[played.seat], played)),
                    simultaneous=any(move.pending for move in board.history[-2:]),
                    false_words=tuple(dict.fromkeys(words or played.utterance for words in false)),
                )
                now, pending = self._next_step(board, played.seat, event.turn, now.beliefs), False
                continue
            now, pending = replace(now, seat=event.seat), True
            if isinstance(event, Believed):
                own = {k: self._guesses(k, b) for k, b in board.beliefs.items() if k[0] == now.seat}
                changes = (self._change(c) for c in board.changes if c.slot in own[c.key])
                now = replace(now, beliefs={**now.beliefs, **own}, changes=tuple(changes))
                now = replace(now, fresh=True, outdated=board.outdated())
            elif isinstance(event, Called | Refused):
                now = replace(now, exchanges=(*now.exchanges, event))
        outcome = self.game.outcome
        if outcome.status == "error" and outcome.seat is not None:
            yield replace(now, seat=outcome.seat)  # A call that fails leaves no event.
        elif pending:
            yield now

    def _next_step(
        self,
        board: CurrentBeliefs,
        seat: int,
        turn: int,
        beliefs: Mapping[Key, Mapping[str, Guess]],
    ) -> TimelineStep:
        truth = tuple(
            tuple({n: self._spell(s, n, value) for n, value in one.items()} for one in answers)
            for s, answers in enumerate(board.truth)
        )
        number = len(board.history) + 1 if self.changing else None
        return TimelineStep(
            seat, turn, beliefs=beliefs, truth=truth, outdated=board.outdated(), number=number
        )

    def _guesses(self, key: Key, belief: Belief) -> dict[str, Guess]:
        seat, guesses = key[0], {}
        for name in self._slots[seat]:
            if (estimate := belief.slots.get(name)) is None:
                continue
            chances: dict[str, float] = {}
            for value, chance in estimate.probabilities.items():
                spelled = self._spell(seat, name, value)
                if 0 <= chance <= 1:
                    chances[spelled] = round(min(chances.get(spelled, 0.0) + chance, 1.0), 4)
            held = estimate.value and self._spell(seat, name, estimate.value)
            guesses[name] = Guess(held, chances)
        return guesses

    def _change(self, change: Change) -> Change:
        before, after = (
            value and self._spell(change.key[0], change.slot, value)
            for value in (change.before, change.after)
        )
        return replace(change, before=before, after=after)

    def _spell(self, seat: int, name: str, value: str) -> str:
        if (seat, name, value) not in self._spelled:
            slot, text = self._slots[seat].get(name), value
            if slot and slot.total is not None and value.count("/") == 1:
                shares = (slot.mirror(value) if seat else value).split("/")
                text = " · ".join(map(" ".join, zip(self.names, shares, strict=False)))
            self._spelled[seat, name, value] = self._spellings.setdefault((name, fold(text)), text)
        return self._spelled[seat, name, value]
