"""Follows a dialogue, and reads each utterance in the light of the last few."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

from ...beliefs import ClaimReader
from ...claims import Claim
from ...history import Played
from ...moves import ActionForm
from ...slots import Slot
from ...table import Table
from ...task import Task
from ...view import View
from ..per_task import per_task
from .lexicon import TaskLexicon, listing
from .replies import ClaimContext
from .rows import values_named
from .schema import Schema, are_numbers
from .utterance import read_utterance

Words = Mapping[str, Sequence[str]]
_TOPIC_ROUNDS = 4


class GeneralReader:
    """Reads English for any task, from its tables' columns and values alone.

    Args:
        task: The task. The reader draws scenarios of its own to learn which values exist.
        synonyms: For a value, a column or a slot, other words for it.
        values: For a column, values that drawn scenarios may not show.
        grades: The task's own phrases for how high a number is, from 0 to 1.
        ignore: Columns that nobody talks about.

    Example:
        >>> reader = GeneralReader(task, synonyms={"cat": ["kitten"]})
        >>> reader.read(view, "nope, no kittens here")
        (Claim(kind='lacks', values={'pet': 'cat'}, ...),)
    """

    def __init__(
        self,
        task: Task[Any],
        synonyms: Words | None = None,
        values: Words | None = None,
        grades: Mapping[str, float] | None = None,
        ignore: Sequence[str] = (),
    ) -> None:
        for words in (*(synonyms or {}).values(), *(values or {}).values()):
            if isinstance(words, str):
                raise TypeError(f"A reader takes lists of words, like ['{words}'].")
        self._task, self._ignored = task, frozenset(ignore)
        self._synonyms, self._values = dict(synonyms or {}), dict(values or {})
        self._grades = tuple((words, float(grade)) for words, grade in (grades or {}).items())
        self._lexicon_for = lru_cache(maxsize=256)(self._list_words)
        self._lexicons = lru_cache(maxsize=64)(TaskLexicon)

    def claims(self, view: View, move: int) -> tuple[Claim, ...]:
        """The claims of `view.history[move]`, given what came before it."""
        played = view.history[move]
        if played.claims is not None or not played.utterance:
            return played.claims or ()
        # Two rounds of talk are context enough, and keep the cost of a move constant.
        window: list[Played] = []
        for at in range(move % len(view.history), -1, -1):
            if view.history[at].utterance or view.history[at].action:
                window.append(view.history[at])
            if len(window) > 2 * len(view.names):
                break
        lexicon = self.lexicon(view)
        read: list[tuple[int, tuple[Claim, ...]]] = []
        # A pronoun may point further back than that.
        older = view.history[max(0, at - _TOPIC_ROUNDS * len(view.names)) : at]
        named = [(one.seat, values_named(lexicon, one.utterance)) for one in older]
        for one in reversed(window):
            claims = one.claims
            if claims is None:
                context = _context(one.seat, view.names, read, named)
                claims = read_utterance(lexicon, one.utterance, context)
            read.append((one.seat, (*claims, *_formal(one, lexicon))))
            named.append((one.seat, values_named(lexicon, one.utterance)))
        return claims or ()

    def read(self, view: View, utterance: str) -> tuple[Claim, ...]:
        """The claims that `utterance` would make if this seat said it next."""
        history = (*view.history[-8 * len(view.names) :], Played(view.seat, utterance))
        return self.claims(replace(view, history=history), len(history) - 1)

    def meaning(self, view: View, utterance: str) -> frozenset[Claim]:
        """The likely claims of an utterance that this seat says next. Paraphrases compare equal."""
        return frozenset(c for c in self.read(view, utterance) if c.confidence >= 0.5)

    def vocabulary(self, view: View) -> Mapping[str, Sequence[str]]:
        """By column, the values that this seat knows of. A column of numbers takes others too."""
        return self.lexicon(view).columns

    def lexicon(self, view: View) -> TaskLexicon:
        """The task's words as this seat knows them."""
        return self._lexicon_for(view.table, view.slots, view.actions)

    def _list_words(
        self, table: Table, slots: tuple[Slot, ...], actions: tuple[ActionForm, ...]
    ) -> TaskLexicon:
        schema, columns = _schema_of(self._task), {}
        every_slot = [*slots, *(slot for form in actions for slot in form.slots)]
        for column in dict.fromkeys((*table.columns, *schema.values, *self._values)):
            if column in self._ignored:
                continue
            own = [*filter(str.strip, table.column(column))] if column in table.columns else []
            # Keys that every seat shares may change with the scenario, as a cover story does.
            drawn = schema.values.get(column, ())
            story = own and schema.is_shared(column) and len(drawn) >= 2 * len(set(own))
            known = set(own if story else drawn) | set(self._values.get(column, ()))
            if not are_numbers(known):
                known.update(own)
                for slot in every_slot:
                    if slot.name == column or 2 * len(known.intersection(slot.values)) > len(
                        slot.values
                    ):
                        known.update(slot.values)
            columns[column] = sorted(known)
        synonyms = dict(self._synonyms)
        for slot in every_slot:
            for value, words in slot.synonyms.items():
                synonyms[value] = list(dict.fromkeys((*synonyms.get(value, ()), *words)))
        names = {slot.name for slot in slots}
        verbs = [f.name for f in actions if f.slots and names >= {s.name for s in f.slots}]
        listed = listing({slot.name: slot.values for slot in slots})
        return self._lexicons(
            schema, listing(columns), listed, listing(synonyms), tuple(verbs), self._grades
        )


def _formal(played: Played, lexicon: TaskLexicon) -> tuple[Claim, ...]:
    """An open action that gives a solution is a proposal, to which "ok" may be the answer."""
    values = played.action.values if played.action and not played.hidden else {}
    return (Claim("proposes", values),) if values and values.keys() <= lexicon.slots.keys() else ()


def _context(
    seat: int,
    names: tuple[str, ...],
    read: Sequence[tuple[int, tuple[Claim, ...]]],
    named: Sequence[tuple[int, Mapping[str, str]]],
) -> ClaimContext:
    """A short answer is about the last question or proposal since the seat spoke, if any."""
    last = max((at for at, (speaker, _) in enumerate(read) if speaker == seat), default=-1)
    since = [
        tuple(claim for claim in claims if claim.to in (None, seat))
        for _, claims in read[last + 1 :]
    ]
    calling = [one for one in since if any(c.kind in ("asks", "proposes", "accepts") for c in one)]
    calling = [one for one in calling if any(c.to == seat for c in one)] or calling
    heard = (calling or [one for one in since if one] or [()])[-1]
    own_last = sorted(named, key=lambda said: said[0] == seat)
    topic = {column: value for _, values in own_last for column, value in values.items()}
    return ClaimContext(
        seat, names, heard, read[last][1] if last >= 0 else (), tuple(topic.items())
    )


@per_task
def reader_of(task: Task[Any]) -> ClaimReader:
    """The task's own reader if it reads claims, or else a general one. It is made once."""
    own = task.reader()
    return cast(ClaimReader, own) if hasattr(own, "claims") else GeneralReader(task)


@per_task
def _schema_of(task: Task[Any]) -> Schema:
    return Schema(task)
