"""Follows a dialogue at a cost for each turn that does not grow with its length."""

from collections.abc import Callable, Hashable
from operator import attrgetter
from threading import Lock
from typing import Any, Generic, TypeVar

from .history import Played
from .view import View

S = TypeVar("S")
_WORDS = attrgetter("seat", "utterance", "claims")
_KEPT = 256
_LOOK_BACK = 16


class Follower(Generic[S]):
    """Folds the public words of a history into a state, and carries on from states that it has.

    The result depends on what is `given` and the words alone, so seats and games can share one
    follower and learn nothing through it.

    Args:
        start: Gives the state before any move, from what is `given`.
        step: Gives a new state from a state, a move's index and that move. It must not change the
            old state. The move has only its `seat`, `utterance` and `claims`.
        given: Picks from a view what the state starts from, by default the seats' names.

    Example:
        >>> count_words = Follower(lambda names: 0, lambda n, _, p: n + len(p.utterance.split()))
        >>> count_words(view)
    """

    def __init__(
        self,
        start: Callable[[Any], S],
        step: Callable[[S, int, Played], S],
        given: Callable[[View], Hashable] = attrgetter("names"),
    ) -> None:
        self._start, self._step, self._given = start, step, given
        self._states: dict[Hashable, tuple[tuple[Played, ...], S]] = {}
        self._lock = Lock()

    def __call__(self, view: View) -> S:
        """The state after all of the view's history."""
        given, history = self._given(view), view.history
        done, state = self._known(given, history) or (0, self._start(given))
        for move, (seat, utterance, claims) in enumerate(map(_WORDS, history[done:]), done):
            state = self._step(state, move, Played(seat, utterance, claims=claims))
        if done < len(history):
            with self._lock:
                self._states[_key(given, history, len(history))] = history, state
                if len(self._states) > _KEPT:
                    del self._states[next(iter(self._states))]
        return state

    def _known(self, given: Hashable, history: tuple[Played, ...]) -> tuple[int, S] | None:
        """The longest beginning of a history that has a state, and that state."""
        for length in range(len(history), max(len(history) - _LOOK_BACK, 0), -1):
            if kept := self._states.get(_key(given, history, length)):
                # The first test is instant where the moves are the very same objects.
                old, new = kept[0], history[:length]
                if old == new or list(map(_WORDS, old)) == list(map(_WORDS, new)):
                    return length, kept[1]
        return None


def _key(given: Hashable, history: tuple[Played, ...], length: int) -> Hashable:
    """Tells most histories apart by their two ends, so that a long one is never hashed."""
    ends = (*history[: min(length, 3)], *history[max(length - 3, 0) : length])
    return given, length, tuple(map(_WORDS, ends))
