"""Explains beliefs to a watcher: what changed one, and why it is not the likeliest value."""

from collections.abc import Mapping, Sequence

from minddial.environments import Played, Slot
from minddial.environments.slots import fold

from ..records.current_beliefs import Change

CAUSES = {
    "imposed": "set by the fork",
    "lapsed": "the fork’s belief has lapsed",
    "seen": "from what was seen",
    "opening": "known from the start",
}
"""The causes of a change other than words."""
_LONGEST_QUOTE = 80
_MOST_QUOTES = 3
_TIE = 0.01  # Any smaller lead could be shown as the same percentage.


def quoted_causes(changes: Sequence[Change]) -> str:
    """The latest words behind these changes, in quotation marks, or nothing if there are none."""
    quotes = sorted((q for c in changes for q in c.because if q.words), key=lambda q: q.move)
    texts = dict.fromkeys(quote.words for quote in quotes)
    whole = [one for one in texts if not any(one != other and one in other for other in texts)]
    values = [value for change in changes for value in (change.after, change.before) if value]
    return ", ".join(f"“{_excerpt(words, values)}”" for words in whole[-_MOST_QUOTES:])


def is_outweighed(value: str | None, chances: Mapping[str, float]) -> bool:
    """Whether a mind gives another value more probability than the one that it holds."""
    return max(chances.values(), default=0) > chances.get(value or "", 1) + _TIE


def why_not_likeliest(
    slot: Slot, value: str | None, chances: Mapping[str, float], history: Sequence[Played]
) -> str:
    """Why a mind holds `value` although it gives another more probability; else nothing.

    `history` is the dialogue that the mind has heard.
    """
    if not is_outweighed(value, chances):
        return ""
    rival = max(chances, key=chances.__getitem__)
    if slot.total is not None:
        reason = "the share held is part of the likeliest whole split"
    elif slot.open and slot.values and slot.find(rival) is None:
        reason = "is not in this player’s table"
    elif not any(fold(rival) in fold(played.utterance) for played in history):
        reason = "has not been named in the talk"
    else:
        reason = "the mind has set it aside"
    return f"{rival} is likelier ({chances[rival]:.0%}), but {reason}."


def _excerpt(words: str, values: Sequence[str]) -> str:
    """Long words are cut down to the part that names the first of `values` among them."""
    if len(words) <= _LONGEST_QUOTE:
        return words
    found = [at for value in values if (at := words.lower().find(value.lower())) >= 0]
    start = min(max(min(found, default=0) - 15, 0), len(words) - _LONGEST_QUOTE)
    start = words.rfind(" ", 0, start) + 1
    end = words.find(" ", start + _LONGEST_QUOTE)
    return "…" * (start > 0) + (words[start:] if end < 0 else f"{words[start:end]}…")
