"""Readers for the official files of He et al. (2017): the dialogues and the schema."""

from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import TypeVar

from .. import Action, Dialogue, InputError, Played, fold, read_json
from .scenarios import ATTRIBUTES, ROWS, Row, Scenario, Vocabulary

MAX_ROWS = 200
MAX_COLUMNS = 12
MAX_VALUE = 200
MAX_EVENTS = 1000
_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "text"}
T = TypeVar("T")


class _FieldError(Exception):
    """A field is wrong. The reader that catches it adds the file and the dialogue."""


def read_dialogues(path: Path) -> list[Dialogue[Scenario]]:
    """The dialogues of a corpus file like `test.json`."""
    records = read_json(path)
    if not isinstance(records, list) or not records:
        raise InputError(
            f"{path} is not a list of MutualFriends dialogues. "
            "Give an official corpus file: `minddial data fetch` downloads them."
        )
    dialogues = []
    for number, record in enumerate(records, start=1):
        label = f"dialogue {number}"
        try:
            uuid = _field(record, "uuid", str)
            label += f" ({uuid[:60]})"
            scenario = _scenario(_field(record, "scenario", dict))
            history = _history(_field(record, "events", list), scenario)
        except _FieldError as error:
            raise InputError(
                f"{path}, {label}: {error}. Mend it, or get the MutualFriends file again."
            ) from None
        dialogues.append(Dialogue(uuid, scenario, history))
    return dialogues


def read_schema(path: Path) -> Vocabulary:
    """The vocabulary in a file like `schema.json`, without its repeated values."""
    schema = read_json(path)
    vocabulary = []
    try:
        attributes = _field(schema, "attributes", list)
        for index, name in enumerate(_columns(attributes, "attributes")):
            kind = _field(attributes[index], "value_type", str, f"attributes[{index}].")
            listed = _field(_field(schema, "values", dict), kind, list, "values.")
            spellings: dict[str, str] = {}
            for position, item in enumerate(listed):
                value = _value(item, f"values.{kind}[{position}]")
                spellings.setdefault(fold(value), value)
            vocabulary.append((name, tuple(spellings.values())))
        sizes = sorted(len(values) for _, values in vocabulary)[: min(ATTRIBUTES)]
        if len(sizes) < min(ATTRIBUTES) or prod(sizes) < 4 * max(ROWS):
            raise _FieldError(
                f"it needs at least {min(ATTRIBUTES)} attributes, of which any "
                f"{min(ATTRIBUTES)} make {4 * max(ROWS)} different rows"
            )
    except _FieldError as error:
        raise InputError(f"{path} is not a usable schema: {error}. Mend it.") from None
    return tuple(vocabulary)


def _field(record: object, name: str, kind: type[T], within: str = "") -> T:
    if not isinstance(record, dict) or name not in record:
        raise _FieldError(f"the field {within}{name} is missing")
    value = record[name]
    if not isinstance(value, kind):
        raise _FieldError(f"the field {within}{name} must be {_KINDS.get(kind, 'given')}")
    return value


def _value(cell: object, where: str) -> str:
    if not isinstance(cell, str) or not fold(cell) or len(cell) > MAX_VALUE or "|" in cell:
        raise _FieldError(f"{where} must be text of 1 to {MAX_VALUE} characters, without a '|'")
    return " ".join(cell.split())


def _columns(attributes: Sequence[object], where: str) -> tuple[str, ...]:
    names = tuple(
        _value(_field(attribute, "name", str, f"{where}[{index}]."), f"{where}[{index}].name")
        for index, attribute in enumerate(attributes)
    )
    if not 0 < len(names) <= MAX_COLUMNS or len(set(map(fold, names))) < len(names):
        raise _FieldError(f"{where} must name 1 to {MAX_COLUMNS} different attributes")
    return names


def _row(record: object, columns: Sequence[str], where: str) -> Row:
    cells = {fold(name): cell for name, cell in record.items()} if isinstance(record, dict) else {}
    if missing := [name for name in columns if fold(name) not in cells]:
        raise _FieldError(f"{where} has no value for the attribute {missing[0]!r}")
    return tuple(_value(cells[fold(name)], f"{where}.{name}") for name in columns)


def _scenario(record: object) -> Scenario:
    columns = _columns(_field(record, "attributes", list, "scenario."), "scenario.attributes")
    sides = _field(record, "kbs", list, "scenario.")
    if len(sides) != 2 or not all(isinstance(kb, list) and 0 < len(kb) <= MAX_ROWS for kb in sides):
        raise _FieldError(f"scenario.kbs must be two tables of 1 to {MAX_ROWS} rows")
    # One spelling for each value, so that rows which differ only in case are the same row.
    spellings: dict[tuple[int, str], str] = {}
    tables = []
    for seat, side in enumerate(sides):
        rows = [_row(row, columns, f"scenario.kbs[{seat}][{n}]") for n, row in enumerate(side)]
        tables.append(
            tuple(
                tuple(spellings.setdefault((n, fold(cell)), cell) for n, cell in enumerate(row))
                for row in rows
            )
        )
    if (common := len(set(tables[0]) & set(tables[1]))) != 1:
        raise _FieldError(
            f"the tables in scenario.kbs have {common} rows in common, not exactly one"
        )
    return Scenario(columns, tuple(tables))


def _history(events: Sequence[object], scenario: Scenario) -> tuple[Played, ...]:
    if len(events) > MAX_EVENTS:
        raise _FieldError(f"it has over {MAX_EVENTS} events")
    history = []
    for index, event in enumerate(events):
        where = f"events[{index}]."
        action = fold(_field(event, "action", str, where))
        if action in ("join", "leave", "typing"):
            continue
        agent = str(_field(event, "agent", object, where))
        if agent not in ("0", "1", "0.0", "1.0"):
            raise _FieldError(f"{where}agent must be 0 or 1")
        seat = int(agent[0])
        if action == "message":
            if utterance := " ".join(_field(event, "data", str, where).split()):
                history.append(Played(seat, utterance))
        elif action == "select":
            row = _row(_field(event, "data", dict, where), scenario.columns, f"{where}data")
            own = {tuple(map(fold, known)): known for known in scenario.tables[seat]}
            values = zip(scenario.columns, own.get(tuple(map(fold, row)), row), strict=True)
            history.append(Played(seat, action=Action("select", dict(values)), hidden=True))
        else:
            raise _FieldError(f"{where}action must be 'message' or 'select'")
    return tuple(history)
