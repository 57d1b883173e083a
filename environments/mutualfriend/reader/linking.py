"""Finding the values of the listener's table in a sentence, however they were typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from . import english
from .evidence import NamedValue
from .lexicon import Hit, KnownValue, Lexicon
from .spelling import TypedWord, mended

_TIE = 0.03
_BEFORE_VERB = frozenset(("am", "im", "were", "been", "still", "keep", "busy"))
_NEVER_NAMES = frozenset().union(
    english.GRAMMAR, english.SHARES, english.SETTLE, english.PRONOUNS, english.CUES_BEFORE,
    ("ok", "okay", "sorry", "friend", "friends", "how", "thanks", "lol", "bob", "alice", "two"),
)  # fmt: skip
_AFTER_VERB = frozenset(("it", "my", "your", "the", "them", "out", "low", "through", "this"))


@dataclass(frozen=True, slots=True)
class Span:
    """A term that stands in `words[start:end]`."""

    start: int
    end: int
    term: NamedValue


@dataclass(frozen=True, slots=True)
class _Match:
    start: int
    end: int
    entry: KnownValue
    rank: float
    sure: float
    whole: bool
    """Every telling part was typed."""
    leads: bool
    """The first telling part was typed."""


def rejoined(known: Lexicon, words: Sequence[TypedWord]) -> list[TypedWord]:
    """The words, with those that were typed in pieces put together again."""
    result: list[TypedWord] = []
    at = 0
    while at < len(words):
        word, size = words[at], 1
        for length in (4, 3, 2) if known.begins(word.text) else ():
            run = words[at : at + length]
            pieces = [one.text for one in run if one.text != "-"]
            whole = len(run) == length and not (word.mark or run[-1].mark)
            if whole and all(map(str.isalnum, pieces)) and known.joins(pieces):
                word, size = word._replace(text="".join(pieces), end=run[-1].end), length
                break
        result.append(word)
        at += size
    return result


def link(
    known: Lexicon, text: str, words: Sequence[TypedWord], recent: frozenset[str]
) -> list[Span]:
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
    # "computer science" is neither Computer Engineering nor Political Science.
    for left, right in permutations([tied[0] for tied in chosen if not tied[0].whole], 2):
        if left.end == right.start and left.entry.column == right.entry.column and not right.leads:
            chosen = [tied for tied in chosen if tied[0] not in (left, right)]
    spans = []
    for tied in chosen:
        match, typed = tied[0], _typed(text, words, tied[0])
        misspelt = match.sure < 0.9 and typed[:1].isupper() and not typed.isupper()
        expected = match.entry.value in recent and match.sure >= 0.9 and not typed[:1].isupper()
        if (careful and misspelt) or (not expected and _part_of_another(match, words, taken)):
            continue
        own = [m.entry for m in tied if m.entry.own] or [match.entry]
        values = tuple(entry.value for entry in own)
        sure = min(1.0, match.sure + 0.1) * (1.0 if match.whole else 0.9)
        term = NamedValue(typed, match.entry.column, values, own[0].own, round(sure, 2))
        spans.append(Span(match.start, match.end, term))
    return sorted(spans, key=lambda span: span.start)


def cue(words: Sequence[TypedWord], start: int, end: int) -> str | None:
    """The kind of attribute that the words around `words[start:end]` announce."""
    for word in reversed(words[max(0, start - 3) : start]):
        if kind := english.CUES_BEFORE.get(mended(word.text)):
            # One majors in a subject, but studies at a school and is a major at anywhere.
            if kind == "major" and words[start - 1].text == "at":
                return "school" if word.text.startswith("stud") else None
            return kind
        if word.text not in ("at", "in", "for", "to", "is", "the", "a", "of", ":", "do", "as"):
            break
    return english.CUES_AFTER.get(words[end].text) if end < len(words) else None


def names_something(word: TypedWord) -> bool:
    """Whether a word that links to nothing may still be part of some value."""
    if word.mark or word.text.isdigit():
        return False
    if word.capital:
        return word.text not in english.CHAT or word.text not in _NEVER_NAMES
    return mended(word.text) not in english.CHAT


def _typed(text: str, words: Sequence[TypedWord], match: _Match) -> str:
    return text[words[match.start].start : words[match.end - 1].end]


def _grow(
    known: Lexicon,
    number: int,
    words: Sequence[TypedWord],
    hits: Sequence[dict[int, list[Hit]]],
    start: int,
) -> _Match | None:
    """The longest run of words from `start` on that stand for different parts of one value."""
    entry = known.entries[number]
    used: list[Hit] = []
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
        return _Match(start, end, entry, len(used) + 1.0, 1.0, whole=True, leads=True)
    telling = [hit for hit in used if hit.parts & entry.telling]
    whole = entry.telling <= covered
    together = len(used) > 1 and sum(hit.likeness for hit in used) >= 1.4
    plain = all(word in english.CHAT for word in typed)
    # "at&t" has no word that could stand alone, but is how the value begins.
    begins = len(typed) > 2 and typed == entry.parts[: len(typed)] and not plain
    if not any(hit.anchors for hit in used) and not (
        telling and (begins or (together and (whole or not plain)))
    ):
        return None
    coverage = len(covered & entry.telling) / len(entry.telling)
    leads = min(entry.telling) in covered
    rank = sum(hit.likeness for hit in used) + 0.3 * coverage + 0.1 * leads
    sure = max(hit.likeness for hit in telling)
    return _Match(start, end, entry, rank, sure, whole, leads)


def _idle(match: _Match, words: Sequence[TypedWord]) -> bool:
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
    if word.capital or cue(words, match.start, match.end):
        return False
    verb = word.text.endswith("ing") or word.text in english.EVERYDAY
    acts = before in _BEFORE_VERB or (after in _AFTER_VERB and before not in english.BEFORE_VALUE)
    if verb and acts and word.text not in english.CLOSED["time"]:
        return True
    if match.sure >= 0.85 and (match.whole or before in ("he", "she", "who", "that")):
        return False
    # A fragment or a rough likeness counts only where a value would stand in the sentence.
    opened = mended(before) in english.BEFORE_VALUE or before not in english.CHAT
    closed = mended(after) in english.AFTER_VALUE or after not in english.CHAT
    if word.text.removesuffix("s") in english.EVERYDAY or word.text in english.EVERYDAY:
        return not (closed and (mended(before) in english.BEFORE_VALUE or len(words) <= 2))
    return not (opened or (closed and before in ("the", "a", "is", "are", "my", "your")))


def _part_of_another(match: _Match, words: Sequence[TypedWord], taken: set[int]) -> bool:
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
        generic = words[at].text in english.GENERIC
        if words[at].capital and any(word.capital for word in inside):
            if not generic or match.sure < 1 or not match.whole:
                return True
        elif len(inside) == 1 and not generic and (not match.whole or match.sure < 0.7):
            return True
    return False
