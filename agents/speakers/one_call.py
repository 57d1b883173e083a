"""A whole turn in one structured answer: beliefs first, then the utterance and the action."""

import json
from collections.abc import Mapping

from minddial.environments import Belief, Beliefs, IllegalMove, Level, Move, View

from ..models.protocol import ModelSpec, Reply
from ..parsing.choices import read_choice
from ..parsing.replies import answer_in, own_words
from ..parsing.values import read_belief
from ..prompting import grammar
from ..prompting.prompts import Prompts
from ..turn import Question, Turn, Unusable
from .prompted import WAIT, action_in, offered

_MAX_STARTS = 50


class OneCall:
    """Both the mind and the speaker of its seat: `speak` uses the reply that `believe` got."""

    def __init__(self, model: ModelSpec, prompts: Prompts, level: Level) -> None:
        self._model = model
        self._prompts = prompts
        self._level = level
        self._reply: Reply | None = None

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        view = turn.view
        self._reply = await self._ask(turn)
        try:
            answer = _object_in(answer_in(self._reply))
        except Unusable:
            answer = {}
        beliefs = {
            seat: read_belief(view.slots, _text(answer[key]))
            if key in answer
            else Belief(unreadable=True)
            for key, seat in self._belief_keys(view).items()
        }
        first = beliefs.pop(view.seat, None)
        return Beliefs(first, beliefs)

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        view = turn.view
        reply, self._reply = self._reply or await self._ask(turn), None
        answer = _object_in(answer_in(reply))
        words = own_words(_text(answer.get("utterance")), view.name, view.names)
        name = _text(answer.get("action")).strip().lower()
        choice = WAIT if name in ("", "none") else read_choice(name, _options(view))
        action = None
        if choice != WAIT:
            action = action_in(view.form(choice), _text(answer.get("values")))
        if view.may_speak and not words and not action:
            raise IllegalMove("The utterance was empty, and there was no action. Give one.")
        return Move(words if view.may_speak else "", action)

    def _belief_keys(self, view: View) -> dict[str, int]:
        keys = {"my_belief": view.seat} if self._level.has_first else {}
        others = view.others if self._level.has_second else ()
        return keys | {f"{view.names[seat].lower()}_belief": seat for seat in others}

    async def _ask(self, turn: Turn) -> Reply:
        view = turn.view
        keys = self._belief_keys(view)
        properties: dict[str, object] = {key: {"type": "string"} for key in [*keys, "utterance"]}
        properties["action"] = {"type": "string", "enum": _options(view)}
        properties["values"] = {"type": "string"}
        schema = {
            "type": "object",
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
        }
        asked = {key: "" if seat == view.seat else view.names[seat] for key, seat in keys.items()}
        prompt = self._prompts.render("one_call", turn, asked=asked, forms=offered(view))
        room = grammar.UTTERANCE_TOKENS + (len(keys) + 1) * grammar.room_for(view.slots)
        return await turn.channel.ask(self._model, Question("turn", prompt, room, schema=schema))


def _options(view: View) -> list[str]:
    return [form.name for form in offered(view)] + ([] if view.must_act else [WAIT])


def _object_in(text: str) -> Mapping[str, object]:
    """The last JSON object in `text` that is a move, whatever stands around it."""
    starts = [index for index, character in enumerate(text) if character == "{"]
    for start in reversed(starts[-_MAX_STARTS:]):
        try:
            found = json.JSONDecoder(strict=False).raw_decode(text, start)[0]
        except (ValueError, RecursionError):
            continue
        answer = {key.lower(): value for key, value in found.items()}
        if "utterance" in answer or "action" in answer:
            return answer
    raise Unusable("unreadable", "Answer with one JSON object that has the keys asked for.")


def _text(value: object) -> str:
    """A field as text, since a server that ignores the schema may send an object instead."""
    if isinstance(value, dict):
        return "\n".join(f"{name}: {item}" for name, item in value.items())
    return "" if value is None else str(value)
