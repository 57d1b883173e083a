"""Finds a task's values in an utterance, and tells which columns and slots each may belong to."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from ...english import (
    VALUE,
    Clause,
    Mention,
    Vocabulary,
    any_of,
    clauses,
    number,
    split,
    stance,
    stem,
    word_class,
)
from .cues import CUES, GRADES, is_idle
from .layout import smoothed
from .schema import Schema, are_numbers
from .terms import Term, everyday_synonyms, strange_word, terms_of, with_codes

Listing = tuple[tuple[str, tuple[str, ...]], ...]
"""Names with their values or synonyms, in a form that can be a cache's key."""

_DULL = word_class(
    "auxiliaries", "determiners", "prepositions", "pronouns", "subjects", "negations", "joiners"
)
_FLAGS = ({"yes", "no"}, {"true", "false"})
_COMPARATIVE = re.compile(
    r"(more|less) \w+(?:ant|ent|ive|al|ble|ly|ful|ed|ing|ic)\b", re.IGNORECASE
)
_IDIOM = re.compile(
    r"(?:(?<=looks )|(?<=sounds )|(?<=seems ))like\b|"
    r"(?:like|love) to (?!see|have|get|keep|be|avoid|reduce|increase|cut|minimi|maximi)",
    re.IGNORECASE,
)
_MANY = 200
"""A column with so many values has others that no drawn scenario has shown."""
_QUOTED = r'"(?P<quoted>[^"\n]{0,200})"'


class Feelings(NamedTuple):
    """A column that says whether its seat likes the thing in the column `key`."""

    column: str
    key: str
    stances: tuple[tuple[int | None, str], ...]

    def value(self, sign: int) -> str | None:
        """The cell for a stance of 1, 0 or -1, if the column has one."""
        return dict(self.stances).get(sign)


