"""The name of a known value, and the single words that can stand for several parts of it."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from .lists import CONTRACTIONS, word_class
from .numbers import number
from .tokens import split

GLUE = word_class("glue")


class Name(NamedTuple):
    """One way to write a known value, cut into words."""

    key: Hashable
    parts: tuple[str, ...]
    telling: frozenset[int]
    """The parts that tell this name from others, which "of" does not."""
    whole: bool
    """A part of it does not count."""
    marks: frozenset[str]
    """The punctuation in it."""

    @classmethod
    def of(cls, key: Hashable, spelling: str, minor: frozenset[str], whole: bool) -> "Name":
        """The name that `spelling` writes. The `minor` words in it tell nothing."""
        parts = tuple(compared(word.text) for word in split(spelling) if not word.mark)
        telling = [at for at, part in enumerate(parts) if part not in minor]
        # Without its "not", a name means the opposite.
        whole = whole or not word_class("negations").isdisjoint(parts)
        marks = frozenset(word.text for word in split(spelling)[:-1] if word.mark)
        return cls(key, parts, frozenset(telling or range(len(parts))), whole, marks)

    def short_forms(self) -> Iterator[tuple[str, frozenset[int], float]]:
        """Initials and parts run together, each with the parts it covers and its likeness."""
        parts = self.parts
        if self.whole or not all(part.isalpha() for part in parts):
            return
        main = [at for at, part in enumerate(parts) if part not in GLUE]
        for chosen in (main, list(range(len(parts))), sorted(self.telling)):
            for length in range(2, len(chosen) + 1):
                initials = "".join(parts[at][0] for at in chosen[:length])
                covered = frozenset(chosen[:length])
                yield initials, covered, 0.8 if length > 2 else 0.6
                if length > 2:
                    yield initials + "s", covered, 0.6
        if "of" in parts[1:-1] and len(parts) < 5:
            letters = "".join(part if part == "of" else part[0] for part in parts)
            yield letters, frozenset(range(len(parts))), 0.8
        if "and" in parts[1:-1]:
            at = parts.index("and", 1)
            yield parts[at - 1] + parts[at + 1], frozenset(range(at - 1, at + 2)), 0.95
        for start in range(len(parts) - 1):
            for end in range(start + 2, min(start + 4, len(parts)) + 1):
                yield "".join(parts[start:end]), frozenset(range(start, end)), 0.95


def compared(word: str) -> str:
    """The spelling under which a word is compared: "two" is "2", and "doesnt" is "not"."""
    if CONTRACTIONS.get(word, "").endswith(" not"):
        return "not"
    return word if not word.isalpha() or (value := number(word)) is None else str(value)
