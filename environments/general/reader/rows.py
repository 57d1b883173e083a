"""Puts the values of a clause together into rows: "Ann is tall, Ben short and Cy too"."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice, product, zip_longest

from ...english import VALUE, Clause, word_class
from .cues import CUES
from .lexicon import TaskLexicon
from .terms import Term, terms_of

_BETWEEN_ITEMS = word_class("joiners", "determiners", "prepositions") | {
    "well",
    "then",
    "only",
    "plus",
}
_STRONGER = frozenset(("very", "really", "super", "extremely", "so", "incredibly"))
_MOST_ROWS = 40


@dataclass(frozen=True, slots=True)
class NamedCell:
    """One or more values that are listed for a column, in the words from `first` to `last`."""

    column: str
    values: tuple[str | float, ...]
    """A float is a grade, which stands for a number that was not given."""
    first: int = -1
    """-1 if it was carried over from earlier words."""
    last: int = -1
    confidence: float = 1.0

    def carried(self, confidence: float = 1.0) -> "NamedCell":
        """The same values, as understood in a later row."""
        return NamedCell(self.column, self.values, confidence=self.confidence * confidence)


@dataclass(slots=True)
class Row:
    """The cells that are said to go together, in the order in which they were named."""

    cells: dict[str, NamedCell] = field(default_factory=dict)
    denied: bool = False

    @property
    def spoken(self) -> list[NamedCell]:
        """The cells that stand in this row's own words."""
        return [cell for cell in self.cells.values() if cell.first >= 0]

    def combinations(self) -> Iterator[dict[str, str | float]]:
        """One map from column to value for each way of taking one value from every list."""
        choices = product(*(cell.values for cell in self.cells.values()))
        return (dict(zip(self.cells, one, strict=True)) for one in islice(choices, _MOST_ROWS))


def terms_in(clause: Clause) -> list[tuple[int, Term, float]]:
    """The index, meaning and confidence of each mention that has only one meaning."""
    return [
        (at, terms_of(word.mention)[0], word.mention.confidence)
        for at, word in enumerate(clause.words)
        if word.mention and len(word.mention.keys) == 1
    ]


@lru_cache(maxsize=4096)
def values_named(lexicon: TaskLexicon, text: str) -> Mapping[str, str]:
    """By column, the last value that an utterance names."""
    return {
        term.columns[0]: term.value
        for clause in lexicon.clauses(text)
        for _, term, _ in terms_in(clause)
        if len(term.columns) == 1
    }


def rows_in(lexicon: TaskLexicon, clause: Clause, asked: Sequence[str] = ()) -> list[Row]:
    """The rows of a clause. A column that comes up again begins the next row.

    A new row keeps the cells that came before that column in the last one. A value that fits
    several columns goes to one that is named beside it, or was `asked` for, or is still empty.
    """
    rows = [Row()]
    listed = _listed(clause, _cells(lexicon, clause, asked))
    for cell in listed:
        cells = rows[-1].cells
        # A carried cell gives way to a spoken one, unless that one begins a row of its own.
        anew = len(rows) > 1 and len(cells) >= len(rows[-2].cells) > 2
        anew &= cell is not listed[-1] or not lexicon.schema.keys(cell.column)
        anew &= clause.plain[cell.first - 1] not in word_class("prepositions")
        # In "A keeps rent steady and cuts noise", the noise belongs to the verb before it.
        anew &= clause.plain[max(cell.first - 2, 0) : cell.first] != ("and", VALUE)
        if cell.column in cells and (cells[cell.column].first >= 0 or anew):
            moved = [cells.pop(old.column) for old in _after_joiner(clause, rows[-1], cell)]
            other = "other" in clause.plain[max(c.last for c in cells.values()) : cell.first]
            kept = [] if moved or other else list(cells.values())[: list(cells).index(cell.column)]
            rows.append(Row({old.column: old.carried() for old in kept}))
            rows[-1].cells |= {old.column: old for old in moved}
        rows[-1].cells[cell.column] = cell
    rows = [row for row in rows if row.cells]
    _mark_denials(clause, rows)
    return rows


def paired(
    lexicon: TaskLexicon, clause: Clause, cells: Mapping[str, NamedCell], denied: bool
) -> Iterator[dict[str, str | float]]:
    """The rows of some cells. A key has one value, so "A and B are 2 and 6" pairs them off."""
    lists = {column: cell.values for column, cell in cells.items() if cell.values[1:]}
    fixed = [c for c in lists if (keys := lexicon.schema.keys(c)) and {*keys} <= {*cells}]
    in_order = clause.holds(("respectively",)) or (fixed and not (denied or clause.holds(("or",))))
    if not in_order or len({len(values) for values in lists.values()}) != 1:
        yield from Row(dict(cells)).combinations()
        return
    first = {column: cell.values[0] for column, cell in cells.items()}
    for values in islice(zip(*lists.values(), strict=True), 1 if fixed == [*lists] else None):
        yield first | dict(zip(lists, values, strict=True))


def _after_joiner(clause: Clause, row: Row, cell: NamedCell) -> list[NamedCell]:
    """The last cells of a row that belong to the next: "tiny" in "a red star and a tiny ring"."""
    joiners = [at for at in range(cell.first) if clause.plain[at] in ("and", ",", "or", "/")]
    after = [old for old in row.spoken if joiners and old.first > joiners[-1]]
    return after if row.cells[cell.column] not in after and len(row.spoken) > len(after) + 1 else []


