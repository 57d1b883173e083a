"""Who plays which condition when, and on which scenario."""

from collections.abc import Sequence
from functools import cache
from random import Random

from .folder import AssignedGame, Participant


@cache
def orders(conditions: int) -> Sequence[Sequence[int]]:
    """A balanced Latin square (Williams 1949), whose rows participants take in turn.

    Each condition comes at each place, and straight after each other one, equally often.
    """
    first = [(n + 1) // 2 if n % 2 else -(n // 2) for n in range(conditions)]
    rows = [[(c + shift) % conditions for c in first] for shift in range(conditions)]
    return rows + [row[::-1] for row in rows] if conditions % 2 and conditions > 1 else rows


def scenario_number(participant: Participant, games: int, available: int | None, seed: int) -> int:
    """That of the participant's last game. Each participant has `games` scenarios set aside.

    A file that runs out is shuffled for each further lap. In its own order it could fall in step
    with the orders of conditions, and a scenario would always go to the same one.
    """
    game = len(participant.games) - 1
    if available is None:
        return participant.number * games + game
    lap, place = divmod(participant.number, available // games)
    numbers = list(range(available))
    if lap:
        Random(f"{seed}/lap {lap}").shuffle(numbers)
    return numbers[place * games + game]


def position(games: Sequence[AssignedGame], spare_games: int) -> int:
    """How many conditions lie behind a participant.

    A game that broke off is made up for while spare games last. After that its condition is lost.
    """
    rated = sum(1 for game in games if game.ratings)
    broken = sum(1 for game in games if game.ratings == {})
    return rated + max(broken - spare_games, 0)
