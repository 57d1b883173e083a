"""Finding in a record the answer that the agent entered, and the belief that a fork gave it."""

from collections.abc import Mapping

from ..records.current_beliefs import IMPOSED
from ..records.events import Believed
from ..records.game import Game


def last_answer(game: Game) -> int | None:
    """The place in the history of the agent's last action that gives values for its slots."""
    seat = game.setup.rotation
    names = {slot.name for slot in game.views[seat].slots}
    places = (
        place
        for place, played in enumerate(game.history)
        if played.seat == seat and played.action and played.action.values
        if played.action.values.keys() <= names
    )
    return max(places, default=None)


def entered_values(game: Game) -> Mapping[str, str]:
    place = last_answer(game)
    action = None if place is None else game.history[place].action
    return action.values if action else {}


def imposed_values(game: Game) -> Mapping[str, str | None]:
    """It is empty if the fork ended before the agent had a move."""
    return {
        name: estimate.value
        for event in game.events
        if isinstance(event, Believed) and event.beliefs.first
        for name, estimate in event.beliefs.first.slots.items()
        if IMPOSED in estimate.because
    }
