"""The values that a seat knows: those of its table, and all times and places."""

from functools import lru_cache
from typing import NamedTuple

from ... import Table
from ...english import Vocabulary
from . import game_words as game

_PEOPLE = (
    ("law", "lawyer"), ("ation", "ator"), ("omics", "omist"), ("sics", "sicist"),
    ("tics", "tician"), ("istry", "ist"), ("ery", "er"), ("ory", "orian"), ("wifery", "wives"),
)  # fmt: skip
"""The ending of a subject, and that of its people."""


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
            synonyms={key: _other_names(key.value.casefold()) for key in known},
            talk=game.TALK,
            differs=game.stands_apart,
        )


def _other_names(value: str) -> list[str]:
    """The synonyms of a time or a place, and the name for those who study a subject."""
    people = [value.removesuffix(old) + new for old, new in _PEOPLE if value.endswith(old)]
    return sorted(game.SYNONYMS.get(value, ())) + [one + s for one in people for s in ("", "s")]


@lru_cache(maxsize=128)
def lexicon(table: Table) -> Lexicon:
    """The lexicon of a table, which is built once."""
    return Lexicon(table)
