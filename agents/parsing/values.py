"""Reading slot values from an answer, as models and people really write them."""

import re
from collections.abc import Sequence

from minddial.environments import Action, ActionForm, Belief, IllegalMove, Slot
from minddial.environments.slots import fold

from ..prompting.grammar import placeholders
from ..turn import Unusable
from .spelling import respelled, with_plain_shares

Values = dict[str, str | None]

_UNKNOWN = frozenset({"unknown", "unk", "unsure", "not sure", "n/a", "null", "none", "-", ""})
_NUMBER = r"[-−]?\d{1,9}(?:[.,]\d{1,2}(?![\d/]*\s*[a-z])|\.\d{1,9})?"
_SHARE = rf"{_NUMBER}(?:[ \t]*/[ \t]*{_NUMBER})?|unknown"
_GAP = r"[*_`\"' \t]{0,8}"
_LEAD_IN = re.compile(r"^.*(?::|\b(?:is|be|maybe|probably|think|select)\b) ", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(r"(?<=[\w*`\"])(?:[?!]|\. | \(| [-–—] |\*\*|`).*$")
_BULLET = re.compile(r"^\s*(?:[-•>]|\*(?= )|\d{1,2}[.)](?= ))\s*")
_MAX_ANSWER = 20_000


def read_values(slots: Sequence[Slot], text: str) -> Values | None:
    """The last answer in `text`, or None if it has none. An unknown slot is None.

    Slots that the answer leaves out are absent. A value that is another spelling of a listed one
    is respelled, and any other is kept as it is, for its slot to accept or refuse.
    """
    text = text[-_MAX_ANSWER:]
    if all(slot.total is not None for slot in slots):
        shares = _shares(slots, text)
        if len(shares) < len(slots):
            shares = max(shares, _shares(slots, with_plain_shares(slots, text)), key=len)
        if shares:
            return shares
    values = _as_written(slots, text)
    by_name = {slot.name: slot for slot in slots}
    return values and {name: v and respelled(by_name[name], v) for name, v in values.items()}


def _as_written(slots: Sequence[Slot], text: str) -> Values | None:
    lines = [_BULLET.sub("", line) for line in text.splitlines() if line.strip(" \t`")]
    if len(slots) > 1 and (row := _last_row(slots, lines)):
        return row
    if labelled := _labelled(slots, text):
        return labelled
    if lines and fold(_LEAD_IN.sub("", lines[-1])) == "unknown":
        return {slot.name: None for slot in slots}
    return _lone_value(slots[0], lines) if len(slots) == 1 else None


def read_belief(slots: Sequence[Slot], text: str) -> Belief:
    """The belief that `text` states. It is unreadable unless every slot has a possible value."""
    return belief_of(slots, read_values(slots, text) or {})


def read_action(form: ActionForm, text: str) -> Action:
    """The action whose values a model's answer gives. Raises `IllegalMove` with the cause."""
    values = read_values(form.slots, text) if form.slots else {}
    if values is None:
        raise Unusable("unreadable", f"Answer in the form {placeholders(form.slots)}")
    return form.fill(values)


def belief_of(slots: Sequence[Slot], values: Values) -> Belief:
    try:
        return Belief.of(
            {s.name: None if (text := values[s.name]) is None else s.read(text) for s in slots}
        )
    except (KeyError, IllegalMove):
        return Belief(unreadable=True)


def known(slot: Slot, text: str) -> str | None:
    """`text`, or None if it stands for unknown."""
    return None if slot.find(text) is None and fold(text) in _UNKNOWN else text.strip()


def _shares(slots: Sequence[Slot], text: str) -> Values:
    by_name = {slot.name.lower().removesuffix("s"): slot.name for slot in slots}
    name = rf"(?P<name>{'|'.join(map(re.escape, by_name))})s?(?![a-z])"
    count_first = re.compile(rf"(?P<share>{_SHARE})[ \t]+{name}", re.IGNORECASE)
    name_first = re.compile(
        rf"(?<![a-z]){name}(?:-|{_GAP}(?:[:=|]|[-–—](?= ))?){_GAP}(?P<share>{_SHARE})",
        re.IGNORECASE,
    )
    matches = list((count_first if count_first.match(text.strip()) else name_first).finditer(text))
    # Where the answer form was used, a bare number elsewhere is only commentary.
    if sum("/" in match["share"] for match in matches) >= len(slots):
        matches = [match for match in matches if not match["share"].isdigit()]
    values: Values = {}
    for match in matches:
        slot = by_name[match["name"].lower()]
        if slot in values:
            values = {}
        share = match["share"].replace("−", "-").replace(",", ".")
        values[slot] = None if share.lower() == "unknown" else share
    return values


def _last_row(slots: Sequence[Slot], lines: Sequence[str]) -> Values | None:
    by_name = {fold(slot.name): slot for slot in slots}
    order, answer = list(slots), None
    for line in lines:
        if answer and fold(_LEAD_IN.sub("", line)) == "unknown":
            answer = {slot.name: None for slot in slots}
        cells = _cells(slots, line)
        if len(cells) != len(slots) or all(set(cell) <= set("-: ") for cell in cells):
            continue
        if sorted(map(fold, cells)) == sorted(by_name):
            order = [by_name[fold(cell)] for cell in cells]
        else:
            answer = _placed(order, cells)
    return answer and {slot.name: answer[slot.name] for slot in slots}


def _cells(slots: Sequence[Slot], line: str) -> list[str]:
    def fits(cell: str) -> bool:
        return any(slot.find(cell) for slot in slots)

    line = line.strip()
    if line.startswith("|") and line.endswith("|"):
        line = line[1:-1]
    cells = [cell.strip() for cell in line.split("|")]
    if len(cells) == len(slots) + 1 and (cells[0].isdigit() or cells[0] == "#"):
        del cells[0]
    if not fits(cells[0]):
        cells[0] = _LEAD_IN.sub("", cells[0])
    if not fits(cells[-1]):
        cells[-1] = _AFTERTHOUGHT.sub("", cells[-1])
    names = "|".join(re.escape(slot.name) for slot in slots)
    label = re.compile(rf"^{_GAP}(?:{names}){_GAP}[:=]", re.IGNORECASE)
    return [cell if fits(cell) else label.sub("", cell) for cell in cells]


def _placed(slots: Sequence[Slot], cells: Sequence[str]) -> Values | None:
    """Each cell in its own column, unless it fits another and not its own."""
    values: Values = {}
    strays: list[tuple[Slot, str]] = []
    for own, cell in zip(slots, cells, strict=True):
        homes = [own] if own.find(cell) else [slot for slot in slots if slot.find(cell)]
        if len(homes) != 1:
            strays.append((own, cell))
        elif homes[0].name in values:
            return None
        else:
            values[homes[0].name] = homes[0].find(cell)
    for own, cell in sorted(strays, key=lambda stray: stray[0].name in values):
        if fold(cell) == fold(own.name):
            return None  # The placeholder was copied.
        home = own if own.name not in values else next(s for s in slots if s.name not in values)
        values[home.name] = known(home, cell)
    return values


def _labelled(slots: Sequence[Slot], text: str) -> Values:
    by_name = {slot.name.lower(): slot for slot in slots}
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    _, *parts = re.split(rf"(?<!\w)({names}){_GAP}[:=]", text, flags=re.IGNORECASE)
    values: Values = {}
    for name, rest in zip(parts[::2], parts[1::2], strict=True):
        slot = by_name[name.lower()]
        if slot.name in values:
            values = {}
        values[slot.name] = known(slot, rest.partition("\n")[0].strip(" \t|,;{}"))
    return values


def _lone_value(slot: Slot, lines: Sequence[str]) -> Values | None:
    for line in reversed(lines):
        if value := slot.find(line) or slot.find(respelled(slot, _LEAD_IN.sub("", line))):
            return {slot.name: value}
        named = [
            value
            for value in slot.values
            if re.search(rf"(?<![\w.-]){re.escape(value)}(?![\w-]|\.\d)", line, re.IGNORECASE)
        ]
        if len(named) == 1 and not slot.open and not re.search(r"\bnot\b|n't\b", line):
            return {slot.name: named[0]}
    if len(lines) == 1 and fold(lines[0]) != fold(slot.name):
        return {slot.name: known(slot, lines[0])}
    return None
