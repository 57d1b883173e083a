"""Sends a seat's model calls, and records them and its beliefs as events."""

from collections.abc import Collection

from minddial.agents.models.protocol import Models, ModelSpec, Reply, StopRun
from minddial.agents.parsing.replies import own_words, reasoning_in, without_thoughts
from minddial.agents.player import believe
from minddial.agents.turn import Mind, Question, Turn, Unusable
from minddial.environments import Belief, Beliefs, Level, View

from ..records.events import Believed, Called, Counted, Observer, Partial, Waiting


class SeatChannel:
    """Serves one try at one move. `key` names that try for the cache, and no player sees it.

    An overflow counts against a model only if it was the dialogue that outgrew its context. So
    there must be a dialogue, and the model must be among `fitted`, which had room at an earlier
    move. None stands for every model. Any other overflow is a wrong setting, and stops the run.
    """

    def __init__(
        self,
        view: View,
        key: str,
        pool: Models,
        emit: Observer,
        streams: bool = False,
        fitted: Collection[str] | None = None,
    ) -> None:
        self._fitted = fitted
        self._view = view
        self._key = key
        self._pool = pool
        self._emit = emit
        self._streams = streams
        self._asked: list[str] = []
        self._calls: dict[int, Called] = {}

    async def ask(self, model: ModelSpec, question: Question) -> Reply:
        place = len(self._asked)
        key = f"{self._key}/{question.name}/{self._asked.count(question.name)}"
        self._asked.append(question.name)
        request = question.request(key)
        listener = _Listener(self._view, self._emit, self._streams and question.spoken)
        reply = await self._pool.model(model).complete(request, listener)
        by = f"{model.backend}:{model.name}"
        self._calls[place] = self._called(question.name, by, question.text, reply)
        if reply.finish == "overflow" and not self._outgrew(by):
            raise StopRun(
                f"The context of {by} is too small even for the opening of a dialogue "
                f"({reply.detail}). Give the model a longer context, or choose another model."
            )
        return reply

    def answered(self, by: str, prompt: str, reply: Reply) -> None:
        self._emit(self._called("move", by, prompt, reply))

    def believed(self, beliefs: Beliefs) -> None:
        self.flush()
        self._emit(Believed(seat=self._view.seat, beliefs=beliefs))

    def count(self, name: str) -> None:
        self.flush()
        self._emit(Counted(seat=self._view.seat, name=name))

    def flush(self) -> None:
        """Emits calls in the order of asking, so that a record does not depend on timing."""
        for place in sorted(self._calls):
            self._emit(self._calls.pop(place))

    def _outgrew(self, model: str) -> bool:
        history, seats = self._view.history, len(self._view.names)
        # In a world that changes, silent moves can fill a context too.
        has_dialogue = any(played.utterance for played in history) or len(history) > seats
        return has_dialogue and (self._fitted is None or model in self._fitted)

    def _called(self, question: str, model: str, prompt: str, reply: Reply) -> Called:
        return Called(
            seat=self._view.seat,
            question=question,
            model=model,
            prompt=prompt,
            reply=reply.text.encode(errors="replace").decode(),
            finish=reply.finish,
            reasoning=reasoning_in(reply).encode(errors="replace").decode(),
            input_tokens=reply.input_tokens,
            output_tokens=reply.output_tokens,
            cached_input_tokens=reply.cached_input_tokens,
            served_model=reply.served_model,
            fingerprint=reply.fingerprint,
            dropped=reply.dropped,
            detail=reply.detail,
        )


async def ask_mind(
    mind: Mind,
    view: View,
    level: Level,
    key: str,
    pool: Models,
    observer: Observer = lambda event: None,
) -> Beliefs:
    """A mind's beliefs at a point of a recorded dialogue, where there is no game to forfeit.

    `key` names that point for the cache. If a model's reply is of no use, they are unreadable.
    """
    is_opening = sum(1 for played in view.history if played.utterance) <= 1
    channel = SeatChannel(view, key, pool, observer, fitted=() if is_opening else None)
    try:
        return await believe(mind, Turn(view, channel), level)
    except Unusable:
        lost = Belief(unreadable=True)
        others = view.others if level.has_second else ()
        return Beliefs(lost if level.has_first else None, dict.fromkeys(others, lost))
    finally:
        channel.flush()


class _Listener:
    def __init__(self, view: View, emit: Observer, streams: bool) -> None:
        self._view = view
        self._emit = emit
        self.streams = streams

    def partial(self, text: str) -> None:
        view = self._view
        self._emit(Partial(view.seat, own_words(without_thoughts(text), view.name, view.names)))

    def waiting(self, notice: str) -> None:
        self._emit(Waiting(self._view.seat, notice))
