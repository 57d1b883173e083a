"""The paper's prompted mind: one question to a language model for each belief."""

import asyncio
from dataclasses import dataclass

from minddial.environments import Belief, Beliefs, Level

from ..models.protocol import ModelSpec
from ..parsing.replies import answer_in
from ..parsing.values import read_belief
from ..prompting.grammar import belief_pattern, room_for
from ..prompting.prompts import Prompts
from ..turn import Question, Turn, Unusable


@dataclass(frozen=True)
class PromptedMind:
    model: ModelSpec
    prompts: Prompts

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        view = turn.view
        questions = {}
        if level.has_first:
            questions[view.seat] = self._ask(turn, "first_belief", view.name)
        if level.has_second:
            questions |= {s: self._ask(turn, "second_belief", view.names[s]) for s in view.others}
        # Waiting for all of them leaves no call running, and no paid reply out of the cache.
        answers = await asyncio.gather(*questions.values(), return_exceptions=True)
        beliefs = {}
        for seat, answer in zip(questions, answers, strict=True):
            if isinstance(answer, BaseException):
                raise answer
            beliefs[seat] = answer
        first = beliefs.pop(view.seat, None)
        return Beliefs(first, beliefs)

    async def _ask(self, turn: Turn, template: str, about: str) -> Belief:
        slots = turn.view.slots
        several = template == "second_belief" and len(turn.view.others) > 1
        question = Question(
            f"{template}:{about}" if several else template,
            self.prompts.messages(template, turn, about=about),
            max_tokens=room_for(slots),
            pattern=belief_pattern(turn.view),
        )
        try:
            return read_belief(slots, answer_in(await turn.channel.ask(self.model, question)))
        except Unusable as problem:
            if problem.fault == "context_overflow":
                raise
            return Belief(unreadable=True)
