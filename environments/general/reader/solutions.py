"""Reads what a speaker says about the solution, and what it asks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...claims import Claim, ClaimKind
from ...english import VALUE, Clause, Question, small_talk, stem
from .cues import CUES, cued
from .lexicon import TaskLexicon
from .rows import Row, terms_in


def solution_in(lexicon: TaskLexicon, clause: Clause, asked: Sequence[str] = ()) -> list[Claim]:
    """Reads the values of a clause as values of slots, which it proposes, accepts or refuses."""
    terms = terms_in(clause)
    named = {at: slot for slot, at in lexicon.named(clause, list(lexicon.slots)).items()}
    named |= {at: term.value for at, term, _ in terms if term.value in lexicon.slots}
    valued = [(at, term, sure) for at, term, sure in terms if term.slots]
    # "Attic for the keys" names each slot after its value, and "the keys in the attic" before.
    trailing = bool(named and valued) and min(named) > valued[0][0]
    facts = {at for at, term, _ in terms if not (term.slots or term.value in lexicon.slots)}
    # In "4 and 9 make 13", the numbers that could be cells are only the working.
    results = [one for one in valued if one[1].value.isdigit() and not one[1].columns]
    claims: list[Claim] = []
    for at, term, sure in results if len(lexicon.slots) == 1 and results else valued:
        fitting = [place for place in sorted(named) if named[place] in term.slots and place != at]
        ahead = [named[place] for place in fitting if place > at]
        behind = [named[place] for place in reversed(fitting) if place < at]
        slots = [
            *(ahead + behind if trailing else behind + ahead),
            *(s for s in asked if s in term.slots),
        ]
        if len(term.slots) > 1 and not slots:
            continue
        slot = slots[0] if slots else term.slots[0]
        kind: ClaimKind = "accepts" if cued(clause, "agrees") else "proposes"
        against = any(at in span for span in clause.matches(CUES["against"]))
        # In "the one that is not red is the cat", only red is denied.
        denied = clause.denies(at) and not (
            clause.negations and {n + 1 for n in clause.negations} <= facts
        )
        if denied != (cued(clause, "disagrees") or _clears(lexicon, clause) or against):
            kind = "proposes" if _is_left(lexicon, clause) else "refuses"
        if not against and ("than" in clause.plain[:at] or _is_passed_over(clause, at)):
            continue
        sure *= 1.0 if clause.certainty > 0.5 else 0.6
        claims.append(Claim(kind, {slot: term.value}, confidence=sure, words=clause.typed))
    return _joined(claims)


def _is_passed_over(clause: Clause, at: int) -> bool:
    """Whether a value is only compared with, as in "ahead of B". In "queen of clubs" it is not."""
    before = ("", "", *clause.plain)[at : at + 2]
    return (
        before[1] in ("over", ">", "replace", "free")
        or before == ("free", "up")
        or (before[1] == "of" and before[0] != VALUE)
    )


def _clears(lexicon: TaskLexicon, clause: Clause) -> bool:
    return cued(clause, "clears") or (lexicon.schema.eliminates and cued(clause, "passes"))


def _is_left(lexicon: TaskLexicon, clause: Clause) -> bool:
    """Whether the clause names the one value that nobody has, where that makes it the answer."""
    return lexicon.schema.eliminates and cued(clause, "survives")


def _joined(claims: Sequence[Claim]) -> list[Claim]:
    """Values for different slots make one claim, and values for one slot are alternatives."""
    claims = list(dict.fromkeys(claims))
    slots = [slot for claim in claims for slot in claim.values]
    if len(set(slots)) < len(slots) or len({claim.kind for claim in claims}) > 1:
        rivals = [slot for claim in claims if claim.kind != "refuses" for slot in claim.values]
        return [
            replace(claim, confidence=claim.confidence / max(rivals.count(*claim.values), 1))
            if claim.kind != "refuses"
            else claim
            for claim in claims
        ]
    values = {slot: value for claim in claims for slot, value in claim.values.items()}
    sure = min((claim.confidence for claim in claims), default=1.0)
    return [replace(claim, values=values, confidence=sure) for claim in claims[:1]]


def speaks_of_solution(lexicon: TaskLexicon, clause: Clause) -> bool:
    """Whether a clause's own words say that it is about the solution, and not about a table."""
    terms = [term for _, term, _ in terms_in(clause)]
    polls = clause.holds(("anyone", "someone")) and cued(clause, "chooses")
    if not any(term.slots for term in terms) or (cued(clause, "row") and not polls):
        return False
    if all(term.value.isdigit() for term in terms) and cued(clause, "owns"):
        return cued(clause, "chooses")  # "I have 19 in all" is only the speaker's share.
    if lexicon.rates_pairs and cued(clause, "assigns") and len(terms) > 1:
        return True
    if (
        cued(clause, "chooses")
        or _is_left(lexicon, clause)
        or not any(term.columns for term in terms)
    ):
        return True
    if lexicon.verbs & {stem(word) for word in clause.plain} and not clause.holds(("i",)):
        return True
    if cued(clause, "owns"):
        return False
    slots_only = [slot for slot in lexicon.slots if slot not in lexicon.columns]
    if lexicon.named(clause, slots_only) or any(term.labelled and term.slots for term in terms):
        return True
    if lexicon.named(clause, list(lexicon.columns)) or not all(len(t.slots) == 1 for t in terms):
        return False
    acts = bool(lexicon.verbs & {stem(word) for word in clause.plain})
    ruled_out = (clause.negated and not clause.negations) or _clears(lexicon, clause)
    guesses = clause.certainty < 1 and not clause.holds(("like", "had"))
    return acts or ruled_out or guesses or cued(clause, "identifies") or cued(clause, "agrees")


