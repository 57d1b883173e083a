"""A plug-in's mind or speaker, held to its protocol so that a mistake in it names itself."""

import hashlib
import inspect
from dataclasses import dataclass
from pathlib import Path

from minddial.environments import Action, Belief, Beliefs, Estimate, InputError, Level, Move, View
from minddial.environments.contract import brief

from .turn import Turn


@dataclass(frozen=True)
class PluggedMind:
    name: str
    mind: object

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        culprit = f"The mind '{self.name}'"
        beliefs = await _call(culprit, self.mind, "believe", turn=turn, level=level)
        if not isinstance(beliefs, Beliefs) or not _fit(beliefs, turn.view):
            slots = ", ".join(slot.name for slot in turn.view.slots)
            raise InputError(
                f"{culprit} returned {brief(beliefs)}. It must return Beliefs(Belief, "
                f"{{another seat's number: Belief}}), with text or None for the slots {slots}."
            )
        return beliefs


@dataclass(frozen=True)
class PluggedSpeaker:
    name: str
    speaker: object

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        culprit = f"The speaker '{self.name}'"
        move = await _call(culprit, self.speaker, "speak", turn=turn, beliefs=beliefs)
        if not (
            isinstance(move, Move)
            and isinstance(move.utterance, str)
            and isinstance(move.action, Action | None)
        ):
            raise InputError(
                f'{culprit} returned {brief(move)}. It must return Move("words") or '
                'Move("words", Action("name", {"slot": "value"})).'
            )
        return move


def source_fingerprint(code: object) -> str | None:
    """A hash of the file that defines a function or class, whatever its line ends."""
    file = getattr(inspect.getmodule(code), "__file__", None)
    if not file or not Path(file).is_file():
        return None
    return hashlib.sha256(Path(file).read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]


async def _call(culprit: str, part: object, name: str, **arguments: object) -> object:
    """The method may be plain or async."""
    if not callable(method := getattr(part, name, None)):
        raise InputError(f"{culprit} has no method {name}(self, {', '.join(arguments)}). Add it.")
    result: object = method(*arguments.values())
    return await result if inspect.isawaitable(result) else result


def _fit(beliefs: Beliefs, view: View) -> bool:
    if not hasattr(beliefs.second, "values") or not set(beliefs.second) <= set(view.others):
        return False
    names = {slot.name for slot in view.slots}
    held = [*beliefs.second.values(), *([] if beliefs.first is None else [beliefs.first])]
    return all(isinstance(belief, Belief) for belief in held) and all(
        name in names and isinstance(estimate, Estimate) and isinstance(estimate.value, str | None)
        for belief in held
        for name, estimate in belief.slots.items()
    )
