"""Help for a person who types moves: what can be typed now, and the words of a refused move."""

import re
from contextlib import suppress

from minddial.agents.parsing.commands import numbered, read_move, usage
from minddial.environments import ActionForm, IllegalMove, View
from minddial.environments.task import count_words

_MOST_ROWS_LISTED = 12
_WHISPER = re.compile(r"[/\\] ?whisper\b", re.IGNORECASE)


def status(view: View) -> str:
    """What the seat may type now."""
    forms = [view.form(name) for name in view.legal]
    commands = [usage(form) for form in forms]
    if view.whispers and view.may_speak:
        commands.append("/whisper NAME WORDS")
    if not (view.may_speak or view.changing):
        return f"The turns have run out. One last move: {'  '.join([*commands, '/pass'])}"
    if view.must_act:
        lead = "You must act:" if view.changing else "You must answer:"
    elif view.may_speak:
        limit = "" if view.max_words is None else f" (up to {view.max_words} words)"
        lead = f"Type to talk{limit}, or:"
    else:
        lead = f"{view.silenced or 'The turns have run out.'} You may:"
    commands += ["/pass"] * (view.changing and not view.must_act) + ["/help", "/quit"]
    rows = filter(None, (_rows(view, form) for form in forms))
    return "\n".join([f"{lead} {'  '.join(commands)}", *rows])


def _rows(view: View, form: ActionForm) -> str:
    """The choices of an action by their numbers, where the seat's table does not show them."""
    if not numbered(form) or form.rows == view.table.rows or len(form.rows) > _MOST_ROWS_LISTED:
        return ""
    choices = (f"{number}={'|'.join(row)}" for number, row in enumerate(form.rows, 1))
    return f"/{form.name}: {'  '.join(choices)}"


def words_to_keep(view: View, line: str) -> str:
    """The words that were typed with a refused command, which may be one that cannot be read."""
    ends = [len(line), *reversed([slash.start() for slash in re.finditer(r"[/\\]", line)])]
    for end in ends if view.may_speak else ():
        with suppress(IllegalMove):
            move = read_move(view, line[:end])
            if view.max_words is not None and count_words(move.utterance) > view.max_words:
                return ""
            if end == len(line) and not move.action:
                return ""  # It was the words that were refused.
            if not _WHISPER.search(line):
                return move.utterance
            # A whisper is kept with its listeners, or else it would be said aloud.
            if move.to and not move.action:
                return line[:end].strip()
    return ""


def with_kept_words(kept: str, line: str) -> str:
    """The kept words go with a line that is a command alone. Any other line replaces them."""
    is_command = line.lstrip().startswith("/") and not _WHISPER.search(line)
    return f"{kept} {line.strip()}" if kept and is_command else line
