"""How much of a table is read aloud, by plain matching that depends on no mind."""

import re
from collections.abc import Iterable, Sequence

from .. import Played


def named(utterance: str, values: Iterable[str]) -> set[str]:
    """Those of `values` that stand whole in `utterance`, in lower case."""
    text = utterance.casefold()
    return {
        value
        for value in map(str.casefold, values)
        if value in text and re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text)
    }


def max_new_values(tables: Sequence[Sequence[Sequence[str]]], history: Sequence[Played]) -> int:
    """The most values of a speaker's own table that one utterance is the first to name."""
    owned = [{cell.casefold() for row in table for cell in row} for table in tables]
    unsaid = set().union(*owned)
    most = 0
    for played in history:
        new = named(played.utterance, unsaid)
        most = max(most, len(new & owned[played.seat]))
        unsaid -= new
    return most
