"""The typist's vocabulary, spellings and plain matching. See typist.py for how to use them."""

import csv
import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Literal

from minddial.environments.corpus import Mention
from minddial.environments.files import read_json, read_text

Split = Literal["tuning", "held_out"]
Value = tuple[str, str]
"""A slot's name and one of its values."""

IN_BOTH_SPLITS = ("time_pref", "loc_pref")
_WORD = re.compile(r"\w+(?:'\w+)?|[^\w\s]")
_NEGATION = re.compile(
    r"\b(no|not|nope|nah|none|nobody|neither|nor|zero|never|\w+n't|(do|does|is|have|has)nt)\b"
)
_YES = re.compile(r"\b(yes|yeah|yep|yup|ya|yea|sure|i do|too|same|correct|match|so do i)\b")
_BREAK = re.compile(
    r"[.;!?]|\b(?:but|though)\b|(?<=\bno) ,|(?<=\bnope) ,|(?<=\byes) ,"
    r"|(?:[,—–-]|\band\b)(?= (?:i|i've|no|not|none|nobody|any|anyone|do|does|how|what|so|my)\b)"
)


def split_of(value: str) -> Split:
    """The split that a value's spellings belong to."""
    return "held_out" if hashlib.sha256(value.lower().encode()).digest()[0] % 2 else "tuning"


@dataclass(frozen=True)
class Clause:
    """Part of an utterance, as plain matching understands it."""

    values: tuple[Value, ...]
    negated: bool
    affirmed: bool
    joint: bool
    """The values describe one friend, and are not a list."""


class Lexicon:
    """The official vocabulary, with one split's spellings of it."""

    def __init__(self, mentions: Path, schema: Path, split: Split) -> None:
        if split not in ("tuning", "held_out"):
            raise ValueError(f"The split is 'tuning' or 'held_out', not '{split}'.")
        self.split = split
        self._schema = read_json(Path(schema))
        self._kinds = {a["name"].lower(): a["value_type"] for a in self._schema["attributes"]}
        self._spellings: dict[tuple[str, str], dict[str, int]] = {}
        lines = read_text(Path(mentions)).splitlines()
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["type"] in IN_BOTH_SPLITS or split_of(row["value"]) == split:
                typed = self._spellings.setdefault((row["type"], row["value"].lower()), {})
                typed[row["typed"]] = int(row["count"])

    def kind(self, slot: str) -> str:
        """The schema's value type for a column, like `time_pref` for `Time Preference`."""
        return str(self._kinds.get(slot.lower(), slot.lower()))

    def values(self, slots: Iterable[str]) -> list[Value]:
        """Every official value of these columns: what anybody would recognise as a school."""
        return [(s, value) for s in slots for value in self._schema["values"][self.kind(s)]]

    def spell(self, slot: str, value: str, rng: Random) -> str:
        typed = self._spellings.get((self.kind(slot), value.lower()))
        return rng.choices(list(typed), list(typed.values()))[0] if typed else value.lower()

    def typed_schema(self) -> dict[str, Any]:
        """The official schema, cut down to times, locations and this split's spelled values."""
        values = {
            kind: [
                value
                for value in listed
                if kind in IN_BOTH_SPLITS or (kind, value.lower()) in self._spellings
            ]
            for kind, listed in self._schema["values"].items()
        }
        return {**self._schema, "values": values}


def clauses(utterance: str, values: Sequence[Value]) -> list[Clause]:
    """Finds whole values, the longest first, then cuts what is left into clauses."""
    text = utterance.lower().replace("’", "'")
    present = [value for value in values if value[1].lower() in text]
    found = sorted(dict.fromkeys(present), key=lambda value: -len(value[1]))
    for index, (_, value) in enumerate(found):
        text = re.sub(rf"(?<!\w){re.escape(value.lower())}(?!\w)", f" _{index}_ ", text)
    result = []
    for part in _BREAK.split(" ".join(_WORD.findall(text))):
        named = tuple(dict.fromkeys(found[int(i)] for i in re.findall(r"\b_(\d+)_\b", part)))
        listed = len({slot for slot, _ in named}) < len(named) or re.search(r"\bn?or\b", part)
        negated, affirmed = bool(_NEGATION.search(part)), bool(_YES.search(part))
        if named or negated or affirmed:
            result.append(Clause(named, negated, affirmed, len(named) > 1 and not listed))
    return result


def label(
    utterance: str, values: Sequence[Value], asked: Sequence[Value] = ()
) -> tuple[Mention, ...]:
    """Labels by plain matching of `values`. A bare yes or no is about what was `asked`.

    To deny a combination is to deny none of its values.
    """
    heard = clauses(utterance, values)
    labels = [
        Mention(slot, value, clause.negated and not clause.joint)
        for clause in heard
        for slot, value in clause.values
    ]
    if answer := bare_answer(heard, asked):
        one_slot = len({slot for slot, _ in asked}) == 1
        if one_slot and (answer.negated or len(asked) == 1):
            labels += [Mention(slot, value, answer.negated) for slot, value in asked]
    return tuple(dict.fromkeys(labels))


def bare_answer(heard: Sequence[Clause], asked: Sequence[Value]) -> Clause | None:
    """The opening yes or no, unless the utterance goes on to spell its answer out."""
    if not heard or not asked or heard[0].values:
        return None
    spelled_out = any(c.negated and set(c.values) & set(asked) for c in heard)
    return None if spelled_out else heard[0]
