"""All that the page shows of one game, as plain data for its script."""

from collections.abc import Mapping, Sequence

from minddial.environments import Played, Table, View
from minddial.environments.history import perceived_moves

from ..display.audience import SIMULTANEOUS, hearers, noticed, onlookers
from ..display.beliefs import CAUSES, why_not_likeliest
from ..display.grid import as_grid
from ..display.picture import Picture
from ..display.shapes import Shape
from ..display.transcript import outcome_lines
from ..records.events import Called, Outcome
from ..records.fork_origin import CHANGED, ForkOrigin
from ..records.game import Game
from ..records.graph import belief_label
from ..records.timeline import Guess, Timeline
from .mistakes import first_mistake, why_unmarked

Data = Mapping[str, object]
_FAINTEST = 0.005


def game_content(
    game: Game, origin: ForkOrigin | None, original: Outcome | None
) -> tuple[Data, Data]:
    """The game's entry in the list, and the rest, which the page unpacks when it is chosen.

    If the game is a fork, `origin` says of what, and `original` how that game ended.
    """
    timeline, history = Timeline(game), game.history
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
        "changing": timeline.changing,
        "tables": [_tables(game, view) for view in game.views],
        "outcome": [
            *outcome_lines(outcome, timeline.names),
            *([("Detail", outcome.detail)] if outcome.detail else []),
            *([("Original", original_sentence(original, game))] if origin else []),
        ],
        "mistake": mistake and {"step": mistake.index, "text": mistake.sentence},
        "unmarked": "" if mistake else why_unmarked(timeline),
        "fork": origin and _fork(timeline, origin),
        "steps": [_step(timeline, history, index) for index in range(len(timeline.steps))],
        "picture": _picture(timeline),
    }


def original_sentence(outcome: Outcome | None, fork: Game) -> str:
    """How the game ended that `fork` was made from."""
    if outcome is None:
        return "Its outcome was not stored. Run the same fork command again to add it."
    lines = outcome_lines(outcome, fork.views[0].names)
    return " ".join(sentence for heading, sentence in lines if heading != "Best possible")


def _fork(timeline: Timeline, origin: ForkOrigin) -> Data:
    """The step at which the fork starts, and the one at which its change first shows."""
    changed = timeline.game.setup.cell == CHANGED
    change = timeline.named_shares(origin.change) if changed else "nothing is changed"
    later = enumerate(timeline.steps[origin.move :], origin.move)
    imposed = (at for at, step in later if any(c.cause == "imposed" for c in step.changes))
    return {
        "step": origin.move,
        "shows": next(imposed, origin.move),
        "text": f"From {origin.game}: {change}{'' if change.endswith('”') else '.'}",
    }


def _tables(game: Game, opening: View) -> list[Data]:
    """The seat's table and rules at the start, and from each step at which they have changed."""

    def entry(step: int, table: Table, rules: str) -> Data:
        return {"step": step, "table": as_grid(table, opening.slots) or table, "rules": rules}

    tables = [entry(0, opening.table, opening.rules)]
    for at, played in enumerate(game.history):
        if played.perceived and (part := played.perceived[opening.seat]) and part.knowledge:
            # A simultaneous round is perceived when it is over.
            over = next((n for n, p in enumerate(game.history) if n >= at and not p.pending), None)
            if over is not None:
                tables.append(entry(over + 1, part.knowledge.table, part.knowledge.rules))
    return tables


def _step(timeline: Timeline, history: Sequence[Played], index: int) -> Data:
    step, outcome = timeline.steps[index], timeline.game.outcome
    played, names, seats = step.played, timeline.names, range(len(timeline.names))
    heard = [one for _, one in perceived_moves(history[:index], step.seat)]
    saw = [SIMULTANEOUS * step.simultaneous, onlookers(names, played)] if played else []

    def estimate(name: str, guess: Guess) -> list[object]:
        why = why_not_likeliest(
            timeline.slot(step.seat, name), guess.value, guess.probabilities, heard
        )
        return [name, guess.value, _chances(guess), why]

    return {
        "seat": step.seat,
        "turn": step.turn,
        "label": step.label,
        "moved": played is not None,
        "words": played.utterance if played else "",
        "action": step.action,
        "secret": bool(played and played.hidden),
        "heard": hearers(names, played) if played and step.speaks else "",
        "saw": ", ".join(filter(None, saw)),
        "noticed": noticed(names, played) if played else [],
        "untrue": step.false_words,
        "solution": [step.solution(seat) for seat in seats],
        "answers": [len(step.answers(seat)) for seat in seats],
        "outdated": sorted(f"{seat}:{about}:{slot}" for (seat, about), slot in step.outdated),
        # Only the fresh ones. The script carries the others forward.
        "beliefs": [
            {
                "about": about,
                "label": belief_label(timeline.names, (seat, about)),
                "slots": [estimate(name, guess) for name, guess in belief.items()],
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
                "cause": CAUSES.get(change.cause),
            }
            for change in step.changes
        ],
        "calls": [event for event in step.exchanges if isinstance(event, Called)],
        "failure": outcome.detail if not played and outcome.status == "error" else "",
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
        "panels": [[p.x, p.y, p.width, p.height] for p in picture.layout.panels],
        "backdrop": picture.backdrop,
        "shapes": list(numbers),
        "frames": frames,
    }
