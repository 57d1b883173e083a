"""Labels files: which values each utterance of a corpus mentions or denies."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from minddial.environments import Dialogue, InputError, Task
from minddial.environments.corpus import Mention
from minddial.environments.errors import unknown_name
from minddial.environments.files import first_problem, read_json_lines
from minddial.environments.slots import fold


class _AnyCase(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _lower_keys(cls, data: object) -> object:
        return {k.strip().lower(): v for k, v in data.items()} if isinstance(data, dict) else data


class _Mention(_AnyCase):
    slot: str
    value: str
    denied: bool = False


class _Line(_AnyCase):
    dialogue: str
    turn: int
    mentions: list[_Mention]


def with_labels(
    task: Task[Any], dialogues: Sequence[Dialogue[Any]], path: Path
) -> list[Dialogue[Any]]:
    """The dialogues with their labels. One that the file never names stays unlabelled."""
    states = {str(dialogue.id): task.recorded(dialogue) for dialogue in dialogues}
    labels: dict[str, dict[int, tuple[Mention, ...]]] = {}
    for number, data in read_json_lines(path):
        place = f"Line {number} of {path}"
        try:
            line = _Line.model_validate(data)
        except ValidationError as error:
            raise InputError(
                f"{place} is no label ({first_problem(error)}). "
                'Write {"dialogue": ID, "turn": N, "mentions": [{"slot", "value", "denied"}]}.'
            ) from None
        if (state := states.get(line.dialogue)) is None:
            raise InputError(f"{place} names '{line.dialogue}', which the corpus lacks. Check it.")
        if not 1 <= line.turn <= state.turns:
            raise InputError(f"{place} has turn {line.turn}. Use 1 to {state.turns} there.")
        slots = {fold(slot.name): slot.name for slot in state.openings[0].slots}
        for mention in line.mentions:
            if fold(mention.slot) not in slots:
                raise unknown_name(
                    f"slot on line {number} of {path}:", mention.slot, slots.values()
                )
        turns = labels.setdefault(line.dialogue, {})
        new = (Mention(slots[fold(m.slot)], m.value, m.denied) for m in line.mentions)
        turns[line.turn] = (*turns.get(line.turn, ()), *new)
    if not labels:
        raise InputError(f"{path} holds no label. Give a file with a line for each utterance.")
    return [replace(d, mentions=labels.get(str(d.id), d.mentions)) for d in dialogues]
