"""Finding the values of the listener's table in a sentence, however they were typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import cast

from ... import fold
from ...english import Word
from ...english.lists import EVERYDAY
from ...english.vocabulary import Match, best_matches
from . import game_words as game
from .evidence import NamedValue
from .game_words import meant
from .lexicon import KnownValue, Lexicon

_BEFORE_VERB = frozenset(("am", "im", "were", "been", "still", "keep", "busy"))
_AFTER_VERB = frozenset(("it", "my", "your", "the", "them", "out", "low", "through", "this"))


@dataclass(frozen=True, slots=True)
class Span:
    """A term that stands in `words[start:end]`."""

    start: int
    end: int
    term: NamedValue


def link(
    known: Lexicon, text: str, words: Sequence[Word], recent: Sequence[NamedValue] = ()
) -> list[Span]:
    """The known values among `words`. Between equals, those `recent` in the talk win."""
    expected = {value for term in recent for value in term.values}
    strangers = {fold(term.words) for term in recent if not term.own and term.words[:1].isupper()}

    def ranked(match: Match) -> Match:
        cued = cue(words, match.start, match.end) == known.kinds[_entry(match).column]
        bonus = cued + match.leads + (_entry(match).value in expected)
        return match._replace(rank=match.rank + 0.1 * bonus)

    chosen = best_matches(ranked(m) for m in known.vocabulary.matches(words) if not _idle(m, words))
    taken = {at for tied in chosen for at in range(tied[0].start, tied[0].end)}
    # Whoever copies two values letter for letter means "Julia", and has not mistyped "Julie".
    copied = sum(_copies(_typed(text, words, tied[0]), _entry(tied[0]), known) for tied in chosen)
    careful = copied >= 2 and text[:1].isupper() and text[-1:] in ".?!"
    # "computer science" is neither Computer Engineering nor Political Science.
    for left, right in permutations([tied[0] for tied in chosen if not tied[0].whole], 2):
        same_column = _entry(left).column == _entry(right).column
        if left.end == right.start and same_column and not right.leads:
            chosen = [tied for tied in chosen if tied[0] not in (left, right)]
    spans = []
    for tied in chosen:
        match, typed = tied[0], _typed(text, words, tied[0])
        entry = _entry(match)
        misspelt = match.likeness < 0.9 and typed[:1].isupper() and not typed.isupper()
        if (careful and misspelt) or (fold(typed) in strangers - {fold(entry.value)}):
            continue
        echoed = entry.value in expected and match.likeness >= 0.9 and not typed[:1].isupper()
        if not echoed and _part_of_another(match, words, taken):
            continue
        own = [e for e in map(_entry, tied) if e.own and e.column == entry.column] or [entry]
        values = tuple(dict.fromkeys(one.value for one in own))
        term = NamedValue(typed, entry.column, values, own[0].own, match.confidence)
        spans.append(Span(match.start, match.end, term))
    return spans


def _copies(typed: str, entry: KnownValue, known: Lexicon) -> bool:
    closed = known.kinds[entry.column] in game.CLOSED
    return typed == entry.value or (closed and typed == entry.value.lower())


def _entry(match: Match) -> KnownValue:
    return cast(KnownValue, match.key)


def cue(words: Sequence[Word], start: int, end: int) -> str | None:
    """The kind of attribute that the words around `words[start:end]` announce."""
    for word in reversed(words[max(0, start - 3) : start]):
        if kind := game.CUES_BEFORE.get(meant(word.text)):
            # One majors in a subject, but studies at a school and is a major at anywhere.
            if kind == "major" and words[start - 1].text == "at":
                return "school" if word.text.startswith("stud") else None
            return kind
        if word.text not in ("at", "in", "for", "to", "is", "the", "a", "of", ":", "do", "as"):
            break
    return game.CUES_AFTER.get(words[end].text) if end < len(words) else None


def names_something(word: Word) -> bool:
    """Whether a word that links to nothing may still be part of some value."""
    if word.mark or word.text.isdigit():
        return False
    if word.capital:
        return word.text not in game.TALK or (
            word.text == meant(word.text) and word.text not in game.NEVER_NAMES
        )
    return meant(word.text) not in game.TALK


def _typed(text: str, words: Sequence[Word], match: Match) -> str:
    return text[words[match.start].start : words[match.end - 1].end]


def _idle(match: Match, words: Sequence[Word]) -> bool:
    """Whether a word only looks like a value, as in "good morning" and "I am"."""
    if match.end - match.start > 1:
        return False
    word = words[match.start]
    before = words[match.start - 1].text if match.start else "."
    after = words[match.end].text if match.end < len(words) else "."
    if word.text == "am":
        return before in ("i", "so") or (
            after in game.TALK and meant(after) not in game.AFTER_VALUE
        )
    greets = not match.start and after == "!" and len(words) > 3
    if fold(_entry(match).value) in game.CLOSED["time"] and (greets or before in game.PLEASANT):
        return True
    if word.text in ("alice", "bob"):
        return before in game.GREETINGS or before in ("thanks", "im", "am")
    if word.text in game.TALK:
        idle = word.text in game.NEVER_NAMES and not word.capital
        return idle or (match.likeness < 0.95 and not word.capital)
    if word.capital or cue(words, match.start, match.end):
        return False
    verb = word.text.endswith("ing") or word.text in EVERYDAY
    acts = before in _BEFORE_VERB or (after in _AFTER_VERB and before not in game.BEFORE_VALUE)
    if verb and acts and word.text not in game.CLOSED["time"]:
        return True
    if match.likeness >= 0.85 and (match.whole or before in ("he", "she", "who", "that")):
        return False
    # A fragment or a rough likeness counts only where a value would stand in the sentence.
    opened = meant(before) in game.BEFORE_VALUE or before not in game.TALK
    opened |= before in ("do", "does")
    closed = meant(after) in game.AFTER_VALUE or after not in game.TALK
    if word.text.removesuffix("s") in EVERYDAY or word.text in EVERYDAY:
        return not (closed and (meant(before) in game.BEFORE_VALUE or len(words) <= 2))
    return not (opened or (closed and before in ("the", "a", "is", "are", "my", "your")))


def _part_of_another(match: Match, words: Sequence[Word], taken: set[int]) -> bool:
    """Whether the words run on into some other name, as "computer" does in "computer science"."""
    inside = words[match.start : match.end]
    for edge, step in ((match.start - 1, -1), (match.end, 1)):
        at = edge
        joint = words[at].text if 0 <= at < len(words) else ""
        school = any(game.SHAPES.get(word.text) == "school" for word in inside)
        if joint in ("-", "of") or (joint == "at" and school and step == 1):
            at += step
        if not 0 <= at < len(words) or at in taken or not names_something(words[at]):
            continue
        generic = words[at].text in game.GENERIC
        if words[at].capital and any(word.capital for word in inside):
            if not generic or match.likeness < 1 or not match.whole:
                return True
        elif len(inside) == 1 and not generic and (not match.whole or match.likeness < 0.7):
            return True
    return False
