"""Puts values in place of the words that point at them: "the other two", "the first", "there"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...claims import Claim
from ...english import VALUE, Clause, Mention, Word, number, ordinal, word_class
from .cues import CUES, cued, is_idle
from .lexicon import TaskLexicon
from .rows import terms_in

_SURE = 0.95
_MOST_IN_A_CLAUSE = 3
_MOST_MEANT = 4
"""Nobody points at more values than this with one phrase."""


class References:
    """Follows one utterance clause by clause. It points only at values of the keyless columns.

    Args:
        lexicon: The task's words.
        heard: The claims that the speaker is answering.
        earlier: The last value that the dialogue has named for each column.
    """

    def __init__(
        self, lexicon: TaskLexicon, heard: Sequence[Claim], earlier: Sequence[tuple[str, str]]
    ) -> None:
        self._lexicon, self._heard = lexicon, heard
        self._columns = [c for c in lexicon.columns if not lexicon.schema.keys(c)]
        self._earlier = {c: value for c, value in earlier if c in self._columns}
        self._named: list[tuple[str, str]] = []
        """The columns and values of this utterance so far."""

    def resolved(self, said: Sequence[Clause]) -> tuple[Clause, ...]:
        """The clauses, with a mention for each value that is pointed at."""
        result = []
        for index, clause in enumerate(said):
            following = said[index + 1 : index + 2]
            for _ in range(_MOST_IN_A_CLAUSE):
                found = self._pointed_at(clause, following)
                meant = [
                    (span, values)
                    for span, values in found
                    if values and (len(values) <= _MOST_MEANT or self._rates_all(clause, span))
                ]
                if not meant:
                    break
                clause = self._with_values(clause, *meant[0])
            self._named += self._values_in(clause)
            result.append(clause)
        return tuple(result)

    def _rates_all(self, clause: Clause, span: range) -> bool:
        """Whether the phrase is all that one subject is rated on: "bad at everything else"."""
        before = " ".join(clause.plain[: span[0]])
        return self._lexicon.rates_pairs and bool(CUES["rated_at"].search(before))

    def _values_in(self, clause: Clause) -> list[tuple[str, str]]:
        terms = (term for _, term, _ in terms_in(clause))
        return [(c, term.value) for term in terms for c in term.columns[:1] if c in self._columns]

    def _pointed_at(
        self, clause: Clause, following: Sequence[Clause]
    ) -> Iterator[tuple[range, Sequence[str]]]:
        """Each phrase that may point, with the values that it would mean, the likeliest first."""
        own = {column for column, _ in self._values_in(clause)}
        free = [column for column in self._columns if column not in own]
        for span in clause.matches(CUES["every"]) if not clause.question else ():
            for column in self._called(clause, span[-1] + 1, free):
                yield range(span[0], span[-1] + 2), self._lexicon.columns[column]
        if len(self._columns) == len(self._lexicon.columns) == 2 and not clause.question:
            yield from self._all_of_a_kind(clause)
        for span in clause.matches(CUES["others"]) if not cued(clause, "invites") else ():
            yield from self._others(clause, span, free, following)
        if not clause.question:
            yield from self._asked_after(clause, free)
            for span in clause.matches(CUES["everyone"]):
                yield span, self._everything(clause, following)
                if len(free) == 1 and self._rates_all(clause, span):
                    aside = [value for _, value in self._set_aside(following, any_link=True)]
                    yield span, [v for v in self._lexicon.columns[free[0]] if v not in aside]
        if (
            len(self._lexicon.columns) == 1
            and self._lexicon.named(clause, free)
            and self._named[1:]
        ):
            yield from ((s, [v for _, v in self._named]) for s in clause.matches(CUES["group"]))
        for span in clause.matches(CUES["few"]) if self._named[2:] else ():
            size = int(number(clause.plain[span[-1]]) or 0)
            values = [value for column, value in self._named if column == self._named[-1][0]]
            yield span, values[:size] if "first" in clause.plain else values[-size:]
        if len(self._lexicon.columns) > 1:
            yield from self._pronouns(clause, free, bool(own))

    def _all_of_a_kind(self, clause: Clause) -> Iterator[tuple[range, Sequence[str]]]:
        """In a table of plain pairs, "all the red ones" are red with each value of the other."""
        columns = {at: term.columns for at, term, _ in terms_in(clause)}
        for span in clause.matches(CUES["every"]):
            if columns.get(span[-1] + 1) == (self._columns[1],):
                yield span, self._lexicon.columns[self._columns[0]]

    def _called(self, clause: Clause, at: int, columns: Sequence[str]) -> list[str]:
        """The columns whose name stands at an index, as in "the other plans"."""
        if at >= len(clause.words):
            return []
        return list(self._lexicon.named(clause.part(at, at + 1), columns))

    def _others(
        self, clause: Clause, span: range, free: Sequence[str], following: Sequence[Clause]
    ) -> Iterator[tuple[range, Sequence[str]]]:
        """Reads "the other two" as the values of a column that have not just been named."""
        called = self._called(clause, span[-1] + 1, free)
        if clause.plain[span[-1]] == "other" and not called:
            return
        count = number(clause.plain[span[-1]])
        heard = [pair for claim in self._heard for pair in claim.values.items()]
        aside = self._set_aside(following, any_link=count is not None)
        for named in (self._named, heard, list(self._earlier.items())):
            columns = list(dict.fromkeys(c for c, _ in reversed(named) if c in (called or free)))
            # Before another value it is the subject, and the first column holds the subjects.
            if VALUE in clause.plain[span[-1] :]:
                columns.sort(key=self._columns.index)
            for column in columns:
                every = self._lexicon.columns[column]
                rest = [value for value in every if (column, value) not in named]
                if len(rest) != count:
                    rest = [value for value in rest if (column, value) not in aside]
                if count in (None, len(rest)):
                    yield range(span[0], span[-1] + 1 + bool(called)), rest

    def _set_aside(
        self, following: Sequence[Clause], any_link: bool = False
    ) -> list[tuple[str, str]]:
        """The values that the next clause excepts."""
        excepting = (c for c in following if c.link in ("except", "but") and is_idle(c.plain))
        return [
            pair for one in (following if any_link else excepting) for pair in self._values_in(one)
        ]

    def _everything(self, clause: Clause, following: Sequence[Clause]) -> Sequence[str]:
        """Reads "everything is red except the cat" as the keys of the column that is spoken of."""
        schema = self._lexicon.schema
        spoken_of = [c for _, term, _ in terms_in(clause) for c in term.columns]
        spoken_of += [c for claim in self._heard if not claim.values for c in claim.columns]
        for keys in map(schema.keys, spoken_of):
            left = [key for key in keys if key not in spoken_of]
            # Beside several keys, "everything" is too loose to mean any one of them.
            loose = len(keys) > 1 and clause.holds(("everything", "everyone", "everybody"))
            loose &= "@ of everything" not in clause.text
            if len(left) == 1 and schema.is_shared(left[0]) and not loose:
                named = [*self._named * (len(keys) == 1), *self._set_aside(following)]
                return [v for v in self._lexicon.columns[left[0]] if (left[0], v) not in named]
        return []

    def _asked_after(
        self, clause: Clause, free: Sequence[str]
    ) -> Iterator[tuple[range, Sequence[str]]]:
        """Reads "both" and "the last one" against the things that were asked about."""
        asked = [c for c in self._heard if c.kind == "asks" and c.columns and len(c.values) == 1]
        listed = [pair for one in asked for pair in one.values.items() if pair[0] in self._columns]
        values = [value for _, value in listed]
        for span in clause.matches(CUES["placed"]) if len(values) > 1 else ():
            word = clause.plain[span[1]]
            place = {"former": 0, "latter": -1}.get(word, ordinal(word))
            if place is not None and place < len(values):
                yield span, [values[place]]
        if len(values) > 1 and listed[0][0] in free and not set(listed) & set(self._named):
            yield from ((span, values) for span in clause.matches(CUES["group"]))

    def _pronouns(
        self, clause: Clause, free: Sequence[str], beside: bool
    ) -> Iterator[tuple[range, Sequence[str]]]:
        """Reads "is he good there?". Statements leave their subjects to `Omissions`."""
        last = self._earlier | dict(self._named)
        subject, spans = self._columns[0], list(clause.matches(CUES["subject"]))
        # "Put him on soup" has no grade from which `Omissions` could go.
        placed = self._lexicon.rates_pairs and beside and cued(clause, "places_him")
        if (clause.question or placed) and spans and subject in free and subject in last:
            # In "who do you think it is?" the word is the solution, and no earlier value.
            follows = clause.plain[spans[0][0] - 1] in word_class("prepositions")
            if beside or follows or not cued(clause, "believes"):
                yield spans[0], [last[subject]]
        for span in clause.matches(CUES["that"]) if beside else ():
            for column in self._called(clause, span[-1] + 1, [c for c in free if c in last]):
                yield range(span[0], span[-1] + 2), [last[column]]
        place = self._columns[-1]
        if not self._named:
            # "Ann is bad there" is about the place that was just named with Ann.
            own = dict(self._values_in(clause)).items()
            last |= {
                c: v
                for one in self._heard
                if own < one.values.items()
                for c, v in one.values.items()
            }
        for span in clause.matches(CUES["there"]) if beside and place != subject else ():
            if place in last and (place in free or clause.question):
                yield span, [last[place]]

    def _with_values(self, clause: Clause, span: range, values: Sequence[str]) -> Clause:
        start, end = clause.words[span[0]].start, clause.words[span[-1]].end
        put: list[Word] = []
        for value in values:
            mention = Mention(start, end, (self._lexicon.term(value),), _SURE)
            put += [Word("and", start, end), Word(VALUE, start, end, mention=mention)]
        words = (*clause.words[: span[0]], *put[1:], *clause.words[span[-1] + 1 :])
        return replace(clause, words=words)
