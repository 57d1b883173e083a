"""Finds known values in a text, however they were typed."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from .lists import CHAT, GRAMMAR, SHORT_FOR, word_class
from .names import GLUE, Name, compared
from .numbers import number
from .spelling import is_ordinary, likeness, mended
from .tokens import Mention, Word, split

_LIKELY = 0.6
"""The least likeness that makes a match with no help from the words beside it."""
_TIE = 0.03
_AFTER_A_NAME = word_class(
    "auxiliaries", "prepositions", "joiners", "contrasts", "negations"
).union(("n", "vs", "versus", "also", "too", "then", "just", "only", "still", "actually"))
_BEFORE_AN_ARTICLE = frozenset(
    ("is", "are", "its", "it", "thats", "that", "not", "also", "definitely")
)
_BEFORE_A_PRONOUN = frozenset(
    ("the", "that", "this", "which", "no", "any", "each", "only", "other")
)


class _Hit(NamedTuple):
    """One typed word stands for these parts of a name."""

    parts: frozenset[int]
    likeness: float
    anchors: bool
    """It is enough by itself to mean the name."""


class Match(NamedTuple):
    """The words from `start` to `end` may stand for a known value."""

    rank: float
    start: int
    end: int
    key: Hashable
    likeness: float
    """That of the word which fits best."""
    whole: bool = True
    """Every telling part of the name was typed."""
    leads: bool = True
    """The first telling part was typed."""

    @property
    def confidence(self) -> float:
        """How likely it is that the value was meant."""
        return round(min(1.0, self.likeness + 0.1) * (1.0 if self.whole else 0.9), 2)


class Vocabulary:
    """Known values, and the ways in which people type them.

    It allows for letter case, plurals, typos, short forms, initials, numbers in words, words run
    together or apart, and a part of a longer name. A common word is never taken for a typo.

    Args:
        names: For each key, the names that it goes by. A key is anything hashable.
        minor: Words in the names that mean nothing by themselves, such as "university".
        labels: Words that announce a value, so that "a" is one in "plan a".
        synonyms: For each key, more words and phrases for it. These count only when whole.
        talk: Words of the task's own talk, such as "major", which are no typo or part of a value.
        differs: Tells whether a typed word is a word in its own right, and so is not the similar
            part of a name, as "mary" is not "mark".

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
        talk: Iterable[str] = (),
        differs: Callable[[str, str], bool] = lambda typed, part: False,
    ) -> None:
        self._chat, self._differs = CHAT.union(talk) if talk else CHAT, differs
        self._minor = GLUE | frozenset(minor)
        self._labels = frozenset(word.text for label in labels for word in split(label)[-1:])
        self._names: list[Name] = []
        self._places: dict[str, list[tuple[int, int]]] = {}
        self._short: dict[str, list[tuple[int, frozenset[int], float]]] = {}
        for whole, listed in ((False, names), (True, synonyms or {})):
            for key, spellings in listed.items():
                for spelling in dict.fromkeys(spellings):
                    self._add(Name.of(key, spelling, self._minor, whole))
        self._hits = lru_cache(maxsize=4096)(self._look_up)
        self._found = lru_cache(maxsize=4096)(self._find)

    def find(self, text: str) -> tuple[Mention, ...]:
        """The mentions of known values in `text`, in order. They do not overlap."""
        return self._found(text)

    def one(self, text: str) -> Hashable | None:
        """The key that `text` names, if it names exactly one."""
        keys = {key for mention in self.find(text) for key in mention.keys}
        return keys.pop() if len(keys) == 1 else None

    def matches(self, typed: Sequence[Word]) -> list[Match]:
        """All that the words from `rejoined` may name, for a reader that chooses by context."""
        hits = [{} if word.mark else self._hits(word.text) for word in typed]
        return [
            match
            for start, found in enumerate(hits)
            for index in found
            if (match := self._grow(index, typed, hits, start))
        ]

    def _add(self, name: Name) -> None:
        for at, part in enumerate(name.parts):
            self._places.setdefault(part, []).append((len(self._names), at))
        for short, covered, sure in name.short_forms():
            self._short.setdefault(short, []).append((len(self._names), covered, sure))
        self._names.append(name)

    def _look_up(self, typed: str) -> dict[int, list[_Hit]]:
        """By name, all that one typed word may stand for, the likeliest first."""
        found: dict[int, list[_Hit]] = {}
        numeric = number(typed) is not None
        chat, ordinary = (
            typed in self._chat or numeric,
            is_ordinary(typed) or mended(typed) != typed,
        )
        for part in self._rivals(typed, exact=numeric or compared(typed) in GRAMMAR):
            like = likeness(compared(typed), part)
            least = 0 if part in SHORT_FOR.get(typed, ()) else 0.9 if chat else 0.45
            if like < least or self._differs(typed, part):
                continue
            begins = len(typed) > 3 and part.startswith(typed.removesuffix("s"))
            alone = like >= (0.9 if ordinary and not begins else _LIKELY) and len(typed) > 1
            alone &= typed == part or not (typed in self._minor or (chat and like < 0.9))
            for index, at in self._places[part]:
                name = self._names[index]
                anchors = alone and at in name.telling and (not chat or len(name.parts) == 1)
                anchors &= len(part) > 2 or not name.parts[at - 1].isdigit()
                found.setdefault(index, []).append(_Hit(frozenset([at]), like, anchors))
        for index, parts, sure in self._short.get(typed, ()):
            found.setdefault(index, []).append(
                _Hit(parts, sure, not (ordinary or chat) or sure > 0.9)
            )
        return {index: sorted(hits, key=lambda hit: -hit.likeness) for index, hits in found.items()}

    def _rivals(self, typed: str, exact: bool) -> list[str]:
        """The parts that are worth comparing with `typed`. A typo seldom spoils both ends."""
        full = SHORT_FOR.get(typed, ())
        if exact:
            return [part for part in (compared(typed), *full) if part in self._places]
        return [p for p in self._places if p[0] == typed[0] or p[-2:] in typed[-3:] or p in full]

    def _find(self, text: str) -> tuple[Mention, ...]:
        typed = self.rejoined(text)
        mentions = []
        for tied in best_matches(m for m in self.matches(typed) if not self._idle(m, typed)):
            keys = tuple(dict.fromkeys(match.key for match in tied))
            start, end = typed[tied[0].start].start, typed[tied[0].end - 1].end
            mentions.append(Mention(start, end, keys, tied[0].confidence))
        return tuple(mentions)

    def rejoined(self, text: str) -> list[Word]:
        """The words as typed, with "fire wood", "twenty five" and "b of a" put together again."""
        result: list[Word] = []
        for word in self._with_initials(split(text)):
            back = 2 if len(result) > 1 and result[-1].text == "-" else 1
            first = result[-back] if result else word._replace(text="")
            whole = first.text + word.text
            tens, units = number(first.text) or 0, number(word.text) or 0
            if whole.isalpha() and tens >= 20 and 0 < units < 10:
                result[-back:] = [first._replace(text=str(tens + units), end=word.end)]
            elif whole.isalpha() and first.text and self._joins(first.text, word.text):
                result[-back:] = [first._replace(text=whole, end=word.end)]
            elif text[word.end - 2 : word.end] in ("'s", "’s") and word.text not in self._places:
                result.append(word._replace(text=word.text[:-1] or word.text))
            else:
                result.append(word)
        return result

    def _joins(self, first: str, second: str) -> bool:
        """Whether two typed words are one part of a name, which may have a typo too."""
        pieces, whole = {first, second}, first + second
        if {*pieces, mended(first)} & GRAMMAR or pieces <= self._places.keys():
            return False
        if whole in self._places or whole.removesuffix("s") in self._places:
            return True
        return pieces.isdisjoint(self._places) and any(
            len(part) > max(len(first) + 1, len(whole) - 3) and likeness(whole, part) >= 0.85
            for part in self._places
            if part.startswith(first) and second not in self._chat
        )

    def _with_initials(self, typed: Sequence[Word]) -> Iterator[Word]:
        """The words, with the initials of a name joined where they were typed apart."""
        at = 0
        while at < len(typed):
            word, size = typed[at], 1
            for end in range(at + 2, min(at + 4, len(typed)) + 1) if len(word.text) == 1 else ():
                pieces = [one.text for one in typed[at:end]]
                letters = all(len(p) == 1 or p == "of" for p in pieces) and pieces[-1] != "of"
                whole = "".join(pieces)
                known = whole in self._short or whole in self._places
                if letters and known and whole.isalpha() and whole not in CHAT:
                    word, size = word._replace(text=whole, end=typed[end - 1].end), end - at
            yield word
            at += size

    def _grow(
        self, index: int, typed: Sequence[Word], hits: Sequence[dict[int, list[_Hit]]], start: int
    ) -> Match | None:
        """The longest run of words from `start` on that stand for different parts of one name."""
        name = self._names[index]
        ahead = range(start, min(len(typed), start + 3 * len(name.parts)))
        stops = {".", "?", "!", ";"} - name.marks
        spelled = [at for at in ahead if not typed[at].mark or typed[at].text in stops]
        spelled = spelled[: len(name.parts)]
        if tuple(compared(typed[at].text) for at in spelled) == name.parts:
            return Match(len(name.parts) + 1.0, start, spelled[-1] + 1, name.key, 1.0)
        if name.whole:
            likes = [
                _inflects(typed[at].text, part)
                for at, part in zip(spelled, name.parts, strict=False)
            ]
            if len(likes) < len(name.parts) or min(likes) < 0.85:
                return None
            return Match(sum(likes) + 0.3, start, spelled[-1] + 1, name.key, min(likes) - 0.1)
        # "at&t" has no word that could stand alone, but is how "AT&T Wireless" begins.
        opening = tuple(word.text for word in typed[start : start + 3])
        begins = len(opening) == 3 and opening == name.parts[:3] and opening[0] in GLUE
        used: list[_Hit] = []
        covered: set[int] = set()
        end = start
        for at in ahead:
            text = typed[at].text
            hit = next((h for h in hits[at].get(index, ()) if covered.isdisjoint(h.parts)), None)
            if hit and (begins or text not in GLUE):
                used.append(hit)
                covered |= hit.parts
                end = at + 1
            elif (
                at == start
                or at > end + 1
                or not (hit or text in name.marks or text in ("-", "/", "of", "the"))
            ):
                break
        telling = [hit for hit in used if hit.parts & name.telling]
        coverage = len(covered & name.telling) / len(name.telling)
        plain = tuple(word.text for word in typed[start:end] if not word.mark)
        talk = self._chat.issuperset(plain)
        enough = len(telling) > 1 or coverage == 1 or not talk
        together = len(used) > 1 and enough and sum(hit.likeness for hit in used) >= 1.4
        if not (telling and (together or any(hit.anchors for hit in used))):
            return None
        rank = sum(hit.likeness for hit in used) + 0.3 * coverage
        like = max(hit.likeness for hit in telling)
        return Match(rank, start, end, name.key, like, coverage == 1, min(name.telling) in covered)

    def _idle(self, match: Match, typed: Sequence[Word]) -> bool:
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
            verb = compared(after) in _AFTER_A_NAME or (
                after.endswith("s") and after[-2:] not in "ss us"
            )
            verb &= not (before[-1] in _BEFORE_AN_ARTICLE and after in ("no", "yes", "must"))
            labelled = before[-1].removesuffix("s") in self._labels
            return not (word.capital or verb or labelled or not after.isalnum())
        labelled = before[-1] in self._labels or (
            before[0] in self._labels and before[-1] in (":", "=", "is")
        )
        return not (labelled or (word.capital and word.text != "i"))


def _inflects(typed: str, part: str) -> float:
    """The likeness of two words, where an ordinary word may differ only by its ending."""
    like = likeness(compared(typed), part)
    if part.endswith("er") and len(typed) < len(part) and part.startswith(typed):
        return 0.0  # "Large" is not "larger".
    return like if like >= 0.9 or not is_ordinary(typed) else 0.0


def best_matches(matches: Iterable[Match]) -> list[list[Match]]:
    """The matches of the highest rank that do not overlap, each with those that tie with it."""
    ranked = sorted(matches, key=lambda match: -match.rank)
    chosen, taken = [], set[int]()
    for best in ranked:
        if taken.isdisjoint(range(best.start, best.end)):
            taken.update(range(best.start, best.end))
            chosen.append([m for m in ranked if m[1:3] == best[1:3] and m.rank >= best.rank - _TIE])
    return sorted(chosen, key=lambda tied: tied[0].start)
