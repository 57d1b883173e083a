"""All that the page shows of one game, as plain data for its script."""

from collections.abc import Mapping

from ..display.picture import Picture
from ..display.shapes import Shape
from ..display.transcript import outcome_lines
from ..records.events import Called
from ..records.fork_origin import CHANGED, ForkOrigin
from ..records.game import Game
from ..records.graph import belief_label
from ..records.timeline import Guess, Timeline, TimelineStep
from .mistakes import first_mistake

Data = Mapping[str, object]
_FAINTEST = 0.005


def game_content(game: Game, origin: ForkOrigin | None) -> tuple[Data, Data]:
    """The game's entry in the list, and the rest, which the page unpacks when it is chosen."""
    timeline = Timeline(game)
    mistake, outcome = first_mistake(timeline), game.outcome
    verdict = outcome.score and ("won" if outcome.score.success else "lost")
    entry = {
        "id": game.id,
        "cell": game.setup.cell,
        "outcome": verdict or outcome.status,
        "reason": outcome.reason,
        "turns": outcome.turns,
    }
    return entry, {
        "names": timeline.names,
        "specs": game.setup.seats,
        "slots": timeline.slots,
        "tables": [view.table for view in game.views],
        "rules": [view.rules for view in game.views],
        "solution": timeline.solution,
        "outcome": [
            *outcome_lines(outcome, timeline.names),
            *([("Detail", outcome.detail)] if outcome.detail else []),
        ],
        "mistake": mistake and {"step": mistake.index, "text": mistake.sentence},
        "fork": origin and _fork(game, origin),
        "steps": [_step(timeline, step) for step in timeline.steps],
        "picture": _picture(timeline),
    }


def _fork(game: Game, origin: ForkOrigin) -> Data:
    change = origin.change if game.setup.cell == CHANGED else "nothing is changed"
    return {"step": origin.move, "text": f"Forked from {origin.game}: {change}."}


def _step(timeline: Timeline, step: TimelineStep) -> Data:
    played = step.played
    return {
        "seat": step.seat,
        "turn": step.turn,
        "label": step.label,
        "moved": played is not None,
        "words": played.utterance if played else "",
        "action": step.action,
        "secret": bool(played and played.hidden),
        "feedback": played.feedback if played else "",
        # Only the fresh ones. The script carries the others forward.
        "beliefs": [
            {
                "about": about,
                "label": belief_label(timeline.names, (seat, about)),
                "slots": [[slot, guess.value, _chances(guess)] for slot, guess in belief.items()],
            }
            for (seat, about), belief in step.beliefs.items()
            if step.fresh and seat == step.seat
        ],
        "changes": [
            {
                "belief": belief_label(timeline.names, change.key),
                "slot": change.slot,
                "before": change.before,
                "after": change.after,
                "quotes": change.because,
                "imposed": step.beliefs[change.key][change.slot].imposed,
            }
            for change in step.changes
        ],
        "calls": [event for event in step.exchanges if isinstance(event, Called)],
        "refusals": [e.explanation for e in step.exchanges if not isinstance(e, Called)],
    }


def _chances(guess: Guess) -> list[tuple[str, float]]:
    return [
        (value, p)
        for value, p in guess.probabilities.items()
        if p >= _FAINTEST or value == guess.value
    ]


def _picture(timeline: Timeline) -> Data:
    """Each shape once, and for each step the numbers of its shapes."""
    picture, numbers = Picture(timeline), dict[Shape, int]()
    frames = [
        [numbers.setdefault(shape, len(numbers)) for shape in picture.shapes(index)]
        for index in range(len(timeline.steps))
    ]
    return {
        "width": picture.layout.width,
        "height": picture.layout.height,
        "backdrop": picture.backdrop,
        "shapes": list(numbers),
        "frames": frames,
    }
