"""What a mention stands for, be it a known value or a code that nobody has listed."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ...english import Mention, ordinal
from ...english.lists import SYNONYMS
from ...english.spelling import is_ordinary

_CODE = re.compile(r"\b(?=[^\W_]*\d)(?=[^\W_]*[^\W\d_])[^\W_]{4,}\b")
_WORD = re.compile(r"[^\W_]+")


class Term(NamedTuple):
    """What a mention stands for: a value, and where that value may belong."""

    value: str
    columns: tuple[str, ...] = ()
    slots: tuple[str, ...] = ()
    labelled: bool = False
    """Its column or slot was named with it, as in "the colour is red"."""


def terms_of(mention: Mention) -> list[Term]:
    """What a mention from `TaskLexicon.clauses` may stand for."""
    return [key for key in mention.keys if isinstance(key, Term)]


def with_codes(text: str, found: Sequence[Mention], unlisted: Term | None) -> list[Mention]:
    """The mentions, where a word of letters and digits is never a typo for another such word.

    It is a value of its own if some columns are open to any, which `unlisted` then names.
    """
    kept = list(found)
    for code in _CODE.finditer(text):
        inside = [one for one in kept if one.start < code.end() and code.start() < one.end]
        for one in inside:
            values = [term.value.lower() for term in terms_of(one)]
            if code[0].lower() not in values and (unlisted or all(map(_CODE.fullmatch, values))):
                kept.remove(one)
        if unlisted and set(inside).isdisjoint(kept) and ordinal(code[0]) is None:
            kept.append(Mention(*code.span(), (unlisted._replace(value=code[0]),)))
    return sorted(kept)


def everyday_synonyms(values: Sequence[str], names: Sequence[str]) -> dict[Hashable, Sequence[str]]:
    """Other words for plain values, as "too big" has "too large", unless the task uses them."""
    used = {word for text in (*values, *names) for word in text.lower().split()}
    found: dict[Hashable, Sequence[str]] = {}
    for value in filter(str.islower, values):
        degree, _, word = value.rpartition(" ")
        others = SYNONYMS.get(word, ()) if degree in ("", "too", "very") else ()
        if used.isdisjoint(others):
            # "Noisy" is too near to a column called "noise" to be told from it.
            apart = [other for other in others if other[:4] not in {one[:4] for one in used}]
            found[value] = [f"{degree} {other}".strip() for other in apart]
    return found


def strange_word(text: str, at: int) -> str | None:
    """The word at `text[at:]`, unless it is everyday English."""
    word = _WORD.match(text, at)
    return word[0] if word and not is_ordinary(word[0].lower()) else None
