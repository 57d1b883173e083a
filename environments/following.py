"""Follows a dialogue at a cost for each turn that does not grow with its length."""

from collections.abc import Callable, Hashable
from operator import attrgetter
from threading import Lock
from typing import Generic, TypeVar

from .history import Played
from .view import View

S = TypeVar("S")
_WORDS = attrgetter("seat", "utterance", "claims")
_KEPT = 256
_LOOK_BACK = 16


class Follower(Generic[S]):
    """Folds the public words of a history into a state, and carries on from states that it has.

    The result depends on the seats' names and the words alone, so seats and games can share one
    follower and learn nothing through it.

    Args:
        start: Gives the state before any move, from the seats' names.
        step: Gives a new state from a state, a move's index and that move. It must not change the
            old state. The move has only its `seat`, `utterance` and `claims`.

    Example:
        >>> count_words = Follower(lambda names: 0, lambda n, _, p: n + len(p.utterance.split()))
        >>> count_words(view)
    """

    def __init__(
        self, start: Callable[[tuple[str, ...]], S], step: Callable[[S, int, Played], S]
    ) -> None:
        self._start, self._step = start, step
        self._states: dict[Hashable, S] = {}
        self._lock = Lock()

    def __call__(self, view: View) -> S:
        """The state after all of the view's history."""
        lines = tuple(map(_WORDS, view.history))
        done, state = 0, None
        for length in range(len(lines), max(len(lines) - _LOOK_BACK, 0), -1):
            if (state := self._states.get((view.names, lines[:length]))) is not None:
                done = length
                break
        if state is None:
            state = self._start(view.names)
        for move, (seat, utterance, claims) in enumerate(lines[done:], done):
            state = self._step(state, move, Played(seat, utterance, claims=claims))
        if done < len(lines):
            with self._lock:
                self._states[view.names, lines] = state
                if len(self._states) > _KEPT:
                    del self._states[next(iter(self._states))]
        return state
