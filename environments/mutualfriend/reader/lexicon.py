"""The values that a seat knows: those of its table, and all times and places."""

from functools import lru_cache
from typing import NamedTuple

from ... import Table
from ...english import Vocabulary
from . import game_words as game


class KnownValue(NamedTuple):
    """A key of the vocabulary."""

    column: int
    value: str
    own: bool
    """The table has it."""


class Lexicon:
    """A table's vocabulary, and the kind of attribute that each of its columns is."""

    def __init__(self, table: Table) -> None:
        self.kinds = tuple(map(game.kind_of, table.columns))
        known: list[KnownValue] = []
        for column, name in enumerate(table.columns):
            own = list(dict.fromkeys(table.column(name)))
            listed = {value.casefold() for value in own}
            closed = game.CLOSED.get(self.kinds[column] or "", ())
            others = [v.title() if own[0].istitle() else v for v in closed if v not in listed]
            known += [KnownValue(column, value, value in own) for value in (*own, *others)]
        self.vocabulary = Vocabulary(
            {key: [key.value] for key in known},
            minor=game.GENERIC,
            synonyms={key: sorted(game.SYNONYMS.get(key.value.casefold(), ())) for key in known},
            talk=game.TALK,
            differs=game.stands_apart,
        )


@lru_cache(maxsize=128)
def lexicon(table: Table) -> Lexicon:
    """The lexicon of a table, which is built once."""
    return Lexicon(table)
