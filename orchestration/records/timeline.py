"""A stored game move by move, with every seat's values in one spelling that all can share."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from minddial.agents.prompting.transcript import action_words
from minddial.environments import Belief, Played
from minddial.environments.slots import fold

from .current_beliefs import Change, CurrentBeliefs, Key
from .events import Believed, Called, Moved, Refused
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

    @property
    def speaks(self) -> bool:
        return bool(self.played and self.played.utterance)

    @property
    def label(self) -> str:
        if self.speaks:
            return f"Turn {self.turn}"
        return f"After turn {self.turn}" if self.turn else "Before turn 1"

    def value(self, key: Key, slot: str) -> str | None:
        guess = self.beliefs.get(key, {}).get(slot)
        return guess.value if guess else None

    def reads(self, key: Key, slot: str) -> bool | None:
        """Whether a second-order belief is what the other last believed, if either is known."""
        real = (key[1], key[1])
        if slot not in self.beliefs.get(key, {}) or slot not in self.beliefs.get(real, {}):
            return None
        guess, held = self.value(key, slot), self.value(real, slot)
        return guess == held if guess or held else None


class Timeline:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.names = game.views[0].names
        self._slots = [{slot.name: slot for slot in view.slots} for view in game.views]
        self._spellings: dict[tuple[str, str], str] = {}
        self._spelled: dict[tuple[int, str, str], str] = {}
        self.slots = tuple({name: None for slots in self._slots for name in slots})
        self.solution = [
            {name: self._spell(seat, name, value) for name, value in (values or {}).items()}
            for seat, values in enumerate(game.outcome.solution)
        ] or [{} for _ in self.names]
        """By seat. It is empty where the task states none, or the game was not finished."""
        self.steps = list(self._steps())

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
        now, pending = TimelineStep(self.game.setup.opener, 0), True
        for event in self.game.events:
            board(event)
            if isinstance(event, Moved):
                played = event.played
                action = self.named_shares(action_words(board.views[played.seat], played))
                yield replace(now, seat=played.seat, turn=event.turn, played=played, action=action)
                now, pending = TimelineStep(played.seat, event.turn, beliefs=now.beliefs), False
                continue
            now, pending = replace(now, seat=event.seat), True
            if isinstance(event, Believed):
                own = {k: self._guesses(k, b) for k, b in board.beliefs.items() if k[0] == now.seat}
                changes = (self._change(c) for c in board.changes if c.slot in own[c.key])
                now = replace(
                    now, beliefs={**now.beliefs, **own}, fresh=True, changes=tuple(changes)
                )
            elif isinstance(event, Called | Refused):
                now = replace(now, exchanges=(*now.exchanges, event))
        outcome = self.game.outcome
        if outcome.status == "error" and outcome.seat is not None:
            yield replace(now, seat=outcome.seat)  # A call that fails leaves no event.
        elif pending:
            yield now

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
