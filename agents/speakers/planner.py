"""The model-free speaker, and the voice that a language model may lend it."""

from dataclasses import dataclass, replace

from minddial.environments import Beliefs, Move, Reader, Strategy, View
from minddial.environments.english import answer, clauses, stem
from minddial.environments.english.lists import GRAMMAR
from minddial.environments.task import count_words

from ..models.protocol import ModelSpec
from ..parsing.replies import answer_in, utterance_in
from ..prompting import grammar
from ..prompting.prompts import Prompts
from ..turn import Question, Speaker, Turn, Unusable

# The reader misses what it has no notion of, so a much longer rewording is not trusted.
_MOST_ADDED_CHARACTERS = 120
_MEANINGLESS = "Hello."


@dataclass(frozen=True)
class Planner:
    """`planner`: the task's own strategy."""

    strategy: Strategy

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        return self.strategy.move(turn.view, beliefs, turn.rng)


@dataclass(frozen=True)
class Voiced:
    """`voice=`: a model rewords the planner's utterance, which is used if it means the same."""

    planner: Speaker
    reader: Reader
    model: ModelSpec
    prompts: Prompts

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        move = await self.planner.speak(turn, beliefs)
        # After a refusal the plain words stand, since the rewording may have been the cause.
        if not move.utterance or turn.objection:
            return move
        view, plain = turn.view, move.utterance
        prompt = self.prompts.messages("voice", turn, plain=plain)
        question = Question(
            "voice", prompt, grammar.UTTERANCE_TOKENS, grammar.utterance_pattern(view)
        )
        try:
            reply = answer_in(await turn.channel.ask(self.model, question))
            words = utterance_in(reply, view.name, view.names)
        except Unusable:
            words = ""
        if words and _may_replace(view, plain, words) and self._means_the_same(view, plain, words):
            turn.channel.count("voiced")
            return replace(move, utterance=words)
        turn.channel.count("voice_fallback")
        return move

    def _means_the_same(self, view: View, plain: str, words: str) -> bool:
        meaning = self.reader.meaning(view, plain)
        if self.reader.meaning(view, words) != meaning:
            return False
        if meaning != self.reader.meaning(view, _MEANINGLESS):
            return True
        # The reader makes nothing of either, so it cannot vouch for the rewording.
        wanted = _content(plain)
        return 2 * len(wanted & _content(words)) > len(wanted)


def _may_replace(view: View, plain: str, words: str) -> bool:
    """The checks that hold in any task: length, and every yes, no, denial and question."""
    if len(words) > len(plain) + _MOST_ADDED_CHARACTERS:
        return False
    if view.max_words is not None and count_words(words) > view.max_words:
        return False
    if answer(plain, offer=True).agrees != answer(words, offer=True).agrees:
        return False
    lost_question = _asks(plain) and not _asks(words)
    lost_denial = _denies(plain) and not _denies(words)
    added_refusal = answer(words).refuses and not _denies(plain)
    return not (lost_question or lost_denial or added_refusal)


def _asks(text: str) -> bool:
    return any(clause.question for clause in clauses(text))


def _denies(text: str) -> bool:
    return answer(text).refuses or any(clause.negated for clause in clauses(text))


def _content(text: str) -> set[str]:
    plain = {word for clause in clauses(text) for word in clause.plain if word.isalnum()}
    return {stem(word) for word in plain - GRAMMAR or plain}
