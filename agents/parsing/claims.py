"""The form in which a language model writes claims: its JSON schema, and how to read an answer."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from minddial.environments import Claim, IllegalMove, Slot, View
from minddial.environments.general.reader.schema import are_numbers

from ..turn import Unusable
from .objects import last_object, object_schema
from .spelling import respelled

CONFIDENCE = 0.9
"""How far a model's reading is trusted. It is below 1, so that later words can overturn it."""
GRADES = ("very low", "low", "middling", "high", "very high")

_ABOUT_ROWS = ("has", "lacks", "retracts", "completes")
_ABOUT_ANSWER = ("proposes", "accepts", "refuses")
_MOST_LISTED = 40
_MOST_CLAIMS = 40
_BLANK = ("", "null", "unknown", "n/a")

Schema = dict[str, object]


class Example(NamedTuple):
    """The values that a made-up message names, and the right reply to it."""

    named: Mapping[str, str | None]
    reply: str


@dataclass(frozen=True)
class ClaimForm:
    """What claims can be about in one seat's view."""

    columns: tuple[Slot, ...]
    """A slot for each column. One that is open takes values that the seat has never seen."""
    slots: tuple[Slot, ...]
    names: tuple[str, ...]

    @classmethod
    def of(cls, view: View, vocabulary: Mapping[str, Sequence[str]]) -> "ClaimForm":
        """The form for a view, given the values of each column that its seat knows of."""
        slots, columns = {slot.name: slot for slot in view.slots}, []
        # Where the answer is a row, other columns belong to other scenarios and not to other seats.
        own, answer_is_a_row = view.table.columns, set(slots) == set(view.table.columns)
        for name, values in vocabulary.items():
            if _are_sentences(values) or (answer_is_a_row and name not in own):
                continue
            slot = slots.get(name, Slot(name))
            many = len(values) > _MOST_LISTED
            if many and not are_numbers(values):
                values = sorted(set(filter(None, view.table.column(name)))) if name in own else ()
            is_open = many or slot.open or not values or are_numbers(values)
            columns.append(Slot(name, values, is_open, synonyms=slot.synonyms, parse=slot.parse))
        return cls(tuple(columns), view.slots, view.names)

    @property
    def numeric(self) -> list[str]:
        """The columns that hold numbers, which a speaker may call high or low."""
        return [column.name for column in self.columns if are_numbers(column.values)]

    def examples(self) -> dict[str, Example | None]:
        """By kind, a claim that leaves some values null. It is None if no column lists a value."""
        listed = [column for column in self.columns if column.values]
        if not listed:
            return {"has": None, "asks": None}
        blank, topic = dict.fromkeys(column.name for column in self.columns), listed[-1].name
        named = {column.name: column.values[-1] for column in listed[:-1][:3] or listed}
        has = {"kind": "has", "row": blank | named, "count": None}
        asks = {"kind": "asks", "row": blank, "about": [topic], "to": None}
        return {
            "has": Example(named, json.dumps({"claims": [has]}, ensure_ascii=False)),
            "asks": Example({topic: None}, json.dumps({"claims": [asks]}, ensure_ascii=False)),
        }

    def schema(self) -> Schema:
        """A strict JSON schema for `{"claims": [...]}`. A value that was not named is null."""
        row, count = _fields(self.columns), {"type": ["integer", "null"]}
        topics = _enum([slot.name for slot in (*self.columns, *self.slots)])
        about, to = {"type": "array", "items": topics}, _enum([*self.names, None])
        shapes: list[Schema] = [
            {"kind": _enum(_ABOUT_ROWS), "row": row, "count": count},
            {"kind": _enum(["asks"]), "row": row, "about": about, "to": to},
            {"kind": _enum(_ABOUT_ANSWER), "answer": _fields(self.slots)},
        ]
        if self.numeric:
            rated = {"column": _enum(self.numeric), "grade": _enum(GRADES)}
            shapes.append({"kind": _enum(["rates"]), "row": row, **rated})
        claim = {"anyOf": [object_schema(shape) for shape in shapes]}
        return object_schema({"claims": {"type": "array", "items": claim}})

    def read(self, text: str, utterance: str) -> tuple[Claim, ...]:
        """The claims in a model's answer about `utterance`.

        A server may ignore the schema, so all of it is checked. Raises `Unusable` if any part
        makes no sense, since the other parts are then not to be trusted either.
        """
        written = (last_object(text, ["claims"]) or {}).get("claims")
        try:
            if not isinstance(written, list) or len(written) > _MOST_CLAIMS:
                raise ValueError("no list of claims")
            claims = [self._claim(one, utterance) for one in written]
            had = [claim.values for claim in claims if claim.kind == "has" and claim.values]
            if any(claim.kind == "lacks" and claim.values in had for claim in claims):
                raise ValueError("the same row is both had and lacked")
        except (IllegalMove, ValueError, LookupError, TypeError, AttributeError) as error:
            raise Unusable("unreadable", f"The claims are not in their form: {error}") from None
        says_nothing = ("has", "lacks", "rates", "proposes")
        return tuple(dict.fromkeys(c for c in claims if c.values or c.kind not in says_nothing))

    def _claim(self, written: Mapping[str, Any], words: str) -> Claim:
        kind: Any = written["kind"].strip().lower()
        if kind not in (*_ABOUT_ROWS, *_ABOUT_ANSWER, "asks", "rates"):
            raise ValueError(f"no kind {kind!r}")
        key, slots = ("answer", self.slots) if kind in _ABOUT_ANSWER else ("row", self.columns)
        values = _values(slots, written.get(key) or {})
        columns: tuple[str, ...] = ()
        count = grade = to = None
        if kind == "has" and (count := written.get("count")) is not None:
            if type(count) is not int or count < 0:
                raise ValueError("a count is a whole number")
            kind, count = (kind, count) if count else ("lacks", None)
        elif kind == "asks":
            topics = Slot("topic", [slot.name for slot in (*self.columns, *self.slots)])
            columns = tuple(dict.fromkeys(map(topics.read, written.get("about") or ())))
            name = Slot("player", self.names).find(written.get("to") or "")
            to = self.names.index(name) if name else None
        elif kind == "rates":
            columns = (Slot("column", self.numeric).read(written["column"]),)
            grade = GRADES.index(written["grade"].lower()) / (len(GRADES) - 1)
            values.pop(columns[0], None)
        return Claim(kind, values, columns, count, grade, to, CONFIDENCE, words)