class TaskLexicon:
    """The words of a task, as one seat knows them."""

    def __init__(
        self,
        schema: Schema,
        columns: Listing,
        slots: Listing,
        synonyms: Listing,
        verbs: tuple[str, ...],
        grades: tuple[tuple[str, float], ...],
    ) -> None:
        self.schema = schema
        self.columns, self.slots = dict(columns), dict(slots)
        self.verbs = frozenset(map(stem, verbs))
        """The names of the actions that give a solution, such as "vote"."""
        self.numeric = tuple(c for c, values in columns if are_numbers(values))
        self.flags = {c: v for c, v in columns if any({*map(str.lower, v)} == f for f in _FLAGS)}
        """The columns that hold only yes or no."""
        self.feelings = next(self._columns_of_feelings(), None)
        self.rates_pairs = any(len(schema.keys(column)) > 1 for column in self.numeric)
        self._numeric_slots = tuple(name for name, values in slots if are_numbers(values))
        self._highest = {c: max(number(v) or 0 for v in self.columns[c]) for c in self.numeric}
        self._terms = self._list_terms()
        many = [c for c, v in columns if len(v) >= _MANY and c not in self.numeric]
        unlisted = tuple(name for name, values in slots if not values or name in many)
        self._open = Term("", tuple(many), unlisted) if many else None
        others = dict(synonyms)
        names = [*self.columns, *self.slots]
        plain = [v for v, term in self._terms.items() if not set(term.columns) & set(self.flags)]
        self._vocabulary = Vocabulary(
            {value: [value] for value in plain if not are_numbers([value])},
            labels=names,
            synonyms=everyday_synonyms(plain, names) | {v: others[v] for v in plain if v in others},
        )
        # A slot that is named after a value is found as that value.
        self._stems = {
            name: _stems(name, others.get(name, ())) if name not in plain else frozenset[str]()
            for name in names
        }
        self._labels = {name.lower(): name for name in names}
        self._labelled = self._label_pattern()
        graded = [(" ".join(w.text for w in split(words)), grade) for words, grade in grades]
        self.grades = [(any_of(re.escape(words)), grade) for words, grade in graded]
        self.grades += [(any_of(words), grade) for grade, words in GRADES.items()]
        self.clauses = lru_cache(maxsize=1024)(self._clauses)

    def named(self, clause: Clause, names: Sequence[str]) -> dict[str, int]:
        """Those of some columns or slots that a clause names, each with the word's index."""
        stems = [stem(word) for word in clause.plain]
        places = {n: [at for at, one in enumerate(stems) if one in self._stems[n]] for n in names}
        # "Start time" is meant, and not "end time", where both of its words stand.
        return {
            name: found[0]
            for name, found in places.items()
            if found and not any(set(found) < set(other) for other in places.values())
        }

    def term(self, value: str) -> Term:
        """Where a known value may belong."""
        return self._terms[value]

    def _columns_of_feelings(self) -> Iterator[Feelings]:
        for column, values in self.columns.items():
            keys = self.schema.keys(column)
            stances = {stance(value.lower()): value for value in values}
            verbs = any(CUES["feels"].fullmatch(value.lower()) for value in values)
            if verbs and len(keys) == 1 and len(stances) == len(values) and -1 in stances:
                yield Feelings(column, keys[0], tuple(stances.items()))

    def _list_terms(self) -> dict[str, Term]:
        terms: dict[str, Term] = {}
        for column, values in self.columns.items():
            for value in values:
                old = terms.get(value, Term(value))
                terms[value] = old._replace(columns=(*old.columns, column))
        for slot, values in self.slots.items():
            for value in values:
                old = terms.get(value, Term(value))
                terms[value] = old._replace(slots=(*old.slots, slot))
        return terms

    def _label_pattern(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._labels, key=len, reverse=True))) or "(?!)"
        return re.compile(
            rf"(?<!\w)(?P<name>{names})(?:s(?= ))?(?P<link> is | ?[:=] ?| )(?:{_QUOTED})?",
            re.IGNORECASE,
        )

    def _clauses(self, text: str) -> tuple[Clause, ...]:
        """The clauses of an utterance. The keys of their mentions are `Term`s."""
        found = [
            Mention(start, end, self._meanings(keys), sure)
            for start, end, keys, sure in self._vocabulary.find(text)
        ]
        pairs = zip_longest(found, found[1:])
        found = [
            one
            for one, after in pairs
            if not (_qualifies(one, after) or _compares(text, one, after) or _is_idiom(text, one))
        ]
        found = with_codes(text, found, self._open)
        smooth = smoothed(text, found)
        found += _apart(list(self._numbers(smooth)), found)
        labelled = list(self._with_labels(text, found))
        said = clauses(smooth, tuple(sorted([*labelled, *_apart(found, labelled)])))
        tagged = [
            replace(one, utterance=text, queried=one.queried or _is_tagged(one, after))
            for one, after in zip_longest(said, said[1:])
        ]
        return tuple(part for clause in tagged for part in _parts(clause))

    def _meanings(self, keys: Sequence[Hashable]) -> tuple[Term, ...]:
        return tuple(self._terms[str(key)] for key in keys)

    def _numbers(self, text: str) -> Iterator[Mention]:
        """Numbers are open: any of them may stand in a column of numbers."""
        if not (self.numeric or self._numeric_slots or any(map(str.isdigit, self._terms))):
            return
        for clause in clauses(text):
            for at, word in enumerate(clause.words):
                before, after = ("", *clause.plain)[at], (*clause.plain, "")[at + 1]
                pronoun = word.text == "one" and (after or before in ("the", "that", "this", "no"))
                counts = CUES["counted"].match(after) or CUES["counting"].match(before)
                if (value := number(word.text)) is None or pronoun or counts:
                    continue
                spelled = word.text if word.text in self._terms else str(value)
                known = self._terms.get(spelled, Term(spelled))
                # Where cells run into the hundreds, "two" is no cell.
                open_to = [
                    c for c in self.numeric if word.text[-1].isdigit() or len(self.columns[c]) < 100
                ]
                if known.slots:  # A total may be higher than any cell.
                    open_to = [c for c in open_to if value <= self._highest[c]]
                columns = [c for c in known.columns if c not in self.numeric] + open_to
                term = known._replace(columns=tuple(columns))
                if term.columns or term.slots:
                    yield Mention(word.start, word.end, (term,))

    def _with_labels(self, text: str, found: Sequence[Mention]) -> Iterator[Mention]:
        """Values that follow the name of their column or slot. A quoted one is taken literally."""
        starts = {mention.start: mention for mention in found}
        for match in self._labelled.finditer(text):
            name = match["name"] if match["name"] in self._stems else None
            name = name or self._labels.get(match["name"].lower(), "")
            known = (*self.columns.get(name, ()), *self.slots.get(name, ()))
            value, end, sure = match["quoted"], match.end(), 1.0
            if value is not None:
                value = value.replace("”", '"') if value not in known else value
            elif name in self._terms:
                continue
            elif literal := _literal(text, end, known):
                value, end = literal, end + len(literal)
            elif self._open and name in (*self._open.columns, *self._open.slots):
                if match["link"] == " " or not (value := strange_word(text, end)):
                    continue
                end += len(value)
            elif mention := starts.get(end) or starts.get(end + 4 * text.startswith("the ", end)):
                term = terms_of(mention)[0]
                if name not in (*term.columns, *term.slots) or len(mention.keys) > 1:
                    continue
                value, end, sure = term.value, mention.end, mention.confidence
            else:
                continue
            if any(m.start < end < m.end or m.start < match.start() < m.end for m in found):
                continue
            column, slot = ((name,) * (name in names) for names in (self.columns, self.slots))
            stated = match["link"] != " " or not (column and slot)
            yield Mention(match.start(), end, (Term(value, column, slot, stated),), sure)


