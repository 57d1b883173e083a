"""`reader=MODEL`: a language model turns each utterance into claims, for `bayes` to infer from."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field, replace

from minddial.environments import Beliefs, Claim, Level, View

from ..models.protocol import Message, ModelSpec
from ..parsing.claims import GRADES, ClaimForm
from ..parsing.replies import answer_in
from ..prompting import transcript
from ..prompting.prompts import Prompts
from ..turn import Mind, Question, Turn, Unusable

Readings = MutableMapping[tuple[int, tuple[Message, ...]], tuple[Claim, ...] | None]
"""Claims by their utterance's place and their prompt. None is a reply that made no sense."""

_TOKENS = 768


@dataclass(frozen=True)
class ModelReader:
    """Reads for one seat of one game, and asks about each utterance once."""

    model: ModelSpec
    prompts: Prompts
    vocabulary: Callable[[View], Mapping[str, Sequence[str]]]
    reads_own: bool = True
    """Whether the seat's own words need reading too. A planner's are read exactly by the rules."""
    shared: Readings = field(default_factory=dict)
    """The seats of a recorded dialogue share this, so that they do not ask the same thing twice."""
    _read: dict[tuple[int, str], tuple[Claim, ...]] = field(default_factory=dict)

    async def read(self, turn: Turn) -> Turn:
        """The turn, with the model's claims on the utterances of its view."""
        for move, played in enumerate(turn.view.history):
            wanted = played.claims is None and (self.reads_own or played.seat != turn.view.seat)
            if played.utterance and wanted and (move, played.utterance) not in self._read:
                self._read[move, played.utterance] = await self._ask(turn, move)
        return replace(turn, view=self.as_read(turn.view))

    def as_read(self, view: View) -> View:
        """The view with the claims that have been read so far. It calls no model."""
        history = (
            replace(played, claims=self._read.get((move, played.utterance), played.claims))
            for move, played in enumerate(view.history)
        )
        return replace(view, history=tuple(history))

    async def _ask(self, turn: Turn, move: int) -> tuple[Claim, ...]:
        view = replace(turn.view, history=turn.view.history[: move + 1])
        form = ClaimForm.of(view, self.vocabulary(view))
        # One round of talk is enough to tell what a short answer refers to.
        spoken = [played for played in view.history if played.utterance][-len(view.names) - 1 :]
        *earlier, message = (transcript.script_line(view, played) for played in spoken)
        prompt = self.prompts.messages(
            "claims",
            Turn(view, turn.channel),
            form=form,
            grades=GRADES,
            earlier=earlier,
            message=message,
        )
        if (move, prompt) not in self.shared:
            question = Question("claims", prompt, _TOKENS, schema=form.schema())
            reply = await turn.channel.ask(self.model, question)
            try:
                self.shared[move, prompt] = form.read(answer_in(reply), spoken[-1].utterance)
            except Unusable:
                turn.channel.count("unreadable_claims")
                self.shared[move, prompt] = None
        return self.shared[move, prompt] or ()


@dataclass(frozen=True)
class ReadingMind:
    """A mind with a reader in front of it, for where no player does the reading."""

    reader: ModelReader
    mind: Mind

    async def believe(self, turn: Turn, level: Level) -> Beliefs:
        return await self.mind.believe(await self.reader.read(turn), level)
