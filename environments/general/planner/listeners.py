"""Reading one's own words as the other seats would, who may know other columns and values."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...claims import Claim
from ...table import Table
from ...task import Task, opening_view
from ...view import View
from ..reader import GeneralReader
from ..reader.lexicon import TaskLexicon


class ListenersReader(GeneralReader):
    """A reader that gives a listener's reading wherever that differs from the speaker's own.

    `tables` are imagined, one for each seat, so the speaker learns nothing from them.
    """

    def __init__(self, task: Task[Any], reader: GeneralReader, tables: Sequence[Table]) -> None:
        self._reader = reader
        self._openings = [opening_view(task, table, s, None) for s, table in enumerate(tables)]

    def lexicon(self, view: View) -> TaskLexicon:
        return self._reader.lexicon(view)

    def read(self, view: View, utterance: str) -> tuple[Claim, ...]:
        meant = self._reader.read(view, utterance)
        for other in (one for one in self._openings if one.seat != view.seat):
            if self.lexicon(other) is not self.lexicon(view):
                theirs = replace(view, table=other.table, slots=other.slots, actions=other.actions)
                if set(read := self._reader.read(theirs, utterance)) != set(meant):
                    return read
        return meant
