"""Reads what a speaker states about its own table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...claims import Claim
from ...english import VALUE, Clause, any_of, number, split, stance, word_class
from .cues import CUES, cued, is_idle, raises_topic
from .lexicon import TaskLexicon
from .omissions import Omissions
from .rows import NamedCell, Row, paired, rows_in, terms_in

_COUNT = any_of(r"(?:have|got|exactly|only|just|are) \w+(?= rows?| of| with| that| @)")
_MINE_IS = any_of(r"(?:my \w+|mine) (?:is|are) (?:an? )?@")
_MODALS = ("might", "may", "could")
_RATHER = ("better", "instead", "stronger", "worse")
UNGRADED = (0.75, 0.7)
"""The grade and the confidence of a pair that is named with no word on how good it is."""


class Facts:
    """Follows one utterance clause by clause, since later clauses lean on earlier ones."""

    def __init__(
        self,
        lexicon: TaskLexicon,
        others: Sequence[str],
        question: Claim | None,
        earlier: Sequence[tuple[str, str]],
    ) -> None:
        """`others` are the listeners' names, and `question` is what the speaker was asked.

        A pronoun may point at the `earlier` columns and values of the dialogue.
        """
        self._lexicon, self._schema = lexicon, lexicon.schema
        self._others = {"you", "your"} | {w.text for name in others for w in split(name)[:1]}
        self._question = question
        self._omissions = Omissions(lexicon.schema, question, earlier)
        self._excepting = False
        """The last clause said "all", so that "but the cat" denies the cat."""
        self._raised = False
        """The last clause only raised a topic, so that the next question is about it."""

    def rows(self, clause: Clause) -> list[Row]:
        """The rows that a clause names, with nothing filled in."""
        return rows_in(self._lexicon, clause, self._question.columns if self._question else ())

    def rows_meant(self, clause: Clause) -> list[Row]:
        """The row that a question goes on from: "Ann is bad. Anyone better?", "Tea: yes or no?"."""
        subjects = [c for c in self._lexicon.columns if not self._schema.keys(c)]
        if any(column in subjects for row in self.rows(clause) for column in row.cells):
            return self._alternatives(clause, subjects)
        begun = self._omissions.unfinished
        named = [(cell.column, cell.values) for cell in begun[1].spoken] if begun else []
        if begun and begun[0] == clause.sentence and named == [self._omissions.heading]:
            return [begun[1]]
        moves_on = self._lexicon.rates_pairs and cued(clause, "moves_on")
        if len(subjects) != 2 or moves_on or not cued(clause, "instead"):
            return []
        by_place = self._lexicon.rates_pairs and not clause.holds(
            ("where", "anywhere", "elsewhere")
        )
        cell = self._omissions.just_named(subjects[by_place])
        return [Row({cell.column: cell})] if cell else []

    def _alternatives(self, clause: Clause, subjects: Sequence[str]) -> list[Row]:
        """Reads "is Ann good for soup, or is Ben better?" as asking about Ben and soup too."""
        rows = self.rows(clause)
        left = [column for column in subjects if column not in rows[0].cells]
        rather = clause.link == "or" or clause.holds(_RATHER)
        narrows = self._raised and not (cued(clause, "of_you") or raises_topic(clause))
        if len(left) != 1 or not (narrows or (self._lexicon.rates_pairs and rather)):
            return []
        cell = self._omissions.just_named(left[0])
        return [Row({**row.cells, cell.column: cell}) for row in rows] if cell else []

    def note(self, clause: Clause) -> None:
        """Makes the values of a clause the topic of those that follow."""
        for row in self.rows(clause):
            self._omissions.note(clause, row)
        self._raised = len(clause.mentions) == 1 and raises_topic(clause)
        pointed = len({mention.start for mention in clause.mentions}) < len(clause.mentions)
        self._excepting = (pointed or cued(clause, "everything")) and not clause.negated

    def stated(self, clause: Clause, later: Sequence[Clause]) -> list[Claim]:
        """The claims of a clause that is no question. `later` is the rest of its sentence."""
        claims: list[Claim] = []
        rows = self.rows(clause)
        literal = cued(clause, "row") or all(self._is_labelled(clause, row) for row in rows)
        # A list that no table could hold is of something else, unless the speaker claims it.
        too_long = any(len(c.values) > self._schema.most_rows for r in rows for c in r.spoken)
        if too_long and not (clause.holds(("i",)) and cued(clause, "owns")):
            rows = [row for row in rows if row.denied]
        if literal and cued(clause, "owns") and not self._of_others(clause, len(clause.words)):
            return [claim for row in rows for claim in self._claims(clause, row, row.cells, 1.0)]
        if all(len(row.cells) == 1 for row in rows) and (settings := self._settings(clause)):
            return settings
        if later and later[0].supposes and cued(later[0], "looks_for") and len(rows) == 1:
            self.note(later[0])  # "Try the attic if you want your keys" names its topic last.
        nearby = [*rows, *(row for one in later for row in self.rows(one))] if rows else []
        for row in rows:
            self._omissions.fill(clause, row, row is rows[0], nearby)
            # What follows a shared key is a fact of the world, whoever it is told to.
            public = [
                cell.column
                for cell in row.spoken
                if (keys := self._schema.keys(cell.column))
                and all(self._schema.is_shared(key) and key in row.cells for key in keys)
                and (len(keys) > 1 or 0 <= row.cells[keys[0]].first < cell.first)
            ]
            if self._of_others(clause, row.spoken[-1].first):
                if not public or cued(clause, "reports"):
                    continue
                facts = [c for c in row.cells if c in public or not self._schema.keys(c)]
                row.cells = {column: row.cells[column] for column in facts}
            found = list(self._read(clause, row))
            if found:
                self._omissions.last = clause.sentence, row
            self._omissions.unfinished = None if found else (clause.sentence, row)
            self._omissions.note(clause, row)
            claims += found
        return claims

    def _is_labelled(self, clause: Clause, row: Row) -> bool:
        mentions = [clause.words[cell.first].mention for cell in row.spoken]
        return all(m and getattr(m.keys[0], "labelled", False) for m in mentions)

    def _of_others(self, clause: Clause, before: int) -> bool:
        """Whether the words before an index make the clause one about somebody else."""
        informing = {span[0] for span in clause.matches(CUES["informs"])}
        for at in reversed(range(before)):
            word = clause.plain[at]
            if word in ("i", "my", "mine", "we") or clause.plain[at - 1 : at + 1] == ("saw", "me"):
                return False
            belongs = word == "your" and VALUE in clause.plain[at + 1 : at + 3]
            if word in self._others and at not in informing and not belongs:
                return not at or clause.plain[at - 1] not in ("for", "to", "tell", "thank", "like")
        return False

    def _read(self, clause: Clause, row: Row) -> Iterator[Claim]:
        cells, keys = row.cells, self._schema.keys
        whole = [c for c in cells if keys(c) and set(keys(c)) <= set(cells)]
        grids = [c for c in whole if all(map(self._schema.is_shared, keys(c)))]
        if grids:
            # Each fact of a grid stands alone, whatever else the clause names.
            for key in dict.fromkeys(map(keys, grids)):
                named = [*key, *(column for column in grids if keys(column) == key)]
                yield from self._claims(clause, row, {c: cells[c] for c in named}, 1.0)
                if len(key) == 1 and cued(clause, "sole") and not self._lexicon.feelings:
                    yield from self._the_others(clause, row, {c: cells[c] for c in named})
            return
        for column in self._lexicon.named(clause, list(self._lexicon.columns)):
            # "A does not affect rent" gives the value "none", where the column has one.
            of_world = row.denied and not clause.holds(("i", "me", "my", "we", "you"))
            if of_world and "none" in self._lexicon.columns[column] and {*keys(column)} == {*cells}:
                nothing = {**cells, column: NamedCell(column, ("none",))}
                yield from self._claims(clause, replace(row, denied=False), nothing, 0.9)
        rated = [c for c in self._lexicon.numeric if len(keys(c)) > 1]
        if rated and not whole and set(keys(rated[0])) != set(cells):
            # In a table of rated pairs, half a pair says nothing.
            if cued(clause, "blank") and len(cells) == 1 and not keys(*cells):
                yield from self._claims(clause, replace(row, denied=True), cells, 0.6)
            return
        if rated and not whole:
            pair = rated[0]
            if cued(clause, "blank") or (row.denied and cued(clause, "owns")):
                yield from self._claims(clause, replace(row, denied=True), cells, 1.0)
            else:
                poor = row.denied or (not clause.negated and stance(clause.text) == -1)
                high, sure = UNGRADED
                grade = NamedCell(pair, (1 - high if poor else high,))
                yield from self._claims(clause, row, {**cells, pair: grade}, sure)
            return
        if len(cells) > 1 and cued(clause, "blank") and all(map(self._schema.is_shared, cells)):
            yield from self._claims(clause, replace(row, denied=True), cells, 1.0)
        loose = [c for c in cells if keys(c) and c not in whole]
        graded = any(isinstance(cells[column].values[0], float) for column in loose)
        unkeyed = len(cells) == 1 and set(loose) & set(self._lexicon.numeric)
        if (
            graded
            or (unkeyed and not cued(clause, "row"))
            or all(map(self._schema.is_shared, cells))
        ):
            return
        if any(self._schema.is_shared(key) for column in loose for key in keys(column)):
            return
        if sure := self._about_own_table(clause, row):
            yield from self._claims(clause, row, cells, sure)

    def _the_others(self, clause: Clause, row: Row, cells: dict[str, NamedCell]) -> Iterator[Claim]:
        """Reads "only the cat is not red" as saying too that all the others are."""
        key = next(iter(cells.values()))
        rest = tuple(v for v in self._lexicon.columns[key.column] if v not in key.values)
        others = {**cells, key.column: NamedCell(key.column, rest)}
        yield from self._claims(clause, replace(row, denied=not row.denied), others, 0.9)

    def _settings(self, clause: Clause) -> list[Claim]:
        """Where rows give slots their values, "Monday" alone is the row of the slot "day"."""
        lexicon, claims = self._lexicon, []
        for at, term, sure in terms_in(clause):
            keys = self._schema.keys(term.columns[0]) if term.columns else ()
            if len(keys) == len(term.slots) == 1 and term.slots[0] in lexicon.columns[keys[0]]:
                values = {keys[0]: term.slots[0], term.columns[0]: term.value}
                sure = round(min(sure, 0.9) * clause.certainty, 2)
                if not clause.denies(at) and not self._of_others(clause, at):
                    claims.append(Claim("has", values, confidence=sure, words=clause.typed))
        return claims

    def _about_own_table(self, clause: Clause, row: Row) -> float:
        """How surely the clause says that the speaker has the row, or lacks it."""
        lexicon = self._lexicon
        graded = any(isinstance(cell.values[0], float) for cell in row.cells.values())
        in_slot = any(set(c.values) <= set(v) for c in row.spoken for v in lexicon.slots.values())
        holds = is_idle(clause.plain) or clause.holds(("have", "has", "got", "hold", "row"))
        holds |= any(clause.matches(_MINE_IS))
        judges = cued(clause, "tallies") or (
            in_slot and (cued(clause, "favours") or cued(clause, "concerns") or not holds)
        )
        if judges and not row.denied and len(row.cells) == 1 < len(lexicon.columns):
            return 0.0
        if cued(clause, "owns") or lexicon.named(clause, list(row.cells)):
            return 1.0
        if len(row.cells) > 1:
            return 0.9
        if clause.holds(("i", "me")) and not graded:
            if lexicon.schema.eliminates and len(row.spoken[0].values) == 1:
                return 0.6  # "I wonder about the cat" is as likely to suspect it as to clear it.
            if len(lexicon.columns) == 1:
                return 1.0 if cued(clause, "desires") else 0.9
            return 0.0 if in_slot else 0.65
        if clause.negations[:1] == (0,) and not graded and len(clause.words) > 3:
            return 0.7
        if graded:
            return 0.0
        if self._question and len(lexicon.columns) == 1 and clause.plain[0] in ("only", "just"):
            return 0.0 if lexicon.schema.eliminates and not is_idle(clause.plain) else 0.9
        if not is_idle(clause.plain):
            # Several values at once are a list of the speaker's, whatever it calls them.
            listed = len(lexicon.columns) == 1 and len(row.spoken[0].values) > 1
            is_own = listed and not (cued(clause, "remain") or clause.negated)
            return 0.9 if is_own and stance(clause.text) != -1 else 0.0
        adds = len(lexicon.columns) == 1 and (clause.link == "and" or cued(clause, "likewise"))
        alone = len(clause.utterance.split()) <= 2 and len(row.spoken[0].values) == 1 and not adds
        if alone and lexicon.schema.eliminates and len(lexicon.columns) == 1 and not row.denied:
            return 0.6  # One name is as likely the answer as a row.
        if self._question or self._omissions.last or adds or clause.plain[:2] == ("oh", "and"):
            return 0.9
        if len(lexicon.columns) == 1:
            return 0.9 if len(row.spoken[0].values) > 1 and not clause.negated else 0.6
        return 0.0 if in_slot else 0.6

    def _claims(
        self, clause: Clause, row: Row, cells: Mapping[str, NamedCell], sure: float
    ) -> Iterator[Claim]:
        certainty = 1.0 if cued(clause, "blank") else _hedged_part(clause, row).certainty
        spelling = min(cell.confidence for cell in cells.values())
        # A short name in a terse row is two slight doubts, which do not make a real one.
        slight = min(sure, spelling)
        sure = certainty * (slight if slight >= 0.9 else sure * spelling)
        flagged = any(
            column in self._lexicon.flags and not clause.words[cell.first].mention
            for column, cell in cells.items()
        )
        denied = (row.denied and not flagged) != cued(clause, "spurns")
        excepted = self._excepting and clause.link in ("but", "except") and not row.spoken[1:]
        excepted &= is_idle(clause.plain)
        denied |= excepted
        averted = {span[-1] for span in clause.matches(CUES["averts"])}
        denied ^= any(cell.first in averted for cell in cells.values())
        for column in self._lexicon.named(clause, list(cells)):
            # Whoever says "the cat has no collar" has the cat in the column "has no collar".
            denied ^= any(word.text in word_class("negations") for word in split(column))
        listed = [clause.plain[c.first : c.last] for c in cells.values() if len(c.values) > 1]
        # "Ann or Ben for soup" and "I'd like tea, cake or jam" offer each of them.
        several = len(self._lexicon.columns) == 1 and any("," in words for words in listed)
        offers = self._lexicon.rates_pairs or several or cued(clause, "desires")
        offers |= cued(clause, "with_either")
        if not (denied or offers) and any("or" in words for words in listed):
            sure *= 0.5
        count = _count(clause, row)
        for values in paired(self._lexicon, clause, cells, denied):
            texts = {column: v for column, v in values.items() if isinstance(v, str)}
            grades = [(column, v) for column, v in values.items() if isinstance(v, float)]
            claim = Claim("has", texts, confidence=round(sure, 2), words=clause.typed)
            if grades:
                high, grade = UNGRADED[0], grades[0][1]
                grade = (high if grade < 0.5 else 1 - high) if excepted else grade
                yield replace(claim, kind="rates", columns=grades[0][:1], grade=grade)
            elif denied or count == 0:
                yield replace(claim, kind="lacks")
            else:
                yield replace(claim, count=count)


def _hedged_part(clause: Clause, row: Row) -> Clause:
    """The words that can cast doubt on a row. "Might" does not in "its low rent might help"."""
    first, last = row.spoken[0].first, max(cell.last for cell in row.spoken)
    granted = [span[-1] + 1 for span in clause.matches(CUES["grants"]) if span[-1] < first]
    modals = [at for at in range(last + 1, len(clause.words) - 2) if clause.plain[at] in _MODALS]
    return clause.part(max(granted, default=0), min(modals, default=len(clause.words)))


def _count(clause: Clause, row: Row) -> int | None:
    """The number of rows that the speaker says it has. "One" alone means at least one."""
    for span in clause.matches(_COUNT):
        count = number(clause.plain[span[1]])
        near = 0 < row.spoken[0].first - span[1] <= 4
        near &= all(len(cell.values) == 1 for cell in row.spoken)
        exact = count != 1 or clause.holds(("exactly", "only", "just"))
        if isinstance(count, int) and near and exact:
            return count
    return None
