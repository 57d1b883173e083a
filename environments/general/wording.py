"""Turns claims into plain English that the general reader reads back as the same claims."""

import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from random import Random

from ..claims import Claim
from ..task import count_words
from ..view import View
from .reader import GeneralReader
from .reader.lexicon import TaskLexicon

_DATA = tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))
_WORDS = _DATA["words"]
_OF_SLOTS = ("proposes", "accepts", "refuses")
_CLEAR = 0.85

Phrasing = Callable[[Claim], Sequence[str]]
"""A task's own sentences for a claim, or none."""


def word(
    claims: Sequence[Claim],
    view: View,
    rng: Random,
    reader: GeneralReader,
    phrasing: Phrasing | None = None,
) -> str:
    """An utterance that makes these claims, if this seat says it next.

    Each sentence is checked with `reader`, and one that would be misread gives way to a more
    literal one. A grade is rounded to one of five. If the utterance would exceed
    `view.max_words`, the shortest sentences are taken, and it may still be too long.

    Args:
        claims: What to say, in order.
        view: The speaker's view.
        rng: Chooses among sentences that say the same.
        reader: The reader with which the listeners read.
        phrasing: The task's own sentences, which are tried before the general ones.

    Example:
        >>> word([Claim("lacks", {"pet": "cat"}), Claim("asks")], view, Random(0), reader)
        "I don't have cat. What do you have?"
    """
    meant = list(dict.fromkeys(map(_rounded, claims)))
    text = _utterance(meant, view, rng, reader, phrasing, short=False)
    if view.max_words is not None and count_words(text) > view.max_words:
        return _utterance(meant, view, rng, reader, phrasing, short=True)
    return text


def _rounded(claim: Claim) -> Claim:
    return claim if claim.grade is None else replace(claim, grade=round(claim.grade * 4) / 4)


def _utterance(
    claims: Sequence[Claim],
    view: View,
    rng: Random,
    reader: GeneralReader,
    phrasing: Phrasing | None,
    short: bool,
) -> str:
    lexicon = reader.lexicon(view)
    text, said = "", set[Claim]()
    groups = [list(group) for _, group in groupby(claims, lambda c: _list_key(c, lexicon))]
    while groups:
        group = groups.pop(0)
        own = list(phrasing(group[0])) if phrasing else []
        tiers = [own, *_sentences(group, view, lexicon)]
        options = [one for tier in tiers for one in rng.sample(tier, len(tier))]
        if short:
            terse = _DATA["terse"].get(group[0].kind, ()) if group[0].values else ()
            options[:0] = [_capital(one.format_map(_fields(group, view, lexicon))) for one in terse]
            options.sort(key=lambda option: len(option.split()))
        if (to := group[0].to) is not None:
            options = [f"{view.names[to]}, {_lowered(option)}" for option in options]
        texts = [f"{text} {option}".strip() for option in options]
        exact = (one for one in texts if _understood(reader.read(view, one), said, group))
        if len(group) > 1 and (own or not (chosen := next(exact, ""))):
            groups[:0] = [[claim] for claim in group]
            continue
        text = chosen if len(group) > 1 else next(exact, texts[-1])
        said = set(reader.read(view, text))
    return text


def _understood(read: Sequence[Claim], said: set[Claim], new: Sequence[Claim]) -> bool:
    """Whether a longer utterance adds just the `new` claims, and leaves no doubt of them."""
    doubted = any(claim in new and claim.confidence < _CLEAR for claim in read)
    return set(read) == said.union(new) and not doubted


def _list_key(claim: Claim, lexicon: TaskLexicon) -> object:
    """Claims with equal keys can share a sentence, as in "I have a cat and a dog"."""
    listable = len(claim.values) == 1 and claim.count is None and not claim.columns
    if listable and claim.kind in ("has", "lacks", "asks"):
        return claim.kind, tuple(claim.values), claim.to
    names = list(claim.values)
    pair = claim.kind == "has" and claim.count is None and names == list(lexicon.columns)
    if pair and len(names) == 2 and not lexicon.schema.keys(names[1]):
        return claim.values[names[0]]
    return claim


def _sentences(group: Sequence[Claim], view: View, lexicon: TaskLexicon) -> Iterator[list[str]]:
    """Ways to say some claims, in tiers from the most natural to the most literal."""
    claim = group[0]
    kind: str = "counts" if claim.count is not None else claim.kind
    if claim.kind == "asks" and claim.columns:
        kind = "asks_columns" if set(claim.columns) <= set(lexicon.columns) else "asks_slots"
    fields = _fields(group, view, lexicon)
    for shape in _shapes(claim, view, lexicon):
        if len(group) == 1 or shape != "row":
            yield [_capital(one.format_map(fields)) for one in _DATA[kind].get(shape, ())]
    if len(group) == 1 and (claim.values or kind == "asks_slots"):
        yield [_DATA["literal"][kind].format_map(fields)]