def questions_in(lexicon: TaskLexicon, clause: Clause, rows: Sequence[Row]) -> Iterator[Claim]:
    """Reads a question about the listener's table or belief. `rows` are those that it names."""
    schema, words = lexicon.schema, clause.typed
    columns = list(lexicon.named(clause, list(lexicon.columns)))
    slots = list(lexicon.named(clause, list(lexicon.slots)))
    keyed = [term.value for _, term, _ in terms_in(clause) if term.value in lexicon.slots]
    is_open = clause.question is Question.OPEN
    if columns and is_open and cued(clause, "what_do"):  # "What do the plans do?"
        columns += [c for c in lexicon.columns if columns[0] in schema.keys(c)]
    options = [term for _, term, _ in terms_in(clause)]
    weighs = options[1:] and all(term.slots == options[0].slots != () for term in options)
    # A question about "you" and one option is about the listener's choice, unless it wants facts.
    sounds_out = cued(clause, "sounds_out") or bool(
        lexicon.feelings
        and [term.slots for term in options] == [tuple(main_slots(lexicon))]
        and not (is_open or cued(clause, "wants_facts") or {*columns} - {*options[0].columns})
        and clause.holds(("you", "your"))
    )
    if (sounds_out and not keyed and all(len(_given(row)) < 2 for row in rows)) or (
        weighs and len(options[0].slots) == 1 and cued(clause, "weighs")
    ):
        yield Claim("asks", columns=tuple(main_slots(lexicon)), words=words)
        return
    # A question that names two cells of a row is about that row, whatever its verb.
    if is_open and not cued(clause, "owns") and all(len(_given(row)) < 2 for row in rows):
        believes = cued(clause, "believes") or lexicon.verbs & {*map(stem, clause.plain)}
        only_slots = [slot for slot in slots if slot not in lexicon.columns and slot not in keyed]
        wanted = only_slots or ([*slots, *keyed] if believes else [])
        if believes and not (wanted or rows or columns):
            wanted = main_slots(lexicon)
        if wanted:
            yield Claim("asks", columns=tuple(dict.fromkeys(wanted)), words=words)
            return
    for row in rows:
        if feelings := _feelings_asked(lexicon, clause, row):
            yield from feelings
            continue
        vague = [column for column in row.cells if _asks_for(lexicon, clause, row, column)]
        if (
            vague
            and not is_open
            and len(_given(row)) < 2
            and (opinions := solution_in(lexicon, clause))
        ):
            yield Claim("asks", columns=tuple(opinions[0].values), words=words)
            continue
        given = Row({column: cell for column, cell in row.cells.items() if column not in vague})
        wanted = [c for c in (*vague, *(columns if is_open else ())) if c not in given.cells]
        if not wanted and not cued(clause, "row") and given.cells:
            fixed = [c for c in lexicon.columns if set(schema.keys(c)) >= set(given.cells)]
            if is_open or all(map(schema.is_shared, given.cells)):
                exact = [c for c in fixed if set(schema.keys(c)) == set(given.cells)]
                wanted = fixed if cued(clause, "asks_all") else exact or fixed
        wanted = list(dict.fromkeys(wanted))
        sure = min(cell.confidence for cell in row.cells.values())
        for values in given.combinations():
            texts = {column: str(value) for column, value in values.items()}
            yield Claim("asks", texts, tuple(wanted), confidence=sure, words=words)
    if rows or clause.mentions or small_talk([clause]):
        return
    if columns and (is_open or clause.holds(("you", "your", "any"))):
        yield Claim("asks", columns=tuple(columns), words=words)
    elif cued(clause, "asks_all"):
        yield Claim("asks", words=words)
    elif is_open and clause.holds(("you", "your")) and len(lexicon.columns) == 1:
        # With a single column, there is little else to ask about.
        yield Claim("asks", confidence=0.6, words=words)


