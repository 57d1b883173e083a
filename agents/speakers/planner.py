"""The model-free speaker, and the voice that a language model may lend it."""

from dataclasses import dataclass, replace

from minddial.environments import Beliefs, Move, Reader, Strategy

from ..models.protocol import ModelSpec
from ..parsing.replies import answer_in, utterance_in
from ..prompting import grammar
from ..prompting.prompts import Prompts
from ..turn import Question, Speaker, Turn, Unusable

# The reader misses what it has no notion of, so a much longer rewording is not trusted.
_MOST_ADDED_CHARACTERS = 120


@dataclass(frozen=True)
class Planner:
    """`planner`: the task's own strategy."""

    strategy: Strategy

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        return self.strategy.move(turn.view, beliefs, turn.rng)


@dataclass(frozen=True)
class Voiced:
    """The planner decides, a model words it, and the reader checks that it means the same."""

    planner: Speaker
    reader: Reader
    model: ModelSpec
    prompts: Prompts

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        move = await self.planner.speak(turn, beliefs)
        if not move.utterance:
            return move
        view, plain = turn.view, move.utterance
        prompt = self.prompts.render("voice", turn, plain=plain)
        question = Question("voice", prompt, grammar.UTTERANCE_TOKENS, grammar.UTTERANCE)
        try:
            answer = answer_in(await turn.channel.ask(self.model, question))
            words = utterance_in(answer, view.name, view.names)
        except Unusable:
            words = ""
        fits = 0 < len(words) <= len(plain) + _MOST_ADDED_CHARACTERS
        if fits and self.reader.meaning(view, words) == self.reader.meaning(view, plain):
            turn.channel.count("voiced")
            return replace(move, utterance=words)
        turn.channel.count("voice_fallback")
        return move
