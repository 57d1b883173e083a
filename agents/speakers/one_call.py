"""A whole turn in one structured answer: beliefs first, then the utterance and the action."""

from collections.abc import Iterable, Mapping

from minddial.environments import Belief, Beliefs, IllegalMove, Level, Move, View

from ..models.protocol import ModelSpec, Reply
from ..parsing.choices import read_choice
from ..parsing.objects import last_object, object_schema
from ..parsing.replies import answer_in, own_words
from ..parsing.values import read_action, read_belief
from ..prompting import grammar
from ..prompting.options import (
    EVERYBODY,
    WAIT,
    action_options,
    audience_pattern,
    offered,
    read_audience,
)
from ..prompting.prompts import Prompts
from ..turn import Question, Turn, Unusable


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
        choice = None if name in ("", "none") else read_choice(name, action_options(view))
        action = None
        if choice and (choice != WAIT or WAIT in view.legal):
            action = read_action(view.form(choice), _text(answer.get("values")))
        if view.may_speak and not (words or action or view.changing):
            raise IllegalMove("The utterance was empty, and there was no action. Give one.")
        if not (words and view.may_speak):
            return Move("", action)
        to = read_audience(view, _text(answer.get("to")) or EVERYBODY) if view.whispers else ()
        return Move("", action) if to is None else Move(words, action, to)

    def _belief_keys(self, view: View) -> dict[str, int]:
        keys = {"my_belief": view.seat} if self._level.has_first else {}
        others = view.others if self._level.has_second else ()
        return keys | {f"{view.names[seat].lower()}_belief": seat for seat in others}

    async def _ask(self, turn: Turn) -> Reply:
        view = turn.view
        keys = self._belief_keys(view)
        patterns = _patterns(view, keys)
        properties = {key: dict[str, object](type="string") for key in patterns}
        properties["action"]["enum"] = action_options(view)
        if self._model.backend == "hf":  # Many servers refuse a schema that has a pattern.
            for key, pattern in patterns.items():
                properties[key] |= {"pattern": f"^({pattern})$"} if pattern else {}
        schema = object_schema(properties)
        asked = {key: "" if seat == view.seat else view.names[seat] for key, seat in keys.items()}
        prompt = self._prompts.messages("one_call", turn, asked=asked, forms=offered(view))
        values = max((grammar.room_for(form.slots) for form in offered(view)), default=0)
        room = grammar.UTTERANCE_TOKENS + len(keys) * grammar.room_for(view.slots) + values
        return await turn.channel.ask(self._model, Question("turn", prompt, room, schema=schema))


def _patterns(view: View, belief_keys: Iterable[str]) -> dict[str, str | None]:
    """The keys of an answer, in order, each with any pattern that a local model is held to."""
    values = [grammar.action_pattern(form) for form in offered(view) if form.slots]
    return {
        **dict.fromkeys(belief_keys, grammar.belief_pattern(view)),
        **({"to": audience_pattern(view)} if view.whispers else {}),
        "utterance": None if view.max_words is None else f"{grammar.utterance_pattern(view)}?",
        "action": None,
        "values": f"({'|'.join(values)})?" if values else None,
    }


def _object_in(text: str) -> Mapping[str, object]:
    """The last JSON object in `text` that is a move, whatever stands around it."""
    if answer := last_object(text, ["utterance", "action"]):
        return answer
    raise Unusable("unreadable", "Answer with one JSON object that has the keys asked for.")


def _text(value: object) -> str:
    """A field as text, since a server that ignores the schema may send an object instead."""
    if isinstance(value, dict):
        return "\n".join(f"{name}: {item}" for name, item in value.items())
    return "" if value is None else str(value)
