"""The planner's few sentences that claim nothing: small talk, and owning up to being lost."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from random import Random

from ...beliefs import Beliefs
from ...claims import Claim
from ...english import SmallTalk, clauses, small_talk
from ...view import View
from ..reader.cues import cued
from .conversation import asks_belief, is_sure, last_spoke

_REMARKS = tomllib.loads(Path(__file__).with_name("remarks.toml").read_text(encoding="utf-8"))


def remark(kind: str, rng: Random) -> str:
    return str(rng.choice(_REMARKS[kind]))


def opening_remark(view: View, beliefs: Beliefs, questions: Sequence[Claim]) -> str | None:
    """The kind of remark that the others' last words call for, if any."""
    asked = [name for q in questions if asks_belief(view, q) for name in q.columns]
    # Where a slot is a key of its table too, its rows are the answer.
    asked = asked if asked[1:] else [n for n in asked if not any(n in r for r in view.table.rows)]
    if asked and not (beliefs.first and is_sure(beliefs.first, asked)):
        return "unsure"
    for played in reversed(view.history[last_spoke(view) + 1 :]):
        said = clauses(played.utterance)
        kinds = small_talk(said)
        if SmallTalk.ARE_YOU_SURE in kinds:
            main = [slot.name for slot in view.slots]
            return "sure" if beliefs.first and is_sure(beliefs.first, main) else "as_told"
        if any(cued(clause, "why_ask") for clause in said):
            return "why_ask"
        if any(clause.question and cued(clause, "offers_help") for clause in said):
            return "all_ears"
        # "As I said" is no complaint beside a question, and a real pause is among the doubts.
        idle = (SmallTalk.PAUSE, *[SmallTalk.COMPLAINT] * bool(questions))
        if kind := next((str(k) for k in kinds if k in _REMARKS and k not in idle), None):
            return kind
    return None


def put_first(sentence: str, words: str) -> str:
    """An utterance with a sentence at its start, though after a greeting or other small talk."""
    replies = (one for kind in SmallTalk for one in _REMARKS.get(kind, ()))
    opening = next((one for one in replies if words.startswith(one)), "")
    return " ".join(filter(None, (opening, sentence, words.removeprefix(opening).strip())))


def without_remarks(words: str) -> str:
    """An utterance without a planner's remarks, which no planner may ask back about."""
    for sentence in (one for sentences in _REMARKS.values() for one in sentences):
        words = words.replace(sentence, "")
    return words.strip()
