"""The slash commands with which people and users' own agents act."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from minddial.environments import Action, ActionForm, IllegalMove, Move, View
from minddial.environments.slots import labelled

from .spelling import respelled, rows_named
from .values import read_values

_COMMAND = re.compile(r"(?:^|(?<=[\s`*(\"'.,!?]))[/\\] ?([A-Za-z][\w-]*)([^\n]*)", re.MULTILINE)
_WHISPER = "/whisper NAME[,NAME] WORDS"
_WORD = re.compile(r"[\w+#]+")


def usage(form: ActionForm) -> str:
    """How to type an action, with blanks to fill."""
    if numbered(form):
        return f"/{form.name} ROW"
    if labelled(form.slots):
        return f"/{form.name} " + " ".join(f"{slot.name}=N" for slot in form.slots)
    return f"/{form.name} {'|'.join(slot.name.upper() for slot in form.slots)}".strip()


def numbered(form: ActionForm) -> bool:
    """Whether rows are picked by number. They are not if a number could be a row's value."""
    return bool(form.rows) and not any(len(row) == 1 and row[0].isdigit() for row in form.rows)


def command_help(view: View) -> list[tuple[str, str]]:
    """Each action's usage, and what it does."""
    entries = []
    for form in view.actions:
        detail = form.help
        if numbered(form) and form.rows == view.table.rows:
            detail += " (ROW is its number in your table)"
        elif numbered(form):
            rows = (f"{number} = {' '.join(row)}" for number, row in enumerate(form.rows, 1))
            detail += f" (ROW is one of: {', '.join(rows)})"
        elif labelled(form.slots):
            detail += " (N is your share and the rest is theirs; N/M gives both shares)"
        else:
            closed = [slot for slot in form.slots if not slot.open]
            if len(closed) == len(form.slots) > 1 and len({slot.values for slot in closed}) == 1:
                detail += f" (each is one of: {closed[0].listing})"
            else:
                detail += "".join(f" ({s.name.upper()} is one of: {s.listing})" for s in closed)
        entries.append((usage(form), detail))
    if view.whispers:
        entries.append((_WHISPER, "say something that only those players hear"))
    passing = "do nothing" if view.changing else "make no last move, once the turns have run out"
    return [*entries, ("/pass", passing)]


def read_move(view: View, text: str, also: Sequence[str] = ()) -> Move:
    """The move in a typed message: words, a command, or words and then a command.

    Whatever looks like a command is never spoken, since it may hold a secret choice. A whisper
    opens the message, and an action may follow it: `/whisper Bob I vote north /vote north`.

    Args:
        view: The view of the seat that typed the message.
        text: The message.
        also: Further commands, which the caller handles, to suggest for a typo.

    Raises:
        IllegalMove: With advice, if the message holds a command that cannot be read.
    """
    forms = {form.name.lower(): form for form in view.actions}
    names = [*forms, "pass", *(["whisper"] if view.whispers else []), *also]
    found = [match for match in _COMMAND.finditer(text) if _is_command(text, match, names)]
    if not found:
        return Move(text.strip())
    match = found[0]
    name, rest = match[1].lower(), match[2].strip(" \t`*:")
    if name == "whisper" and view.whispers and name not in forms:
        return _read_whisper(view, text[: match.start()], text[match.end(1) :], also)
    more = (m for m in _COMMAND.finditer(match[2]) if m[1].lower() in names)
    if len(found) > 1 or any(more):
        raise IllegalMove("Give one command at a time.")
    if name not in forms and name != "pass":
        nearest = get_close_matches(name, names, n=1, cutoff=0.5)
        hint = f"Did you mean /{nearest[0]}?" if nearest else f"There are: /{', /'.join(names)}."
        raise IllegalMove(f"There is no command /{name[:30]}. {hint}")
    words = [text[: match.start()].rstrip(" \t\n`*(\"'"), text[match.end() :].strip(" \t\n`")]
    action = None
    if name in forms and forms[name].slots:
        action = _read_action(forms[name], rest)
    else:
        action = Action(forms[name].name) if name in forms else None
        words.insert(1, rest.lstrip(" .,!)"))
    return Move(" ".join(part for part in words if part), action)


