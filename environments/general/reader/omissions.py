"""Supplies what a speaker leaves out: the subject of "it is red", or of "and blue too"."""

import re
from collections.abc import Sequence

from ...claims import Claim
from ...english import VALUE, Clause, any_of, word_class
from .cues import CUES, cued, is_idle
from .rows import NamedCell, Row
from .schema import Schema

_FROM_EARLIER = 0.7
"""How sure it is that a pronoun means a value of an earlier utterance."""


class Omissions:
    """Follows one utterance row by row, and remembers what a later row may lean on.

    Args:
        schema: Tells which columns are keys.
        question: What the speaker was just asked, if anything.
        earlier: The last value that the dialogue has named for each column.
    """

    def __init__(
        self, schema: Schema, question: Claim | None, earlier: Sequence[tuple[str, str]]
    ) -> None:
        self._schema, self._question = schema, question or Claim("asks")
        self._topic = {
            name: NamedCell(name, (value,), confidence=_FROM_EARLIER) for name, value in earlier
        }
        self._single: dict[str, NamedCell] = {}
        """The last value of each column that this utterance has named alone."""
        self._named_in: dict[str, int] = {}
        """The sentence of this utterance in which each column was last named."""
        self.heading: tuple[str, tuple[str | float, ...]] | None = None
        """The column and values of the last clause that named them and said nothing."""
        self.unfinished: tuple[int, Row] | None = None
        """The last row, if it made no claim, and the number of its sentence."""
        self.last: tuple[int, Row] | None = None
        """The last row that made a claim, and the number of its sentence."""

    def note(self, clause: Clause, row: Row) -> None:
        """Makes the values of a row the topic of those that follow."""
        self._topic |= {cell.column: cell for cell in row.spoken}
        if len(row.cells) == len(row.spoken) == 1 and is_idle(clause.plain):
            self.heading = row.spoken[0].column, row.spoken[0].values
        self._single |= {cell.column: cell for cell in row.spoken if len(cell.values) == 1}
        self._named_in |= dict.fromkeys((cell.column for cell in row.spoken), clause.sentence)

    def just_named(self, column: str) -> NamedCell | None:
        """The last values that this utterance has named for a column."""
        return self._topic[column].carried(0.9) if column in self._named_in else None

    def fill(self, clause: Clause, row: Row, opens: bool, nearby: Sequence[Row]) -> None:
        """Completes a row, which may open its clause. `nearby` is the rest of the sentence."""
        first = row.spoken[0]
        self._from_question(clause, row)
        goes_on = is_idle(clause.plain) and clause.link == ","
        if self.unfinished and self.unfinished[0] == clause.sentence and goes_on:
            # "Ann is great at most things (soup, curry)" names the rest of its row at the end.
            begun = self.unfinished[1]
            if len(begun.cells) > 1 and not (begun.denied or begun.cells.keys() & row.cells.keys()):
                row.cells |= {name: cell.carried(0.9) for name, cell in begun.cells.items()}
        same_sentence = self.last and self.last[0] == clause.sentence
        if self.last and same_sentence and opens and not clause.holds(("i", "my", "we")):
            self._continue(clause, row, self.last[1])
        if any(span[0] < first.first for span in clause.matches(CUES["wishes"])):
            return
        for cell in list(row.cells.values()):
            keys = self._schema.keys(cell.column)
            missing = [key for key in keys if key not in row.cells]
            if len(missing) == 1 and (key := self._key(clause, first, missing[0], keys, nearby)):
                row.cells[missing[0]] = key
            elif len(missing) > 1 and self._named_in.keys() >= {*missing}:
                # "They both cut it" and "it would raise it" leave out every key.
                pronouns = len(list(clause.matches(CUES["anaphor"])))
                if cued(clause, "both") or (pronouns > 1 and clause.plain[-1] in ("it", "them")):
                    row.cells |= {name: self._topic[name].carried(0.8) for name in missing}
        self._subject(clause, row)

    def _subject(self, clause: Clause, row: Row) -> None:
        """In a table of plain pairs, "it is also red" is about the first column's last value."""
        columns = list(self._schema.values)
        if len(columns) != 2 or self._schema.keys(columns[1]) or list(row.cells) != columns[1:]:
            return
        subject = columns[0]
        asked = self._question.values.get(subject)
        if cued(clause, "row") and not cued(clause, "anaphor"):
            return
        if subject in self._named_in or (subject in self._topic and cued(clause, "anaphor")):
            row.cells = {subject: self._topic[subject].carried(), **row.cells}
        elif asked:
            row.cells = {subject: NamedCell(subject, (asked,)), **row.cells}

    def _from_question(self, clause: Clause, row: Row) -> None:
        """Reads "the attic" as being about the thing that was asked after."""
        asked = self._question
        if any(column in self._named_in for column in asked.values) or cued(clause, "assents"):
            return
        for cell in row.spoken:
            keys = self._schema.keys(cell.column) if cell.column in asked.values else ()
            for key in asked.values if cell.column in asked.columns else keys:
                if key in asked.values:
                    row.cells.setdefault(key, NamedCell(key, (asked.values[key],)))

    def _continue(self, clause: Clause, row: Row, last: Row) -> None:
        """Reads ", Ben short" and ", but not the dog" as going on from the row before."""
        columns, first = list(last.cells), row.spoken[0]
        if first.column in columns and (is_idle(clause.plain[: first.first]) or row.spoken[1:]):
            for column in columns[: columns.index(first.column)]:
                if not self._schema.keys(column) or is_idle(clause.plain):
                    row.cells.setdefault(column, last.cells[column].carried())

    def _key(
        self, clause: Clause, first: NamedCell, key: str, keys: Sequence[str], nearby: Sequence[Row]
    ) -> NamedCell | None:
        """The one key that a row leaves out. The first of several keys is a subject."""
        pronouns = [span[0] for span in clause.matches(CUES["anaphor"])]
        pronouns += [span[0] for span in clause.matches(any_of(f"(?:my|our) {re.escape(key)}"))]
        topic, subject = self._topic.get(key), key == keys[0]
        if len(keys) == 1 and "other" in clause.plain[max(first.first - 3, 0) : first.first]:
            return None
        if topic and topic.values[1:] and subject and "it" in clause.plain[: first.first]:
            topic = self._single.get(key, topic)
        in_sentence = self._named_in.get(key) == clause.sentence
        if topic and any(subject or at > first.last for at in pronouns):
            return topic.carried(0.9)
        if (
            topic
            and len(keys) == 1
            and key in self._named_in
            and not self._schema.is_shared(first.column)
        ):
            return topic.carried(0.9) if isinstance(first.values[0], str) else None
        if len(keys) == 1 or (clause.holds(("i", "we")) and not in_sentence):
            return None
        if not subject and clause.holds(("everything", "anything", "most")):
            return None
        if topic and subject and self.heading == (key, topic.values):
            return topic.carried(0.9)
        if topic and in_sentence and (subject or not self._schema.is_shared(key)):
            return topic.carried(0.85)
        if (
            topic
            and in_sentence
            and (clause.link in word_class("contrasts") or clause.plain[0] == "unlike")
            and first.column == keys[0]
        ):
            return topic.carried(0.75)
        ends = [word for word in clause.plain if word != "on"][-1] == VALUE
        ends &= len(clause.words) - first.first < 4 + (clause.plain[-1] == "on")
        if topic and ends and first.column == keys[0] and key in self._named_in and not subject:
            return topic.carried(0.85)  # "A means more, B fewer"
        if subject and (named := [row.cells[key] for row in nearby if key in row.cells]):
            return named[0].carried(0.8)
        if not topic or cued(clause, "muses"):
            return None
        if subject and first.first and is_idle(clause.plain[: first.first]):
            return topic.carried(0.75)
        if key in self._named_in and (subject or not self._schema.is_shared(key)):
            return topic.carried(0.6)
        return None
