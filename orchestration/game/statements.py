"""Reading what an utterance states, and checking it against its speaker's table."""

from dataclasses import replace
from typing import Any

from minddial.environments import Claim, Played, Table, Task, View
from minddial.environments.general import reader_of
from minddial.environments.general.per_task import per_task

from ..records.events import CheckedClaim

_SURE_ENOUGH = 0.7
"""A doubtful reading is no ground for calling a speaker untruthful."""
_own_reader = per_task(lambda task: task.reader())


def last_claims(task: Task[Any], view: View) -> tuple[Claim, ...] | None:
    """The claims of the last utterance in a view, or None if nothing can read this task's talk."""
    spoken = (n for n in reversed(range(len(view.history))) if view.history[n].utterance)
    try:
        own = _own_reader(task)
        # The general reader would misread a language of the task's own, and offers of shares.
        special = own is not None or any(slot.total is not None for slot in view.slots)
        if special and not hasattr(own, "claims"):
            return None
        claims = reader_of(task).claims(view, next(spoken))
        return tuple(claim for claim in claims if isinstance(claim, Claim))
    except Exception:  # Reading is commentary, and a reader that fails must not spoil a game.
        return ()


def checked_claims(task: Task[Any], view: View, played: Played) -> tuple[CheckedClaim, ...] | None:
    """What the holder of `view` claims in its next move, and whether that is true.

    A move may change its own table, so a statement is true if it fits the old one or the new.
    """
    part = played.perceived[played.seat] if played.perceived else None
    tables = [view.table, *([part.knowledge.table] if part and part.knowledge else [])]
    own = replace(view, history=(*view.history, played.seen_by(view.seat)))
    if (claims := last_claims(task, own)) is None:
        return None
    return tuple(
        CheckedClaim(claim.kind, dict(claim.values), claim.words, _verdict(claim, tables))
        for claim in claims
        if claim.confidence >= _SURE_ENOUGH
    )


def _verdict(claim: Claim, tables: list[Table]) -> bool | None:
    # A column that the speaker does not have cannot be a statement about its own table.
    verdicts = [claim.true_of(table) for table in tables if set(claim.values) <= set(table.columns)]
    return any(verdicts) if verdicts and None not in verdicts else None