def write_move(view: View, move: Move) -> str:
    """A move as its seat would type it, in the forms that `usage` shows."""
    listeners = ",".join(view.names[seat] for seat in move.to)
    words = f"/whisper {listeners} {move.utterance}" if move.to else move.utterance
    if move.action is None:
        return words or "/pass"
    form = view.form(move.action.name)
    row = tuple(move.action.values[slot.name] for slot in form.slots)
    if numbered(form):
        values = str(form.rows.index(row) + 1)
    elif labelled(form.slots):
        values = " ".join(f"{name}={value}" for name, value in move.action.values.items())
    else:
        values = "|".join(row)
    return f"{words}\n/{form.name} {values}".strip()


def _read_whisper(view: View, before: str, after: str, also: Sequence[str]) -> Move:
    if re.search(r"\w", before):
        raise IllegalMove(f"A message is all whispered or all aloud. Start it with {_WHISPER}")
    seats = {view.names[seat].lower(): seat for seat in view.others}
    name = rf"@?(?:{'|'.join(map(re.escape, seats))})(?![\w'’])"
    # "Bob, Carol has it" and "Bob and Carol ..." could be words for Bob alone, so a list of
    # listeners has no spaces in it, unless a colon ends it.
    spaced = rf"{name}(?:(?:\s*[,&]\s*|,? and |\s+){name})*[`*]*\s*:"
    listed = re.match(rf"[\s`*:]*(?:to\s+)?({spaced}|{name}(?:,{name})*)", after, re.IGNORECASE)
    if not listed:
        others = ", ".join(view.names[seat] for seat in view.others)
        raise IllegalMove(f"Say who is to hear it, out of {others}. Type it as: {_WHISPER}")
    words = after[listed.end() :].lstrip(" \t\n,:`*")
    if re.search(r"[/\\] ?whisper\b", words, re.IGNORECASE):
        raise IllegalMove("Give one whisper at a time.")
    move = read_move(view, words, also)
    if not move.utterance:
        raise IllegalMove(f"That needs some words to whisper. Type it as: {_WHISPER}")
    to = {seats[found.lstrip("@")] for found in re.findall(name, listed[1].lower())}
    return replace(move, to=tuple(sorted(to)))


def _is_command(text: str, match: re.Match[str], names: Sequence[str]) -> bool:
    if not text[: match.start()].rpartition("\n")[2].strip():
        return True
    spaced = match[0][1] == " "  # As in "food / water".
    return not spaced and bool(get_close_matches(match[1].lower(), names, n=1, cutoff=0.75))


def _read_action(form: ActionForm, text: str) -> Action:
    if not text:
        raise IllegalMove(f"That needs more. Type it as: {usage(form)}")
    number = re.fullmatch(r"(?:row|#|no\.?)? ?(\d{1,9})\.?", text, re.IGNORECASE)
    if number and numbered(form):
        if not 1 <= int(number[1]) <= len(form.rows):
            raise IllegalMove(f"There is no row {number[1]}. Choose from 1 to {len(form.rows)}.")
        return form.pick(form.rows[int(number[1]) - 1])
    if form.rows and (words := set(_WORD.findall(text.casefold()))):
        rows = [row for row in form.rows if words <= set(_WORD.findall(" ".join(row).casefold()))]
        rows = rows or [form.rows[at] for at in rows_named(form.slots, form.rows, text)]
        if len(rows) == 1:
            return form.pick(rows[0])
        if rows and "|" not in text and len(form.slots) > 1:
            raise IllegalMove(f"{len(rows)} rows fit that. Type it as: {usage(form)}")
    if values := read_values(form.slots, text):
        return form.fill(values)
    in_order = text.replace(",", " ").split()
    if len(in_order) == len(form.slots):
        pairs = zip(form.slots, in_order, strict=True)
        return form.fill({slot.name: respelled(slot, value) for slot, value in pairs})
    raise IllegalMove(f"'{text[:60]}' does not fit. Type it as: {usage(form)}")
