"""Finding the values of the listener's table in a sentence, however they were typed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..view import Table
from . import english
from .evidence import Term
from .spelling import Word, likeness, mended, split

ENOUGH = 0.55
"""The least likeness that links a word with no help from its neighbours."""
_TIE = 0.03


@dataclass(frozen=True, slots=True)
class Span:
    """A term that stands in `words[start:end]`."""

    start: int
    end: int
    term: Term


@dataclass(frozen=True, slots=True)
class _Entry:
    column: int
    value: str
    own: bool
    parts: tuple[str, ...]
    telling: frozenset[int]
    """The parts that tell this value from others: not "of", nor "University"."""


@dataclass(frozen=True, slots=True)
class _Hit:
    """One typed word stands for these parts of a value."""

    parts: frozenset[int]
    likeness: float
    anchors: bool
    """It could link the value with no other word."""


@dataclass(frozen=True, slots=True)
class _Match:
    start: int
    end: int
    entry: _Entry
    rank: float
    sure: float
    whole: bool
    """Every telling part was typed."""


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
        self.hits = lru_cache(maxsize=512)(self._hits)

    def _entries(self, table: Table) -> Iterator[_Entry]:
        for column, name in enumerate(table.columns):
            own = list(dict.fromkeys(table.column(name)))
            listed = {value.casefold() for value in own}
            closed = english.CLOSED.get(self.kinds[column] or "", ())
            others = [v.title() if own[0].istitle() else v for v in closed if v not in listed]
            for value in (*own, *others):
                parts = tuple(word.text for word in split(value) if not word.mark)
                dull = english.GLUE | english.GENERIC
                telling = [index for index, part in enumerate(parts) if part not in dull]
                yield _Entry(
                    column, value, value in own, parts, frozenset(telling or range(len(parts)))
                )

    def _hits(self, typed: str) -> dict[int, list[_Hit]]:
        """By entry, all that the word `typed` may stand for, the likeliest first."""
        found: dict[int, list[_Hit]] = {}
        chat = typed in english.CHAT or typed.isdigit()
        everyday = typed in english.EVERYDAY or typed.removesuffix("s") in english.EVERYDAY
        slip = not chat and mended(typed) != typed
        for part in _rivals(typed, self._places, chat):
            if not (like := likeness(typed, part)):
                continue
            alone = like >= (0.9 if everyday or slip else ENOUGH) and not chat and len(typed) > 1
            for number, index in self._places[part]:
                entry = self.entries[number]
                anchors = alone and index in entry.telling and typed not in english.GENERIC
                found.setdefault(number, []).append(_Hit(frozenset([index]), like, anchors))
        for number, parts, sure in self._short.get(typed, ()):
            synonym = typed in english.SYNONYMS.get(self.entries[number].parts[0], ())
            anchors = synonym or (sure >= ENOUGH and not chat and not everyday)
            found.setdefault(number, []).append(_Hit(parts, sure, anchors))
        for hits in found.values():
            hits.sort(key=lambda hit: -hit.likeness)
        return found


def _rivals(typed: str, parts: dict[str, list[tuple[int, int]]], chat: bool) -> list[str]:
    """The parts that are worth comparing with `typed`. A slip seldom spoils both ends."""
    if chat:
        exact = (typed, typed + "s", *english.SHORT_FOR.get(typed, "").split())
        return [part for part in exact if part in parts]
    full = english.SHORT_FOR.get(typed, "")
    return [p for p in parts if p[0] == typed[0] or p[-2:] in typed[-3:] or p in full]


def _contractions(entry: _Entry) -> Iterator[tuple[str, frozenset[int], float]]:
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
    for start in range(len(parts) - 1):
        for end in range(start + 2, min(start + 4, len(parts)) + 1):
            yield "".join(parts[start:end]), frozenset(range(start, end)), 0.95


@lru_cache(maxsize=128)
def lexicon(table: Table) -> Lexicon:
    return Lexicon(table)


def link(known: Lexicon, text: str, words: Sequence[Word], recent: frozenset[str]) -> list[Span]:
    """The known values among `words`. Between equals, `recent` values win."""
    hits = [{} if word.mark else known.hits(word.text) for word in words]
    matches = [
        match
        for start, found in enumerate(hits)
        for number in found
        if (match := _grow(known, number, words, hits, start)) and not _idle(match, words)
    ]

    def rank(match: _Match) -> float:
        cued = cue(words, match.start, match.end) == known.kinds[match.entry.column]
        return match.rank + 0.1 * cued + 0.1 * (match.entry.value in recent)

    ranked = sorted(((rank(match), match) for match in matches), key=lambda pair: -pair[0])
    chosen: list[list[_Match]] = []
    taken: set[int] = set()
    for top, match in ranked:
        if taken.isdisjoint(range(match.start, match.end)):
            taken.update(range(match.start, match.end))
            place = (match.start, match.end, match.entry.column)
            chosen.append(
                [
                    m
                    for r, m in ranked
                    if top - _TIE <= r <= top and (m.start, m.end, m.entry.column) == place
                ]
            )
    # Whoever copies two values letter for letter means "Julia", and has not mistyped "Julie".
    copied = sum(_typed(text, words, tied[0]) == tied[0].entry.value for tied in chosen)
    careful = copied >= 2 and text[:1].isupper() and text[-1:] in ".?!"
    spans = []
    for tied in chosen:
        match, typed = tied[0], _typed(text, words, tied[0])
        misspelt = match.sure < 0.9 and typed[:1].isupper() and not typed.isupper()
        if (careful and misspelt) or _part_of_another(match, words, taken):
            continue
        own = [m.entry for m in tied if m.entry.own] or [match.entry]
        values = tuple(entry.value for entry in own)
        sure = min(1.0, match.sure + 0.1) * (1.0 if match.whole else 0.9)
        term = Term(typed, match.entry.column, values, own[0].own, round(sure, 2))
        spans.append(Span(match.start, match.end, term))
    return sorted(spans, key=lambda span: span.start)


def cue(words: Sequence[Word], start: int, end: int) -> str | None:
    """The kind of attribute that the words around `words[start:end]` announce."""
    for word in reversed(words[max(0, start - 3) : start]):
        if kind := english.CUES_BEFORE.get(mended(word.text)):
            return kind
        if word.text not in ("at", "in", "for", "to", "is", "the", "a", "of", ":", "do", "as"):
            break
    return english.CUES_AFTER.get(words[end].text) if end < len(words) else None


def names_something(word: Word) -> bool:
    """Whether a word that links to nothing may still be part of some value."""
    if word.mark or word.text.isdigit():
        return False
    if word.capital:
        return word.text not in english.GRAMMAR
    return mended(word.text) not in english.CHAT


def _typed(text: str, words: Sequence[Word], match: _Match) -> str:
    return text[words[match.start].start : words[match.end - 1].end]


def _grow(
    known: Lexicon,
    number: int,
    words: Sequence[Word],
    hits: Sequence[dict[int, list[_Hit]]],
    start: int,
) -> _Match | None:
    """The longest run of words from `start` on that stand for different parts of one value."""
    entry = known.entries[number]
    used: list[_Hit] = []
    covered: set[int] = set()
    end = start
    for at in range(start, min(len(words), start + 2 * len(entry.parts) + 3)):
        text = words[at].text
        hit = next((h for h in hits[at].get(number, ()) if covered.isdisjoint(h.parts)), None)
        if hit and text in english.GLUE and len(entry.parts) > 1:
            if at == start and text != entry.parts[0]:
                return None
            covered |= hit.parts
        elif hit:
            used.append(hit)
            covered |= hit.parts
            end = at + 1
        elif at > end + 1 or not (
            text in ("-", "/", "of", "and") or (text in ",.!:" and text in entry.value)
        ):
            break
    typed = tuple(word.text for word in words[start:end] if not word.mark)
    if typed == entry.parts:
        return _Match(start, end, entry, len(used) + 1.0, 1.0, True)
    telling = [hit for hit in used if hit.parts & entry.telling]
    whole = entry.telling <= covered
    together = len(used) > 1 and sum(hit.likeness for hit in used) >= 1.4
    plain = all(word in english.CHAT for word in typed)
    if not any(hit.anchors for hit in used) and not (telling and together and (whole or not plain)):
        return None
    coverage = len(covered & entry.telling) / len(entry.telling)
    rank = (
        sum(hit.likeness for hit in used) + 0.3 * coverage + 0.1 * (min(entry.telling) in covered)
    )
    sure = max(hit.likeness for hit in telling)
    return _Match(start, end, entry, rank, sure, whole)


def _idle(match: _Match, words: Sequence[Word]) -> bool:
    """Whether a word only looks like a value, as in "good morning" and "I am"."""
    if match.end - match.start > 1:
        return False
    word = words[match.start]
    before = words[match.start - 1].text if match.start else "."
    after = words[match.end].text if match.end < len(words) else "."
    if word.text == "am":
        return before in ("i", "so") or (after in english.CHAT and after not in english.AFTER_VALUE)
    if match.entry.parts[0] in english.CLOSED["time"] and before in english.PLEASANT:
        return True
    if word.text in ("alice", "bob"):
        return before in english.GREETINGS or before in ("thanks", "im", "am")
    if word.text in english.CHAT:
        return word.text in english.GRAMMAR and not word.capital
    if word.capital or cue(words, match.start, match.end) or (match.whole and match.sure >= 0.85):
        return False
    # A fragment or a rough likeness counts only where a value would stand in the sentence.
    opened = mended(before) in english.BEFORE_VALUE or before not in english.CHAT
    closed = mended(after) in english.AFTER_VALUE or after not in english.CHAT
    if word.text.removesuffix("s") in english.EVERYDAY or word.text in english.EVERYDAY:
        return not (closed and (mended(before) in english.BEFORE_VALUE or len(words) <= 2))
    return not (opened or (closed and before in ("the", "a", "is", "are", "my", "your")))


def _part_of_another(match: _Match, words: Sequence[Word], taken: set[int]) -> bool:
    """Whether the words run on into some other name, as "computer" does in "computer science"."""
    inside = words[match.start : match.end]
    for edge, step in ((match.start - 1, -1), (match.end, 1)):
        at = edge
        joint = words[at].text if 0 <= at < len(words) else ""
        school = any(english.SHAPES.get(word.text) == "school" for word in inside)
        if joint in ("-", "of") or (joint == "at" and school and step == 1):
            at += step
        if not 0 <= at < len(words) or at in taken or not names_something(words[at]):
            continue
        if words[at].capital and any(word.capital for word in inside):
            if words[at].text not in english.GENERIC or match.sure < 1 or not match.whole:
                return True
        elif len(inside) == 1 and words[at].text not in english.GENERIC:
            if not match.whole or match.sure < 0.7:
                return True
    return False
