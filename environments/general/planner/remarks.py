"""The planner's few sentences that claim nothing: small talk, and owning up to being lost."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from random import Random

from ...beliefs import Beliefs, ClaimReader
from ...claims import Claim
from ...english import SmallTalk, answer, small_talk
from ...view import View
from .conversation import asks_belief, is_sure, last_spoke

_REMARKS = tomllib.loads(Path(__file__).with_name("remarks.toml").read_text(encoding="utf-8"))


def remark(kind: str, rng: Random) -> str:
    return str(rng.choice(_REMARKS[kind]))


def opening_remark(
    view: View, reader: ClaimReader, beliefs: Beliefs, questions: Sequence[Claim]
) -> str | None:
    """The kind of remark that the others' last words call for, if any."""
    asked = [name for q in questions if asks_belief(view, q) for name in q.columns]
    if asked and not (beliefs.first and is_sure(beliefs.first, asked)):
        return "unsure"
    for move in range(len(view.history) - 1, last_spoke(view), -1):
        words = view.history[move].utterance
        kinds = small_talk(words)
        if SmallTalk.ARE_YOU_SURE in kinds:
            main = [slot.name for slot in view.slots]
            return "sure" if beliefs.first and is_sure(beliefs.first, main) else "as_told"
        if kind := next((str(kind) for kind in kinds if kind in _REMARKS), None):
            return kind
        is_long = "?" in words or len(words.split()) > 3
        if is_long and not (kinds or reader.claims(view, move) or _is_remark(words)):
            return None if answer(words).confidence else "not_understood"
    return None


def _is_remark(words: str) -> bool:
    return any(words.startswith(one) for sentences in _REMARKS.values() for one in sentences)
