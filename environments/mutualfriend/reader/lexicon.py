"""The values that a seat knows, and what each single word may stand for among them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ... import Table
from . import english
from .spelling import likeness, mended, split, stands_apart

ENOUGH = 0.55
"""The least likeness that links a word with no help from its neighbours."""


@dataclass(frozen=True, slots=True)
class KnownValue:
    column: int
    value: str
    own: bool
    parts: tuple[str, ...]
    telling: frozenset[int]
    """The parts that tell this value from others: not "of", nor "University"."""


@dataclass(frozen=True, slots=True)
class Hit:
    """One typed word stands for these parts of a value."""

    parts: frozenset[int]
    likeness: float
    anchors: bool
    """It could link the value with no other word."""


class Lexicon:
    """The values that a seat knows: those of its table, and all times and places."""

    def __init__(self, table: Table) -> None:
        self.kinds = tuple(map(english.kind_of, table.columns))
        self.entries = tuple(self._entries(table))
        self._short: dict[str, list[tuple[int, frozenset[int], float]]] = {}
        self._places: dict[str, list[tuple[int, int]]] = {}
        for number, entry in enumerate(self.entries):
            for index, part in enumerate(entry.parts):
                self._places.setdefault(part, []).append((number, index))
            for short, parts, sure in _contractions(entry):
                self._short.setdefault(short, []).append((number, parts, sure))
        self._beginnings = {part[:end] for part in self._places for end in range(2, len(part) - 1)}
        self.hits = lru_cache(maxsize=512)(self._hits)

    def _entries(self, table: Table) -> Iterator[KnownValue]:
        for column, name in enumerate(table.columns):
            own = list(dict.fromkeys(table.column(name)))
            listed = {value.casefold() for value in own}
            closed = english.CLOSED.get(self.kinds[column] or "", ())
            others = [v.title() if own[0].istitle() else v for v in closed if v not in listed]
            for value in (*own, *others):
                parts = tuple(word.text for word in split(value) if not word.mark)
                dull = english.GLUE | english.GENERIC
                telling = [index for index, part in enumerate(parts) if part not in dull]
                yield KnownValue(
                    column, value, value in own, parts, frozenset(telling or range(len(parts)))
                )

    def _hits(self, typed: str) -> dict[int, list[Hit]]:
        """By entry, all that the word `typed` may stand for, the likeliest first."""
        found: dict[int, list[Hit]] = {}
        chat = typed in english.CHAT or typed.isdigit()
        everyday = typed in english.EVERYDAY or typed.removesuffix("s") in english.EVERYDAY
        slip = not chat and mended(typed) != typed
        for part in _rivals(typed, self._places, chat):
            if not (like := likeness(typed, part)) or stands_apart(typed, part):
                continue
            begins = len(typed) > 3 and part.startswith(typed.removesuffix("s"))
            least = 0.9 if (everyday and not begins) or slip else ENOUGH
            alone = like >= least and not chat and len(typed) > 1
            for number, index in self._places[part]:
                entry = self.entries[number]
                anchors = alone and index in entry.telling and typed not in english.GENERIC
                found.setdefault(number, []).append(Hit(frozenset([index]), like, anchors))
        for number, parts, sure in self._short.get(typed, ()):
            synonym = typed in english.SYNONYMS.get(self.entries[number].parts[0], ())
            anchors = synonym or (sure >= ENOUGH and not chat and not everyday)
            found.setdefault(number, []).append(Hit(parts, sure, anchors))
        for hits in found.values():
            hits.sort(key=lambda hit: -hit.likeness)
        return found

    def begins(self, typed: str) -> bool:
        """Whether `typed` may be the first piece of a word that was cut up."""
        return len(typed) == 1 or typed in self._beginnings

    def joins(self, pieces: Sequence[str]) -> bool:
        """Whether typed words are one word of a value cut up, like "jp morgan" or "b of a"."""
        whole = "".join(pieces)
        if all(len(piece) == 1 or piece == "of" for piece in pieces):
            spelled = sum(len(piece) == 1 for piece in pieces) > 1 and whole not in english.CHAT
            return spelled and (whole in self._short or whole in self._places)
        if any(piece in english.GRAMMAR or piece in self._places for piece in pieces):
            return False
        return any(
            part.startswith(pieces[0]) and len(part) > len(pieces[0]) + 1
            for part in self._places
            if part[0] == whole[0] and len(part) > len(whole) - 3 and likeness(whole, part) >= 0.85
        )


def _rivals(typed: str, parts: dict[str, list[tuple[int, int]]], chat: bool) -> list[str]:
    """The parts that are worth comparing with `typed`. A slip seldom spoils both ends."""
    if chat:
        exact = (typed, typed + "s", *english.SHORT_FOR.get(typed, "").split())
        return [part for part in exact if part in parts]
    full = english.SHORT_FOR.get(typed, "")
    return [p for p in parts if p[0] == typed[0] or p[-2:] in typed[-3:] or p in full]


def _contractions(entry: KnownValue) -> Iterator[tuple[str, frozenset[int], float]]:
    """Single words that stand for several parts: initials, and parts run together."""
    parts = entry.parts
    if len(parts) == 1:
        for synonym in sorted(english.SYNONYMS.get(parts[0], ())):
            yield synonym, frozenset([0]), 0.9
        return
    main = [index for index, part in enumerate(parts) if part not in english.GLUE]
    for chosen in (main, list(range(len(parts))), sorted(entry.telling)):
        for length in range(2, len(chosen) + 1):
            letters = "".join(parts[index][0] for index in chosen[:length])
            covered = frozenset(chosen[:length])
            sure = 0.8 if length > 2 else 0.65 if entry.telling <= covered else 0.56
            yield letters, covered, sure
            if length > 2:
                yield letters + "s", covered, 0.6
    if "of" in parts[1:-1] and len(parts) < 5:
        yield "".join(p if p == "of" else p[0] for p in parts), frozenset(range(len(parts))), 0.8
    if "and" in parts[1:-1]:
        at = parts.index("and", 1)
        yield parts[at - 1] + parts[at + 1], frozenset(range(at - 1, at + 2)), 0.9
    for start in range(len(parts) - 1):
        for end in range(start + 2, min(start + 4, len(parts)) + 1):
            yield "".join(parts[start:end]), frozenset(range(start, end)), 0.95


@lru_cache(maxsize=128)
def lexicon(table: Table) -> Lexicon:
    return Lexicon(table)
