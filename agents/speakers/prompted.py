"""The paper's prompted speaker: what to say next, and then whether the talk is finished."""

import re
from dataclasses import replace

from minddial.environments import Action, ActionForm, Beliefs, Move, Played, View

from ..models.protocol import ModelSpec
from ..parsing.choices import read_choice
from ..parsing.replies import answer_in, utterance_in
from ..parsing.values import read_values
from ..prompting import grammar
from ..prompting.prompts import Prompts
from ..turn import Question, Turn, Unusable

WAIT = "wait"
_NOT_READY = re.compile(r"\b(?:unknown|no|not)\b", re.IGNORECASE)


def offered(view: View) -> list[ActionForm]:
    """The actions that a model or a random player may choose from now."""
    legal = [view.form(name) for name in view.legal]
    return [form for form in legal if not form.quits] or (legal if view.must_act else [])


def action_in(form: ActionForm, text: str) -> Action:
    """The action whose values `text` gives. Raises `IllegalMove` with the cause if it is none."""
    values = read_values(form.slots, text) if form.slots else {}
    if values is None:
        raise Unusable("unreadable", f"Answer in the form {grammar.placeholders(form.slots)}")
    return form.fill(values)


class PromptedSpeaker:
    def __init__(self, model: ModelSpec, prompts: Prompts) -> None:
        self._model = model
        self._prompts = prompts
        # Words that were fine are kept for the next try, if it was the action that failed.
        self._utterance = ""

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        view = turn.view
        if view.must_act:
            action = await self._decide(turn, beliefs)
            ends = action is not None and view.form(action.name).ends
            needs_words = view.must_speak and not ends
            said = _after(turn, Played(view.seat, action=action))
            return Move(await self._say(said, beliefs) if needs_words else "", action)
        if view.may_speak:
            if not self._utterance:
                self._utterance = await self._say(turn, beliefs)
                turn = replace(turn, objection="")
            turn = _after(turn, Played(view.seat, self._utterance))
        forms = offered(view)
        if len(forms) == 1:
            action = await self._finish(turn, beliefs, forms[0])
        else:
            action = await self._decide(turn, beliefs) if forms else None
        utterance, self._utterance = self._utterance, ""
        return Move(utterance, action)

    async def _say(self, turn: Turn, beliefs: Beliefs) -> str:
        prompt = self._prompts.render("utterance", turn, beliefs)
        question = Question(
            "utterance", prompt, grammar.UTTERANCE_TOKENS, grammar.UTTERANCE, spoken=True
        )
        return utterance_in(await self._ask(turn, question), turn.view.name, turn.view.names)

    async def _finish(self, turn: Turn, beliefs: Beliefs, form: ActionForm) -> Action | None:
        prompt = self._prompts.render("finished", turn, beliefs, form=form)
        if not form.rows:
            question = Question("finished", prompt, 8, grammar.one_of(["yes", "no"]))
            ready = read_choice(await self._ask(turn, question), ["yes", "no"]) == "yes"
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
        return action_in(form, answer)

    async def _decide(self, turn: Turn, beliefs: Beliefs) -> Action | None:
        forms = {form.name: form for form in offered(turn.view)}
        options = [*forms] if turn.view.must_act else [*forms, WAIT]
        choice = options[0]
        if len(options) > 1:
            prompt = self._prompts.render("decision", turn, beliefs, forms=list(forms.values()))
            question = Question("decision", prompt, 32, grammar.one_of(options))
            choice = read_choice(await self._ask(turn, question), options)
        return await self._fill(turn, beliefs, forms[choice]) if choice in forms else None

    async def _fill(self, turn: Turn, beliefs: Beliefs, form: ActionForm) -> Action:
        if not form.slots:
            return Action(form.name)
        prompt = self._prompts.render("action", turn, beliefs, form=form)
        room, pattern = grammar.room_for(form.slots), grammar.action_pattern(form)
        return action_in(form, await self._ask(turn, Question("action", prompt, room, pattern)))

    async def _ask(self, turn: Turn, question: Question) -> str:
        return answer_in(await turn.channel.ask(self._model, question))


def _after(turn: Turn, played: Played) -> Turn:
    """The turn with the first half of its move already in the dialogue."""
    return replace(turn, view=replace(turn.view, history=(*turn.view.history, played)))