def grounds_asked(lexicon: TaskLexicon, clause: Clause, rows: Sequence[Row]) -> Iterator[Claim]:
    """Reads "why the cat?" as asking what the listener has on it, and what it likes."""
    for row in rows or [Row()]:
        keys = Row({c: cell for c, cell in row.cells.items() if not lexicon.schema.keys(c)})
        for values in keys.combinations():
            yield Claim("asks", {c: str(v) for c, v in values.items()}, words=clause.typed)
    if lexicon.feelings:
        yield Claim("asks", columns=(lexicon.feelings.column,), words=clause.typed)
        yield Claim("asks", columns=tuple(main_slots(lexicon)), words=clause.typed)


def main_slots(lexicon: TaskLexicon) -> list[str]:
    """The slots that "the answer" means, which are not those for the speaker's likes."""
    things = lexicon.columns[lexicon.feelings.key] if lexicon.feelings else ()
    return [slot for slot in lexicon.slots if slot not in things] or list(lexicon.slots)


def _feelings_asked(lexicon: TaskLexicon, clause: Clause, row: Row) -> list[Claim]:
    """Reads "would you want more rain?" as asking how the listener feels about rain."""
    feelings = lexicon.feelings
    if not feelings or set(row.cells) == {feelings.column}:
        return []
    keyless = [column for column in lexicon.columns if not lexicon.schema.keys(column)]
    subjects = [column for column in keyless if column in row.cells]
    if not subjects and clause.holds(("you",)) and not clause.holds(("know",)):
        plans = lexicon.named(clause, [column for column in keyless if column != feelings.key])
        return [] if plans else [Claim("asks", columns=(feelings.column,), words=clause.typed)]
    if feelings.column in row.cells:
        return []
    if subjects != [feelings.key] or len(row.cells) == 1:
        return []
    return [
        Claim("asks", {feelings.key: str(thing)}, (feelings.column,), words=clause.typed)
        for thing in row.cells[feelings.key].values
        if not clause.holds(("know", "which", "any", "anything", "row"))
    ]


def _given(row: Row) -> list[str]:
    """The columns for which a row has a value, and not just a grade."""
    return [column for column, cell in row.cells.items() if not isinstance(cell.values[0], float)]


def _asks_for(lexicon: TaskLexicon, clause: Clause, row: Row, column: str) -> bool:
    """Whether a value is named only to ask for its column, as in "is it high?"."""
    cell, keys = row.cells[column], lexicon.schema.keys(column)
    if isinstance(cell.values[0], float):
        return True
    if column in lexicon.flags and not clause.words[cell.first].mention:
        return clause.question is Question.OPEN
    unkeyed = not set(keys) <= set(row.cells) and all(map(lexicon.schema.is_shared, keys))
    beside = len(row.cells) > 1 or clause.question is Question.OPEN
    return unkeyed and beside and not cued(clause, "row")