def _shapes(claim: Claim, view: View, lexicon: TaskLexicon) -> Iterator[str]:
    """The shapes of `wording.toml` that fit a claim, the best first."""
    names, keys = list(claim.values), lexicon.schema.keys
    if not names:
        if claim.kind == "asks" and len(claim.columns) == 1:
            if _is_predicate(claim.columns[0]):
                yield "predicate"
            elif len(view.table.rows) == 1:
                yield "own"
        yield "bare"
        return
    if claim.kind in _OF_SLOTS:
        yield from ("item", "row") if len(names) == len(lexicon.slots) == 1 else ("row", "item")
        return
    fixed = [c for c in (*names, *claim.columns) if keys(c) and set(names) - {c} == set(keys(c))]
    if len(fixed) == 1 and len(keys(fixed[0])) == 1:
        if fixed[0].lower() in _WORDS["places"]:
            yield "place"
        if fixed[0] in names and fixed[0] in lexicon.flags:
            yield "flag" if _is_predicate(fixed[0]) else "mark"
        if claim.values[keys(fixed[0])[0]] in lexicon.slots:
            yield "setting"
        if fixed[0] in names:
            yield "keyed"
    if len(names) == 1:
        if _is_predicate(names[0]) and names[0] not in lexicon.flags:
            yield "predicate"
        elif len(view.table.rows) == 1:
            yield "own"
        elif len(lexicon.columns) == 2 and names[0] == next(iter(lexicon.columns)):
            yield "subject"
        yield "item"
    elif len(names) == 2 and (claim.kind == "rates" or _are_distinct(names, lexicon)):
        yield "pair"
    yield "row"


def _are_distinct(columns: Sequence[str], lexicon: TaskLexicon) -> bool:
    """Whether two columns hold words, and none that could stand in either."""
    one, other = (lexicon.columns.get(column, ()) for column in columns)
    return set(one).isdisjoint(other) and set(columns).isdisjoint(lexicon.numeric)


def _fields(group: Sequence[Claim], view: View, lexicon: TaskLexicon) -> dict[str, object]:
    claim = group[0]
    order = [*lexicon.slots, *lexicon.columns] if claim.kind in _OF_SLOTS else [*lexicon.columns]
    pairs = sorted(claim.values.items(), key=lambda pair: (*order, pair[0]).index(pair[0]))
    (column, key), (last, value) = (pairs or [("", "")])[0], (pairs or [("", "")])[-1]
    values = [one.values.get(column, "") for one in group]
    # The values of "has a pet" and the answers to "Who …?" are beings, which take an article.
    beings = {v for c, vs in lexicon.columns.items() if _is_predicate(c) for v in vs}
    beings |= {v for slot in view.slots if slot.question.startswith("Who") for v in slot.values}
    articled = [_the(one) if one in beings else one for one in values]
    verb, _, rest = column.partition(" ")
    grade = round((claim.grade or 0) * 4)
    return {
        "column": _unowned(last),
        "asked": _listed([_unowned(name) for name in claim.columns], "and"),
        "predicate": column if len(group) == 1 else f"{_WORDS['verbs'].get(verb)} {rest}",
        "flag": last.replace(" ", " not ", 1) if value.lower() in ("no", "false") else last,
        "marked": "not marked as" if value.lower() in ("no", "false") else "marked as",
        "key": key,
        "the_key": _the(key),
        "is": "are" if key.endswith("s") and key.islower() else "is",
        "value": value,
        "values": _listed(values, "and"),
        "choices": _listed(values, "or"),
        "the_values": _listed(articled, "and"),
        "the_choices": _listed(articled, "or"),
        "row": _listed([f"{name} {cell}" for name, cell in pairs], "and"),
        "cells": " ".join(cell for _, cell in pairs[:-1])
        + " " * (len(pairs) > 1)
        + ", ".join(one.values.get(last, "") for one in group),
        "quoted": " and ".join(f'{name} "{cell}"' for name, cell in pairs),
        "lasts": _listed([one.values.get(last, "") for one in group], "and"),
        "assigned": _listed([f"{cell} for {_the(name)}" for name, cell in pairs], "and"),
        "count": claim.count,
        "rows": "row" if claim.count == 1 else "rows",
        "grade": _WORDS["grade"][grade],
        "level": _WORDS["level"][grade],
    }


def _is_predicate(column: str) -> bool:
    return column.partition(" ")[0] in _WORDS["verbs"]


def _listed(items: Sequence[str], joiner: str) -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if items[1:] else "".join(items)


def _the(value: str) -> str:
    return f"the {value}" if value[:1].islower() else value


def _unowned(name: str) -> str:
    return name.removeprefix("your ").removeprefix("my ").removeprefix("the ")


def _capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def _lowered(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]
