"""Preference pairs: two moves from the same position, of which one led to better games."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from math import isclose
from pathlib import Path
from statistics import fmean
from typing import Any

from minddial.agents.models.pool import ModelPool
from minddial.agents.models.protocol import Reply
from minddial.agents.parsing.commands import write_move
from minddial.agents.prompting.prompts import Prompts
from minddial.agents.speakers.chat import chat_move, chat_prompt
from minddial.agents.turn import Turn
from minddial.environments import (
    Beliefs,
    IllegalMove,
    InputError,
    Move,
    Played,
    Score,
    State,
    Task,
    View,
)

from ..corpora.dialogues import played_dialogues
from ..game.arguments import require_types, task_from
from ..game.channel import SeatChannel
from ..records.fork_origin import ForkOrigin
from ..records.run import Run
from ..records.writing import write_output
from .rewards import Rewards


@dataclass(frozen=True)
class _Playthrough:
    state: State[Any]
    score: Score


def preference_pairs(
    run: Run | str | Path,
    out: str | Path | None = None,
    *,
    measure: str | None = None,
    task: Task[Any] | None = None,
) -> list[dict[str, Any]]:
    """Returns the repeats or forks of a run as pairs in TRL's conversational preference format.

    Wherever games on one scenario were the same so far and then part, the move whose games had the
    highest mean reward for its seat is `chosen`, and the one with the lowest is `rejected`. Those
    means are `score_chosen` and `score_rejected`. The `prompt` is the seat's `text` in `aec_env`.
    It loads the task that the run names, and so runs its code.

    Args:
        run: A run of a grid with `repeats`, or one that `fork` wrote.
        out: A file to write the pairs to, as JSON Lines.
        measure: The reward, as for `aec_env`.
        task: The task object, if the run was made with one.

    Raises:
        InputError: No two games part with different rewards.

    Example:
        >>> fork("runs/demo", turn=3, say="Nobody I know surfs.", out="runs/surf")
        >>> pairs = preference_pairs("runs/surf", "pairs.jsonl", measure="-turns")
    """
    require_types(out=out)
    stored, rewards = run if isinstance(run, Run) else Run(run), Rewards(measure)
    pairs = [
        pair
        for rules, groups in _comparable(stored, task)
        for pair in _pairs(rules, groups, rewards)
    ]
    if not pairs:
        raise InputError(
            f"No two games in {stored.folder} part on one scenario and end with different rewards. "
            "Give a fork or a grid with more repeats, or choose a finer measure, such as '-turns'."
        )
    if out is not None:
        write_output(Path(out).expanduser(), "".join(json.dumps(pair) + "\n" for pair in pairs))
    return pairs


def _comparable(
    run: Run, given: Task[Any] | None
) -> Iterator[tuple[Task[Any], list[list[_Playthrough]]]]:
    """Each task of a run, with its games grouped by scenario, opener and players.

    The two branches of a fork count as the same players.
    """
    cells = run.manifest.cells
    labels = defaultdict[str, list[str]](list)
    for label, stored in cells.items():
        labels[json.dumps([stored.cell.task, stored.cell.options])].append(label)
    for alike in labels.values():
        cell = cells[alike[0]].cell
        task = task_from(cell.task, cell.options) if given is None else task_from(given, None)
        is_fork = ForkOrigin.of(cells[alike[0]].settings) is not None
        groups = defaultdict[object, list[_Playthrough]](list)
        for game, dialogue in played_dialogues(task, run):
            setup = game.setup
            if setup.cell in alike and game.outcome.score:
                state = task.start(dialogue.scenario, game.views[0].max_turns, setup.opener)
                key = None if is_fork else (setup.cell, setup.index, setup.opener, setup.seats)
                ended = replace(state, history=game.history)
                groups[key].append(_Playthrough(ended, game.outcome.score))
        yield task, list(groups.values())


def _pairs(
    task: Task[Any], groups: Sequence[list[_Playthrough]], rewards: Rewards
) -> Iterator[dict[str, Any]]:
    prompts = Prompts(task.prompts())
    for place, branches in (parting for games in groups for parting in _partings(games)):
        state = branches[0][0].state
        seat = state.history[place].seat
        view = task.view(replace(state, history=state.history[:place]), seat)
        rated = sorted(
            (fmean(rewards.for_outcome(game.score, view) for game in branch), text)
            for branch in branches
            if (text := _typed(view, branch[0].state.history[place]))
        )
        if rated and not isclose(rated[0][0], rated[-1][0]):
            (low, rejected), (high, chosen) = rated[0], rated[-1]
            turn = Turn(view, SeatChannel(view, "", ModelPool(), lambda event: None))
            prompt = chat_prompt(prompts, turn, Beliefs(), None)
            yield {
                "prompt": [{"role": "user", "content": prompt}],
                "chosen": [{"role": "assistant", "content": chosen}],
                "rejected": [{"role": "assistant", "content": rejected}],
                "score_chosen": high,
                "score_rejected": low,
            }


def _partings(games: list[_Playthrough]) -> Iterator[tuple[int, list[list[_Playthrough]]]]:
    """Each place where games with the same past differ, with those games grouped by their move."""
    groups = [games]
    for place in count():
        following = []
        for group in groups:
            by_move = defaultdict[str, list[_Playthrough]](list)
            for game in group:
                if place < len(game.state.history):
                    by_move[repr(_move_of(game.state.history[place]))].append(game)
            if len(by_move) > 1:
                yield place, list(by_move.values())
            following += [branch for branch in by_move.values() if len(branch) > 1]
        if not (groups := following):
            return


def _move_of(played: Played) -> Move:
    return Move(played.utterance, played.action, played.to)


def _typed(view: View, played: Played) -> str | None:
    """The message that makes this move, unless its words would be read as a command or a script."""
    text = write_move(view, _move_of(played))
    try:
        return text if chat_move(view, Reply(text)) == _move_of(played) else None
    except IllegalMove:
        return None