def _parts(clause: Clause) -> Iterator[Clause]:
    """Cuts a clause further, where its subject changes between the listener and a value."""
    start, plain = 0, clause.plain
    for at in range(2, len(plain) - 1):
        left, right = clause.words[at - 2].mention, clause.words[at + 1].mention
        # "You like tea, and Ann sells it" holds no list.
        joined = plain[at - 1 : at + 1] == (",", "and") and "you" in plain[start:at]
        if joined and left and right and terms_of(left)[0].columns != terms_of(right)[0].columns:
            yield clause.part(start, at - 1)
            start = at + 1
        elif at > start and (
            plain[at - 1 : at + 2] == (VALUE, "which", "you")
            or (plain[at] == "unlike" and "which" in plain[at + 2 : at + 5])
        ):
            yield clause.part(start, at)
            start = at
        elif plain[at] == ":" and _is_heading(plain[start:at], plain[at + 1 :]):
            yield clause.part(start, at)
            start = at + 1
    yield clause.part(start) if start else clause


def _is_tagged(clause: Clause, after: Clause | None) -> bool:
    """Whether a statement about the listener is a question, as in "you have the cat, right?"."""
    is_tag = after and after.sentence == clause.sentence and CUES["tag"].fullmatch(after.text)
    return bool(after and is_tag and after.queried and clause.plain[0] in ("you", "your"))


def _qualifies(mention: Mention, after: Mention | None) -> bool:
    """Whether a word only describes the next, as "air" does in "air noise", and is no value."""
    if (
        not after
        or after.start != mention.end + 1
        or max(mention.confidence, after.confidence) == 1
    ):
        return False
    one, other = terms_of(mention)[0], terms_of(after)[0]
    phrases = all(" " in term.value and term.value.islower() for term in (one, other))
    return phrases and one.columns == other.columns


def _compares(text: str, mention: Mention, after: Mention | None) -> bool:
    """Whether "more" or "less" only grades an adjective, as in "less important"."""
    match = _COMPARATIVE.match(text, mention.start)
    return bool(match and match.end(1) == mention.end and not (after and after.start < match.end()))


def _is_idiom(text: str, mention: Mention) -> bool:
    return bool(_IDIOM.match(text, mention.start))


def _is_heading(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether the words before a colon only lead up to a sentence, as "you may not know" does."""
    if len(before) > 4 and after[0] in word_class("auxiliaries"):
        return True
    colours = {"you", "your", "may", "might", *word_class("negations")}.intersection(before)
    is_list = is_idle(after) and word_class("auxiliaries").isdisjoint(after)
    return bool(colours) and VALUE not in before and not is_list


def _literal(text: str, at: int, values: Sequence[str]) -> str | None:
    """The longest of `values` that stands letter for letter at `text[at:]`."""
    fitting = [
        value
        for value in values
        if text.startswith(value, at) and not re.match(r"\w|[.:]\d", text[at + len(value) :][:2])
    ]
    return max(fitting, key=len, default=None)


def _apart(mentions: Sequence[Mention], others: Sequence[Mention]) -> list[Mention]:
    return [m for m in mentions if not any(m.start < o.end and o.start < m.end for o in others)]


def _stems(name: str, synonyms: Sequence[str]) -> frozenset[str]:
    words = [word.text for text in (name, *synonyms) for word in split(text) if not word.mark]
    return frozenset(map(stem, [word for word in words if word not in _DULL] or words[-1:]))


def listing(names: Mapping[str, Sequence[str]]) -> Listing:
    """A mapping as a `Listing`."""
    return tuple((name, tuple(values)) for name, values in names.items())