def _values(slots: Sequence[Slot], written: Mapping[str, object]) -> dict[str, str]:
    by_name, values = {slot.name.lower(): slot for slot in slots}, {}
    for name, value in written.items():
        if value is None:
            continue
        if not isinstance(value, str | int | float) or isinstance(value, bool):
            raise ValueError(f"{name} is no single value")
        slot, text = by_name[name.lower()], str(value).strip()
        if slot.find(text) or text.lower() not in _BLANK:
            values[slot.name] = slot.read(respelled(slot, text))
    return values


def _are_sentences(values: Sequence[str]) -> bool:
    """Whether a column holds free text, such as reasons, which nobody states as a value."""
    return bool(values) and all(value.endswith(".") and value.count(" ") > 1 for value in values)


def _fields(slots: Sequence[Slot]) -> Schema:
    def field(slot: Slot) -> Schema:
        listed = not slot.open and 0 < len(slot.values) <= _MOST_LISTED
        return _enum([*slot.values, None]) if listed else {"type": ["string", "null"]}

    return object_schema({slot.name: field(slot) for slot in slots})


def _enum(options: Sequence[str | None]) -> Schema:
    kinds = ["string", "null"] if None in options else "string"
    return {"type": kinds, "enum": list(dict.fromkeys(options))}
