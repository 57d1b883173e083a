"""Finds known values in a text, however they were typed."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from .lists import CHAT, CONTRACTIONS, GRAMMAR, SHORT_FOR, word_class
from .numbers import number
from .spelling import is_ordinary, likeness, mended
from .tokens import Mention, Word, split

_LIKELY = 0.6
"""The least likeness that makes a match with no help from the words beside it."""
_TIE = 0.03
_GLUE = word_class("glue")
_AFTER_A_NAME = word_class("auxiliaries", "prepositions", "joiners", "contrasts", "negations")
_BEFORE_A_PRONOUN = frozenset(
    ("the", "that", "this", "which", "no", "any", "each", "only", "other")
)


class _Name(NamedTuple):
    key: Hashable
    parts: tuple[str, ...]
    telling: frozenset[int]
    """The parts that tell this name from others, which "of" does not."""
    whole: bool
    """A part of it does not count."""


class _Hit(NamedTuple):
    """One typed word stands for these parts of a name."""

    parts: frozenset[int]
    likeness: float
    anchors: bool
    """It is enough by itself to mean the name."""


class _Match(NamedTuple):
    rank: float
    start: int
    end: int
    key: Hashable
    confidence: float


class Vocabulary:
    """Known values, and the ways in which people type them.

    It allows for letter case, plurals, typos, short forms, initials, numbers in words, words run
    together or apart, and a part of a longer name. A common word is never taken for a typo.

    Args:
        names: For each key, the names that it goes by. A key is anything hashable.
        minor: Words in the names that mean nothing by themselves, such as "university".
        labels: Words that announce a value, so that "a" is one in "plan a".
        synonyms: For each key, more words and phrases for it. These count only when whole.

    Example:
        >>> pets = Vocabulary({"cat": ["cat", "kitten"], "pig": ["guinea pig"]})
        >>> [mention.keys for mention in pets.find("two kitens and a guinea-pig")]
        [('cat',), ('pig',)]
    """

    def __init__(
        self,
        names: Mapping[Hashable, Iterable[str]],
        minor: Iterable[str] = (),
        labels: Iterable[str] = (),
        synonyms: Mapping[Hashable, Iterable[str]] | None = None,
    ) -> None:
        self._minor = _GLUE | frozenset(minor)
        self._labels = frozenset(word.text for label in labels for word in split(label)[-1:])
        self._names: list[_Name] = []
        self._places: dict[str, list[tuple[int, int]]] = {}
        self._short: dict[str, list[tuple[int, frozenset[int], float]]] = {}
        for whole, listed in ((False, names), (True, synonyms or {})):
            for key, spellings in listed.items():
                for spelling in dict.fromkeys(spellings):
                    self._add(key, spelling, whole)
        self._hits = lru_cache(maxsize=4096)(self._look_up)
        self._found = lru_cache(maxsize=4096)(self._find)

    def find(self, text: str) -> tuple[Mention, ...]:
        """The mentions of known values in `text`, in order. They do not overlap."""
        return self._found(text)

    def one(self, text: str) -> Hashable | None:
        """The key that `text` names, if it names exactly one."""
        keys = {key for mention in self.find(text) for key in mention.keys}
        return keys.pop() if len(keys) == 1 else None

    def _add(self, key: Hashable, spelling: str, whole: bool) -> None:
        parts = tuple(_compared(word.text) for word in split(spelling) if not word.mark)
        telling = [at for at, part in enumerate(parts) if part not in self._minor]
        # Without its "not", a name means the opposite.
        whole = whole or not word_class("negations").isdisjoint(parts)
        name = _Name(key, parts, frozenset(telling or range(len(parts))), whole)
        for at, part in enumerate(parts):
            self._places.setdefault(part, []).append((len(self._names), at))
        for short, covered, sure in _contractions(name):
            self._short.setdefault(short, []).append((len(self._names), covered, sure))
        self._names.append(name)

    def _look_up(self, typed: str) -> dict[int, list[_Hit]]:
        """By name, all that one typed word may stand for, the likeliest first."""
        found: dict[int, list[_Hit]] = {}
        numeric = number(typed) is not None
        chat, ordinary = typed in CHAT or numeric, is_ordinary(typed) or mended(typed) != typed
        for part in self._rivals(typed, exact=numeric or _compared(typed) in GRAMMAR):
            like = likeness(_compared(typed), part)
            if like < (0.9 if chat else 0.45):
                continue
            begins = len(typed) > 3 and part.startswith(typed)
            alone = like >= (0.9 if ordinary and not begins else _LIKELY) and len(typed) > 1
            for index, at in self._places[part]:
                name = self._names[index]
                anchors = alone and at in name.telling and (not chat or len(name.parts) == 1)
                anchors &= len(part) > 2 or not name.parts[at - 1].isdigit()
                found.setdefault(index, []).append(_Hit(frozenset([at]), like, anchors))
        for index, parts, sure in self._short.get(typed, ()):
            found.setdefault(index, []).append(_Hit(parts, sure, not ordinary or sure > 0.9))
        return {index: sorted(hits, key=lambda hit: -hit.likeness) for index, hits in found.items()}

    def _rivals(self, typed: str, exact: bool) -> list[str]:
        """The parts that are worth comparing with `typed`. A typo seldom spoils both ends."""
        if exact:
            return [part for part in (_compared(typed),) if part in self._places]
        full = SHORT_FOR.get(typed, ())
        return [p for p in self._places if p[0] == typed[0] or p[-2:] in typed[-3:] or p in full]

    def _find(self, text: str) -> tuple[Mention, ...]:
        typed = self._rejoined(text, split(text))
        hits = [{} if word.mark else self._hits(word.text) for word in typed]
        matches = [
            match
            for start, found in enumerate(hits)
            for index in found
            if (match := self._grow(index, typed, hits, start)) and not self._idle(match, typed)
        ]
        matches.sort(key=lambda match: -match.rank)
        mentions, taken = [], set[int]()
        for best in matches:
            if taken.isdisjoint(range(best.start, best.end)):
                taken.update(range(best.start, best.end))
                tied = (m for m in matches if m[1:3] == best[1:3] and m.rank >= best.rank - _TIE)
                keys = tuple(dict.fromkeys(match.key for match in tied))
                start, end = typed[best.start].start, typed[best.end - 1].end
                mentions.append(Mention(start, end, keys, best.confidence))
        return tuple(sorted(mentions, key=lambda mention: mention.start))

    def _rejoined(self, text: str, typed: Sequence[Word]) -> list[Word]:
        """The words, with "fire wood" and "twenty five" put together again."""
        result: list[Word] = []
        for word in typed:
            back = 2 if len(result) > 1 and result[-1].text == "-" else 1
            first = result[-back] if result else word._replace(text="")
            whole = first.text + word.text
            tens, units = number(first.text) or 0, number(word.text) or 0
            if whole.isalpha() and tens >= 20 and 0 < units < 10:
                result[-back:] = [first._replace(text=str(tens + units), end=word.end)]
            elif (
                first.text
                and whole.isalpha()
                and not {first.text, word.text} & GRAMMAR
                and not {first.text, word.text} <= self._places.keys()
                and (whole in self._places or whole.removesuffix("s") in self._places)
            ):
                result[-back:] = [first._replace(text=whole, end=word.end)]
            elif text[word.end - 2 : word.end] in ("'s", "’s") and word.text not in self._places:
                result.append(word._replace(text=word.text[:-1] or word.text))
            else:
                result.append(word)
        return result

    def _grow(
        self, index: int, typed: Sequence[Word], hits: Sequence[dict[int, list[_Hit]]], start: int
    ) -> _Match | None:
        """The longest run of words from `start` on that stand for different parts of one name."""
        name = self._names[index]
        ahead = range(start, min(len(typed), start + 3 * len(name.parts)))
        spelled = [at for at in ahead if not typed[at].mark or typed[at].text in ".?!;"]
        spelled = spelled[: len(name.parts)]
        if tuple(_compared(typed[at].text) for at in spelled) == name.parts:
            return _Match(len(name.parts) + 1.0, start, spelled[-1] + 1, name.key, 1.0)
        if name.whole:
            likes = [
                _inflects(typed[at].text, part)
                for at, part in zip(spelled, name.parts, strict=False)
            ]
            if len(likes) < len(name.parts) or min(likes) < 0.85:
                return None
            return _Match(sum(likes) + 0.3, start, spelled[-1] + 1, name.key, min(likes))
        used: list[_Hit] = []
        covered: set[int] = set()
        end = start
        for at in ahead:
            text = typed[at].text
            hit = next((h for h in hits[at].get(index, ()) if covered.isdisjoint(h.parts)), None)
            if hit and text not in _GLUE:
                used.append(hit)
                covered |= hit.parts
                end = at + 1
            elif at == start or at > end + 1 or not (hit or text in ("-", "/", "of", "the")):
                break
        telling = [hit for hit in used if hit.parts & name.telling]
        coverage = len(covered & name.telling) / len(name.telling)
        together = len(telling) > 1 and sum(hit.likeness for hit in telling) >= 1.4
        if not (together or any(hit.anchors for hit in used)):
            return None
        rank = sum(hit.likeness for hit in used) + 0.3 * coverage
        sure = min(1.0, max(hit.likeness for hit in used) + 0.1) * (1.0 if coverage == 1 else 0.9)
        return _Match(rank, start, end, name.key, round(sure, 2))

    def _idle(self, match: _Match, typed: Sequence[Word]) -> bool:
        """Whether a word only looks like a value, as "a" does in "a plan" and "one" in "no one"."""
        word = typed[match.start]
        if match.end - match.start > 1 or not (word.text in GRAMMAR or word.text == "one"):
            return False
        before = [one.text for one in typed[max(match.start - 2, 0) : match.start]] or ["."]
        after = typed[match.end].text if match.end < len(typed) else "."
        if word.text == "one":
            return before[-1] in _BEFORE_A_PRONOUN or after in ("of", "more", "sec")
        if word.text == "a":
            # The article is never followed by a verb, a plural or a mark.
            verb = after in _AFTER_A_NAME or (after.endswith("s") and after[-2:] not in "ss us")
            labelled = before[-1].removesuffix("s") in self._labels
            return not (word.capital or verb or labelled or not after.isalnum())
        labelled = before[-1] in self._labels or (
            before[0] in self._labels and before[-1] in (":", "=", "is")
        )
        return not (labelled or (word.capital and word.text != "i"))


def _inflects(typed: str, part: str) -> float:
    """The likeness of two words, where an ordinary word may differ only by its ending."""
    like = likeness(_compared(typed), part)
    return like if like >= 0.9 or not is_ordinary(typed) else 0.0


def _compared(word: str) -> str:
    """The spelling under which a word is compared: "two" is "2", and "doesnt" is "not"."""
    if CONTRACTIONS.get(word, "").endswith(" not"):
        return "not"
    return word if not word.isalpha() or (value := number(word)) is None else str(value)


def _contractions(name: _Name) -> Iterator[tuple[str, frozenset[int], float]]:
    """Single words that stand for several parts of a name: initials, and parts run together."""
    parts = name.parts
    if name.whole or not all(part.isalpha() for part in parts):
        return
    main = [at for at, part in enumerate(parts) if part not in _GLUE]
    for chosen in (main, list(range(len(parts))), sorted(name.telling)):
        if len(chosen) > 1:
            initials = "".join(parts[at][0] for at in chosen)
            yield initials, frozenset(chosen), 0.8 if len(chosen) > 2 else 0.6
    for start in range(len(parts) - 1):
        for end in range(start + 2, min(start + 4, len(parts)) + 1):
            yield "".join(parts[start:end]), frozenset(range(start, end)), 0.95
