"""The paper's prompted speaker: what to say next, and then whether the talk is finished."""

import re
from dataclasses import replace

from minddial.environments import Action, ActionForm, Beliefs, Move, Played

from ..models.protocol import ModelSpec
from ..parsing.choices import read_choice
from ..parsing.replies import answer_in, utterance_in
from ..parsing.values import read_action, read_values
from ..prompting import grammar
from ..prompting.options import action_options, audience_pattern, offered, read_audience
from ..prompting.prompts import Prompts
from ..turn import Question, Turn

_NOT_READY = re.compile(r"\b(?:unknown|no|not)\b", re.IGNORECASE)


class PromptedSpeaker:
    """Asks a model for its words, and then for its action. A demanded action is asked for first.

    In a changing world, where silence is a choice, the model is first asked whether it speaks.
    """

    def __init__(self, model: ModelSpec, prompts: Prompts) -> None:
        self._model = model
        self._prompts = prompts
        # The words of a try whose action could not be read are kept for the next try.
        self._words: Move | None = None
        self._words_failed = False

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        view = turn.view
        if view.must_act:
            action = await self._decide(turn, beliefs)
            ends = action is not None and view.form(action.name).ends
            if ends or not (view.must_speak or (view.changing and view.may_speak)):
                return Move("", action)
            acted = _after(turn, Played(view.seat, action=action))
            return replace(await self._say(acted, beliefs), action=action)
        if self._words is None and view.may_speak:
            was_about_words, self._words_failed = self._words_failed, True
            self._words = await self._say(turn, beliefs)
            self._words_failed = False
            turn = replace(turn, objection="") if was_about_words else turn
        words = self._words or Move()
        if words.utterance:
            turn = _after(turn, Played(view.seat, words.utterance, to=words.to))
        forms = offered(view)
        if len(forms) == 1 and not view.changing:
            action = await self._finish(turn, beliefs, forms[0])
        else:
            action = await self._decide(turn, beliefs) if forms else None
        self._words = None
        return replace(words, action=action)

    async def _say(self, turn: Turn, beliefs: Beliefs) -> Move:
        """The words of the move, with those who are to hear them."""
        view = turn.view
        to = await self._audience(turn, beliefs) if view.changing else ()
        if to is None:
            return Move()
        prompt = self._prompts.messages("utterance", turn, beliefs, to=to)
        pattern = grammar.utterance_pattern(view)
        question = Question("utterance", prompt, grammar.UTTERANCE_TOKENS, pattern, spoken=not to)
        return Move(utterance_in(await self._ask(turn, question), view.name, view.names), to=to)

    async def _audience(self, turn: Turn, beliefs: Beliefs) -> tuple[int, ...] | None:
        prompt = self._prompts.messages("audience", turn, beliefs)
        if turn.view.whispers:
            question = Question("audience", prompt, 64, audience_pattern(turn.view))
            return read_audience(turn.view, await self._ask(turn, question))
        return () if await self._says_yes(turn, Question("audience", prompt)) else None

    async def _says_yes(self, turn: Turn, question: Question) -> bool:
        question = replace(question, max_tokens=8, pattern=grammar.one_of(["yes", "no"]))
        return read_choice(await self._ask(turn, question), ["yes", "no"]) == "yes"

    async def _finish(self, turn: Turn, beliefs: Beliefs, form: ActionForm) -> Action | None:
        prompt = self._prompts.messages("finished", turn, beliefs, form=form)
        if not form.rows:
            ready = await self._says_yes(turn, Question("finished", prompt))
            return await self._fill(turn, beliefs, form) if ready else None
        pattern = f"({grammar.action_pattern(form)}|unknown)"
        question = Question("finished", prompt, grammar.room_for(form.slots), pattern)
        answer = await self._ask(turn, question)
        values = read_values(form.slots, answer)
        if values and None in values.values():
            return None
        names_a_value = values and any(s.find(values.get(s.name) or "") for s in form.slots)
        if not names_a_value and "|" not in answer and _NOT_READY.search(answer):
            return None
        return read_action(form, answer)

    async def _decide(self, turn: Turn, beliefs: Beliefs) -> Action | None:
        forms = {form.name: form for form in offered(turn.view)}
        options = action_options(turn.view)
        choice = options[0] if options else None
        if len(options) > 1:
            prompt = self._prompts.messages("decision", turn, beliefs, forms=list(forms.values()))
            question = Question("decision", prompt, 32, grammar.one_of(options))
            choice = read_choice(await self._ask(turn, question), options)
        return await self._fill(turn, beliefs, forms[choice]) if choice in forms else None

    async def _fill(self, turn: Turn, beliefs: Beliefs, form: ActionForm) -> Action:
        if not form.slots:
            return Action(form.name)
        prompt = self._prompts.messages("action", turn, beliefs, form=form)
        room, pattern = grammar.room_for(form.slots), grammar.action_pattern(form)
        return read_action(form, await self._ask(turn, Question("action", prompt, room, pattern)))

    async def _ask(self, turn: Turn, question: Question) -> str:
        return answer_in(await turn.channel.ask(self._model, question))


def _after(turn: Turn, played: Played) -> Turn:
    """The turn with the first half of its move already in the dialogue."""
    return replace(turn, view=replace(turn.view, history=(*turn.view.history, played)))
