"""The paper's fine-tuned speaker: one call gives the words and the action."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, get_args

from minddial.environments import Beliefs, InputError, Level, Move, Task
from minddial.environments.errors import unknown_name

from ..models.markers import split_reasoning
from ..models.protocol import ModelSpec
from ..parsing.replies import answer_in
from ..prompting.grammar import room_for
from ..training.budget import saved_budget
from ..training.layout import Layout, write_input
from ..training.manifest import MANIFEST, SpeakerManifest, read_manifest
from ..training.responses import read_response, response_pattern
from ..turn import Question, Turn

_UTTERANCE_TOKENS = 160


@dataclass(frozen=True)
class TunedSpeaker:
    """The grammar holds the model to the form of a legal move, and chooses nothing for it."""

    task: Task[Any]
    model: ModelSpec
    layout: Layout
    manifest: SpeakerManifest | None = None
    """A model that was trained elsewhere, on exported examples, has none."""

    async def speak(self, turn: Turn, beliefs: Beliefs) -> Move:
        view, fits = turn.view, None
        if self.manifest:
            fits = saved_budget(Path(self.model.name), self.manifest.recipe.max_length).fits
        question = Question(
            "move",
            write_input(self.task, self.layout, view, beliefs, fits),
            _UTTERANCE_TOKENS + max((room_for(form.slots) for form in view.actions), default=0),
            response_pattern(view),
            raw=self.manifest is not None,
        )
        reply = await turn.channel.ask(self.model, question)
        may_pass = view.changing or not view.may_speak
        if reply.finish == "stop" and may_pass and not split_reasoning(reply.text).answer:
            return Move()
        return read_response(view, answer_in(reply))

    @property
    def level(self) -> Level | None:
        """The level that it was trained at, if it was trained with a mind."""
        return self.manifest.recipe.level if self.manifest and self.manifest.recipe.mind else None

    @property
    def settings(self) -> dict[str, object]:
        training = self.manifest and self.manifest.model_dump_json(exclude={"self_play"})
        return {
            "layout": self.layout,
            "training": training and sha256(training.encode()).hexdigest()[:16],
        }

    @property
    def trained_mind(self) -> str | None:
        """The mind that it was trained with. A stranger's folder must not choose code to run."""
        mind = self.manifest.recipe.mind if self.manifest else None
        if mind and ".py" in mind.lower():
            raise InputError(
                f"{self.model.name} was trained with the mind {mind}, and a model's folder is not "
                f"trusted to run code. If you trust that file, add mind={mind} to the seat spec."
            )
        return mind


def find_tuned(task: Task[Any], model: ModelSpec, layout: str | None) -> TunedSpeaker | None:
    """The speaker for a fine-tuned folder, or for any model that is given a `layout`."""
    manifest = read_manifest(Path(model.name)) if model.backend == "hf" else None
    if manifest is None:
        if layout is None:
            return None
        for known in get_args(Layout):
            if known == layout.lower():
                return TunedSpeaker(task, model, known)
        raise unknown_name("layout", layout, get_args(Layout))
    if layout is not None:
        raise InputError(f"{model.name} has its layout in {MANIFEST}. Leave layout= out.")
    if manifest.task != task.name:
        raise InputError(
            f"{model.name} was fine-tuned for '{manifest.task}', not '{task.name}'. Play that "
            f"task, or go on training it with: minddial finetune {task.name} --model {model.name}"
        )
    return TunedSpeaker(task, model, manifest.recipe.layout, manifest)