def _cells(lexicon: TaskLexicon, clause: Clause, asked: Sequence[str]) -> list[NamedCell]:
    named = lexicon.named(clause, list(lexicon.columns))
    cells: list[NamedCell] = []
    for at, term, confidence in terms_in(clause):
        before = clause.plain[at - 1] if at else ""
        inexact = term.value[-1:].isdigit() and CUES["inexact"].fullmatch(before)
        # In "from the hall to the attic", the hall is no longer so.
        left = any(span[-1] == at for span in clause.matches(CUES["left"]))
        compared = any(at in span for span in clause.matches(CUES["compared"]))
        compared &= not (clause.question and lexicon.rates_pairs)
        if term.columns and not (inexact or compared) and not (left and len(term.columns) == 1):
            column = _column(lexicon, term, at, named, asked, cells, clause)
            cells.append(NamedCell(column, (term.value,), at, at, confidence))
    for column, values in lexicon.flags.items():
        if column in named and all(cell.column != column for cell in cells):
            yes, no = sorted(values, key=lambda value: value.lower() in ("no", "false"))
            at = named[column]
            cells.append(NamedCell(column, (no if clause.negated else yes,), at, at))
    graded = [c for c in lexicon.numeric if c in named or c in asked] or lexicon.numeric[-1:]
    if graded and all(cell.column != graded[0] for cell in cells):
        cells += _grades(lexicon, clause, graded[0])
    return sorted(cells, key=lambda cell: cell.first)


def _column(
    lexicon: TaskLexicon,
    term: Term,
    at: int,
    named: Mapping[str, int],
    asked: Sequence[str],
    cells: Sequence[NamedCell],
    clause: Clause,
) -> str:
    if len(term.columns) == 1:
        return term.columns[0]
    near = {c: abs(named[c] - at + 0.4) for c in term.columns if c in named}
    if near and min(near.values()) < 4:
        return min(near, key=near.__getitem__)
    last = cells[-1] if cells else None
    if last and last.column in term.columns and clause.plain[last.last + 1] == "or":
        return last.column
    used = [cell.column for cell in cells]
    return min(
        term.columns,
        key=lambda c: (used.count(c), c not in asked, term.value not in lexicon.columns[c]),
    )


def _grades(lexicon: TaskLexicon, clause: Clause, column: str) -> Iterator[NamedCell]:
    found = [(span, grade) for words, grade in lexicon.grades for span in clause.matches(words)]
    taken: set[int] = set()
    for span, grade in sorted(found, key=lambda pair: -len(pair[0])):
        before = clause.plain[max(span[0] - 3, 0) : span[0]]
        opener = span[0] == 0 and clause.plain[0] in ("ok", "well", "great", "perfect", "awesome")
        if opener and clause.plain[1:2] not in ((), ("at",), ("for",), ("on",)):
            continue
        if not taken.isdisjoint(span) or (*before[-1:], clause.plain[span[0]]) == ("as", "well"):
            continue
        taken.update(span)
        if any(span[0] - 4 <= at < span[0] for at in clause.negations):
            grade = 0.25 if grade >= 0.5 else 0.5
        elif before and before[-1] in _STRONGER:
            grade = float(round(grade)) if grade != 0.5 else grade
        yield NamedCell(column, (grade,), span[0], span[-1])


def _listed(clause: Clause, cells: Sequence[NamedCell]) -> list[NamedCell]:
    """The cells, with neighbours of one column joined into lists."""
    joined: list[NamedCell] = []
    for cell, after in zip_longest(cells, cells[1:]):
        last = joined[-1] if joined else None
        # "A keeps rent steady and cuts noise" lists no "steady and cuts".
        mirrored = after and len(joined) > 2 and joined[-2].column == after.column
        mirrored = mirrored and clause.plain[cell.first - 1 : cell.first + 2] == (
            "and",
            VALUE,
            VALUE,
        )
        if last and last.column == cell.column and not mirrored:
            if isinstance(cell.values[0], float):
                continue
            if _BETWEEN_ITEMS.issuperset(clause.plain[last.last + 1 : cell.first]):
                values = tuple(dict.fromkeys((*last.values, *cell.values)))
                sure = min(last.confidence, cell.confidence)
                joined[-1] = replace(last, values=values, last=cell.last, confidence=sure)
                continue
        joined.append(cell)
    return joined


def _mark_denials(clause: Clause, rows: Sequence[Row]) -> None:
    """A denial covers the row in whose words it stands, and those that "or" joins to it."""
    if not clause.negated:
        return
    start = 0
    for index, row in enumerate(rows):
        end = max(cell.last for cell in row.spoken)
        inside = any(start <= at <= end for at in clause.negations)
        trails = row is rows[-1] and any(
            end < at <= end + 3 and clause.plain[at] != "without" for at in clause.negations
        )
        between = clause.plain[start : min(cell.first for cell in row.spoken)]
        goes_on = index and rows[index - 1].denied and not {"and", ","} & set(between)
        row.denied = bool(inside or trails or goes_on or not clause.negations)
        start = end + 1
