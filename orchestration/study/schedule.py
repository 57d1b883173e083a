"""Who plays which condition when."""

from collections.abc import Sequence
from functools import cache

from .folder import Entry


@cache
def orders(conditions: int) -> Sequence[Sequence[int]]:
    """A balanced Latin square (Williams 1949), whose rows participants take in turn.

    Each condition comes at each place, and straight after each other one, equally often.
    """
    first = [(n + 1) // 2 if n % 2 else -(n // 2) for n in range(conditions)]
    rows = [[(c + shift) % conditions for c in first] for shift in range(conditions)]
    return rows + [row[::-1] for row in rows] if conditions % 2 and conditions > 1 else rows


def position(games: Sequence[Entry], spare_games: int) -> int:
    """How many conditions lie behind a participant.

    A game that broke off is made up for while spare games last. After that its condition is lost.
    """
    rated = sum(1 for game in games if game.ratings)
    broken = sum(1 for game in games if game.ratings == {})
    return rated + max(broken - spare_games, 0)
